"""The Typst parser. Markup and code nest inside each other, so the state is the stack of open constructs."""

import re

from foreword.text.markup.mask import Mask

NON_BREAKING_SPACE = "~"

# Stack entries other than brackets, dollar signs, backticks and comment openers:
_STATEMENT = "statement"  # code to the end of the line
_DISPLAY_MATH = "$ "  # math that may contain blank lines
# The stack is truncated to this depth between blocks, so that the state stays small.
_MAX_STACK_DEPTH = 100

_RAW_OR_COMMENT = r"(?P<raw>`{3,}) | (?P<code>`[^`]*?(?:`|(?=\n[ \t]*\n)|\Z)) | //.* | (?P<comment>/\*)"
_NAME = r"[^\W\d][\w-]*+"
_MARKUP = re.compile(
    rf"""(?P<kept>https?://[^\s\]]*) | {_RAW_OR_COMMENT} | (?P<escape>\\(?:u\{{\w*\}}|\S)) | (?P<math>\$)
    | (?P<paragraph>^[ \t]*(?:\n|(?:[-+/]|\d+\.)[ \t])) | (?P<heading>^[ \t]*=+[ \t])
    | (?P<statement>\#(?:let|set|show|import|include|if|for|while|context|return)\b(?!-))
    | (?P<call>\#(?:{_NAME}(?:\.{_NAME})*+|"[^"\n]*"?|(?=[(\[{{]))) | (?P<reference>(?<!\w)@[\w:.-]*[\w-])
    | <[\w:.-]++>? | (?P<open>\[) | (?P<close>\]) | (?P<line>\n) | ~""",
    re.MULTILINE | re.VERBOSE,
)
_CODE = re.compile(
    rf"""{_RAW_OR_COMMENT} | "(?:\\.|[^"\\\n])*+"? | (?P<math>\$) | (?P<open>[(\[{{]) | (?P<close>[)\]}}])
    # Code is indented, so a heading or sentence at the margin means that a bracket was left unclosed.
    | (?P<margin>^(?==+[ ]|[A-Z]\w*,?[ ]\w)) | (?P<line>\n|;)""",
    re.MULTILINE | re.VERBOSE,
)
_MATH = re.compile(r'\\.|"[^"\n]*"|(?P<close>\$)|(?P<blank>(?=^[ \t]*\n))', re.MULTILINE)
_COMMENT = re.compile(r"(?P<comment>/\*)|(?P<close>\*/)")
_CALL_CONTINUATION = re.compile(rf"(?:\.{_NAME})*+(?P<bracket>[(\[])?")
# Functions whose content is part of the surrounding sentence.
_INLINE_FUNCTION = re.compile(r"#(?:emph|strong|text|link|underline|highlight|smallcaps|strike|quote|box)$")


def mask_block(text: str, state: tuple[str, ...] | None) -> tuple[str, tuple[str, ...]]:
    parser = _TypstParser(text, list(state or ()))
    while parser.offset < len(text):
        parser.parse_next()
    return str(parser.mask), tuple(parser.stack[:_MAX_STACK_DEPTH])


class _TypstParser:
    def __init__(self, text: str, stack: list[str]) -> None:
        self.text, self.stack, self.mask, self.offset = text, stack, Mask(text), 0
        self._in_heading = False

    @property
    def _in_markup(self) -> bool:
        return not self.stack or self.stack[-1] == "["

    def parse_next(self) -> None:
        top, start = self.stack[-1] if self.stack else "[", self.offset
        if top.startswith("`"):
            pattern = re.compile(f"(?P<close>{top})")
        else:
            pattern = {"[": _MARKUP, "$": _MATH, _DISPLAY_MATH: _MATH, "/*": _COMMENT}.get(top, _CODE)
        match = pattern.search(self.text, start)
        self.offset = match.end() if match else len(self.text)
        if pattern is _MARKUP:
            self.mask.keep_span(start, match.start() if match else self.offset)
        if not match:
            return
        if match.lastgroup in ("raw", "comment"):
            self.stack.append(match[0])
        elif match.lastgroup == "math":
            if pattern is _MARKUP:
                self.mask.mark_code(*match.span())
            self.stack.append(_DISPLAY_MATH if self.text[self.offset : self.offset + 1].isspace() else "$")
        elif pattern is _MARKUP:
            self._parse_markup(match)
        elif pattern is _CODE:
            self._parse_code(match)
        elif match.lastgroup == "close" or (match.lastgroup == "blank" and top == "$"):
            self.stack.pop()
        elif match.lastgroup == "blank":
            self.offset, self._in_heading = self.text.index("\n", self.offset) + 1, False

    def _parse_markup(self, match: re.Match[str]) -> None:
        kind = match.lastgroup
        if kind in ("paragraph", "heading") or (kind == "line" and self._in_heading):
            self.mask.end_paragraph()
            self._in_heading = kind == "heading"
        elif kind in ("kept", "line"):
            self.mask.keep_span(*match.span())
        elif kind in ("code", "reference"):
            self.mask.mark_code(*match.span())
        elif kind == "statement":
            self.stack.append(_STATEMENT)
        elif kind == "call":
            if match[0] == "#footnote" or self.text[match.start() - 1 : match.start()] in "\n":
                if not _INLINE_FUNCTION.match(match[0]):
                    self.mask.end_paragraph()
            elif not _INLINE_FUNCTION.match(match[0]) and not self.text.startswith("[", self.offset):
                self.mask.mark_code(*match.span())
            if self.text.startswith(("(", "[", "{"), self.offset):
                self.stack.append(self.text[self.offset])
                self.offset += 1
        elif kind == "open" and self.stack:
            self.stack.append("[")
        elif kind == "close" and self.stack:
            self._close_bracket()

    def _parse_code(self, match: re.Match[str]) -> None:
        kind, in_statement = match.lastgroup, self.stack[-1] == _STATEMENT
        if kind == "open":
            self.stack.append(match[0])
            if match[0] == "[":
                self.mask.end_paragraph()
        elif in_statement and kind in ("line", "close"):
            # The line break or bracket belongs to the construct that encloses the statement.
            self.stack.pop()
            self.offset = match.start()
        elif kind == "close":
            self._close_bracket()
        elif kind == "line":
            self.mask.end_paragraph()
        elif kind == "margin":
            while not self._in_markup:
                self.stack.pop()

    def _close_bracket(self) -> None:
        self.stack.pop()
        if not self._in_markup:
            self.mask.end_paragraph()
        elif call := _CALL_CONTINUATION.match(self.text, self.offset):
            self.offset = call.end()
            self.stack += call["bracket"] or ""
