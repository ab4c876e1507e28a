"""The LaTeX parser. Text is prose, and so is a command's argument, unless the command is known to take non-prose."""

import re
import unicodedata
from enum import Enum, auto
from typing import NamedTuple

from foreword.text.markup import latex_names as names
from foreword.text.markup.mask import FILLER, Mask

NON_BREAKING_SPACE = "~"

_BLANK_LINE = r"^[ \t]*\n"
_MARKUP = re.compile(
    rf"""(?P<paragraph>{_BLANK_LINE}) | (?P<comment>%.*\n?) | (?P<math>\$\$?|\\[(\[])
    | \\(?P<accent>['`^"~=.]|[cvuHrk](?=\{{))(?:\{{\\?(?P<braced>[A-Za-z])\}}|(?P<letter>[A-Za-z]))
    | (?P<verbatim>\\(?:verb\*?|lstinline(?:\[.*?\])?)(?P<sign>[^\w\s{{\[]).*?(?:(?P=sign)|$)
        | \\(?:url|path)\{{[^}}\n]*\}}?)
    | \\(?P<edge>begin|end)[ ]*\{{(?P<environment>[^}}\n]*)\}}? | \\(?P<command>[A-Za-z@]++)\*?
    | (?P<cell>&|\\\\\*?(?:\[[^\]\n]*\])?) | (?P<escape>\\.) | (?P<open>\{{) | (?P<close>\}})
    | (?P<bracket>\]) | ~""",
    re.MULTILINE | re.VERBOSE,
)
_COMBINING_MARKS = "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u0306\u030b\u030a\u0328"
_ACCENTS = dict(zip("'`^\"~=.cvuHrk", _COMBINING_MARKS, strict=True))
_MATH_CLOSERS = {
    opener: re.compile(rf"\\[\\$%]|%.*|(?P<closer>{closer}|(?={_BLANK_LINE}))", re.MULTILINE)
    for opener, closer in {"$": r"\$", "$$": r"\$\$", r"\(": r"\\\)", r"\[": r"\\\]"}.items()
}
_ARGUMENT = re.compile(r"[{\[]")
_FLOAT_TYPE = re.compile(r"\{\w*\}")
# Comments and spaces may precede each argument of a definition. The defined name and its parameters precede the first.
_NEXT_DEFINITION_ARGUMENT = re.compile(r"(?:%.*|[ \t]|\n(?![ \t]*\n))*+[{\[]")
_DEFINED_NAME = re.compile(r" *\\[A-Za-z@]+[^{\n]*")
_IN_ARGUMENT = re.compile(rf"\\.|(?<!\S)%.*|[{{}}\]]|{_BLANK_LINE}", re.MULTILINE)
# An argument of an unknown command is prose if it starts with two words.
_WORDS = re.compile(r"""\{[ \t]*+\n?[ \t]*+[`"(]*[^\W\d_][\w'’-]*[,.:]?(?=\s)[ \t]*+\n?[ \t]*+[^\s=}]""")


class Arguments(NamedTuple):
    """The state of skipping a command's arguments."""

    remaining_count: int | None  # braced arguments to skip; None skips until one looks like prose
    is_definition: bool = False  # a definition may contain blank lines
    closer: str = ""  # the closing bracket of the open argument
    depth: int = 0


class Group(Enum):
    PLAIN = auto()
    TITLE = auto()
    SHORT_TITLE = auto()  # in brackets


class LatexState(NamedTuple):
    closer: re.Pattern[str] | None = None  # matches the end of the open math or code environment
    arguments: Arguments | None = None
    groups: tuple[Group, ...] = ()  # the open groups, outermost first


def mask_block(text: str, state: LatexState | None) -> tuple[str, LatexState]:
    parser = _LatexParser(text, state or LatexState())
    while parser.offset < len(text):
        parser.parse_next()
    return str(parser.mask), LatexState(parser.closer, parser.arguments, tuple(parser.groups))


class _LatexParser:
    def __init__(self, text: str, state: LatexState) -> None:
        self.text, self.mask, self.offset = text, Mask(text), 0
        self.closer, self.arguments, self.groups = state.closer, state.arguments, list(state.groups)
        self._title_follows = False

    def parse_next(self) -> None:
        if self.closer:
            closing = next((match for match in self.closer.finditer(self.text, self.offset) if match.lastgroup), None)
            self.offset, self.closer = (closing.end(), None) if closing else (len(self.text), self.closer)
        elif self.arguments:
            self.arguments = self._skip_argument(self.arguments)
        else:
            match = _MARKUP.search(self.text, self.offset)
            self.mask.keep_span(self.offset, match.start() if match else len(self.text))
            self.offset = match.end() if match else len(self.text)
            if match:
                self._parse_markup(match)

    def _parse_markup(self, match: re.Match[str]) -> None:
        kind, (start, end) = match.lastgroup, match.span()
        if kind == "command":
            self._parse_command(match["command"], start, end)
        elif kind == "environment":
            self._parse_environment(match["environment"], match["edge"] == "begin")
        elif kind in ("math", "verbatim"):
            self.mask.mark_code(start, end)
            self.closer = _MATH_CLOSERS.get(match[0])
        elif kind in ("braced", "letter"):
            self._write_letter(start, end, unicodedata.normalize("NFC", match[kind] + _ACCENTS[match["accent"]]))
        elif kind == "escape" and match[0] in (r"\&", r"\_"):
            self.mask.keep_span(start + 1, end)
        elif kind == "escape" and match[0] == r"\-":
            self._write_letter(start, end, "")
        elif kind == "open":
            self.groups.append(Group.TITLE if self._title_follows else Group.PLAIN)
            self._title_follows = False
        elif kind == "bracket" and self.groups[-1:] == [Group.SHORT_TITLE]:
            self.groups.pop()
            self._start_title(has_short_form=True)
        elif kind == "bracket":
            self.mask.keep_span(start, end)
        elif kind == "paragraph":
            self.mask.end_paragraph()
            self.groups, self._title_follows = [], False
        elif match[0] == "&" or (kind == "close" and self.groups and self.groups.pop() is not Group.PLAIN):
            self.mask.end_paragraph()

    def _write_letter(self, start: int, end: int, letter: str) -> None:
        self.mask.write_prose(start, letter.ljust(end - start, FILLER))

    def _parse_command(self, name: str, start: int, end: int) -> None:
        if name in names.LETTERS:
            self.offset += 2 if self.text.startswith("{}", end) else self.text.startswith(" ", end)
            self._write_letter(start, self.offset, names.LETTERS[name])
        elif name in names.TYPEWRITER and self.text.endswith("{", 0, start):
            self.mask.mark_code(start, end)
            self.groups, self.arguments = self.groups[:-1], Arguments(1, closer="}")
        elif name in names.CODE_SWITCHES:
            self.closer = re.compile(f"(?P<closer>{names.CODE_SWITCHES[name]})")
        elif name in names.TITLES:
            if name == "captionof" and (float_type := _FLOAT_TYPE.match(self.text, end)):
                self.offset = float_type.end()
            self._start_title(has_short_form=name in names.TITLES_WITH_SHORT_FORM)
        elif name in names.BREAKS:
            self.mask.end_paragraph()
            self._title_follows = False
            self.arguments = None if name == "item" else Arguments(0)
        elif name in names.BEFORE_TEXT:
            self.arguments = Arguments(names.BEFORE_TEXT[name])
        elif names.DEFINITION.fullmatch(name):
            self.offset = defined.end() if (defined := _DEFINED_NAME.match(self.text, end)) else end
            self.arguments = Arguments(1 if name.endswith("def") else names.MAX_ARGUMENT_COUNT, is_definition=True)
        elif names.INVISIBLE.fullmatch(name):
            self.arguments = Arguments(names.MAX_ARGUMENT_COUNT)
        else:
            is_code = names.CODE.fullmatch(name) is not None
            starts_line = self.text[start - 1 : start] in "\n"
            # A command alone on its line is a switch, and a command with a prose argument only formats it.
            if is_code or not (_WORDS.match(self.text, end) or (starts_line and self.text.startswith("\n", end))):
                self.mask.mark_code(start, end)
            self.arguments = Arguments(names.MAX_ARGUMENT_COUNT if is_code else None)

    def _start_title(self, *, has_short_form: bool) -> None:
        self.mask.end_paragraph()
        if has_short_form and self.text.startswith("[", self.offset):
            self.offset += 1
            self.groups.append(Group.SHORT_TITLE)
            self._title_follows = False
        else:
            self._title_follows, self.arguments = True, Arguments(0)

    def _parse_environment(self, name: str, is_begin: bool) -> None:
        is_math = names.MATH_ENVIRONMENT.fullmatch(name)
        if is_begin and (is_math or names.CODE_ENVIRONMENT.fullmatch(name)):
            self.closer = re.compile(rf"(?P<closer>\\end *\{{{re.escape(name)}\}})")
        elif is_begin:
            self.arguments = Arguments(names.MAX_ARGUMENT_COUNT if names.LAYOUT_ENVIRONMENT.fullmatch(name) else None)
        if is_begin and is_math:
            self.mask.mark_code(self.offset - 1, self.offset)
        else:
            self.mask.end_paragraph()

    def _skip_argument(self, arguments: Arguments) -> Arguments | None:
        """Advance to the end of one argument, or of the text. Return the arguments that remain to be skipped."""
        remaining_count, is_definition, closer, depth = arguments
        if not closer:
            opening = (_NEXT_DEFINITION_ARGUMENT if is_definition else _ARGUMENT).match(self.text, self.offset)
            if not opening:
                return None
            closer = "]" if opening[0].endswith("[") else "}"
            if closer == "}" and (
                _WORDS.match(self.text, self.offset) if remaining_count is None else not remaining_count
            ):
                return None
            self.offset = opening.end()
        for match in _IN_ARGUMENT.finditer(self.text, self.offset):
            if match[0].isspace() and not is_definition:
                self.offset = match.start()
                return None
            if not depth and match[0] in (closer, "}"):
                self.offset = match.end()
                return Arguments(remaining_count and remaining_count - (closer == "}"), is_definition)
            depth += (match[0] == "{") - (match[0] == "}")
        self.offset = len(self.text)
        return Arguments(remaining_count, is_definition, closer, depth)
