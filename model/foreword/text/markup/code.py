"""The parser for source code. Its prose is the comments and docstrings, which Pygments identifies."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from pygments.lexer import ExtendedRegexLexer, Lexer, RegexLexer
from pygments.lexers import find_lexer_class_by_name, find_lexer_class_for_filename
from pygments.token import Comment, String
from pygments.util import ClassNotFound

from foreword.text.markup import comments
from foreword.text.markup.lines import LineState
from foreword.text.tokens import END_MARKER

# Editor language ids whose Pygments lexer has a different name.
_LEXER_NAMES = {
    "shellscript": "bash",
    "typescriptreact": "tsx",
    "javascriptreact": "jsx",
    "jsonc": "json",
    "c-sharp": "csharp",
    "objective-cpp": "objective-c++",
    "cuda-cpp": "cuda",
    "dockercompose": "yaml",
    "vb": "vbnet",
    "svelte": "vue",
    "astro": "tsx",
}
# The lexers in these modules are for text formats, not code. Vue is the exception.
_TEXT_LEXERS = ("pygments.lexers.markup", "pygments.lexers.html", "pygments.lexers.special", "pygments.lexers.textfmts")
_NOT_COMMENTS = (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang)

# Many lexers match a comment or string only as a whole, and so miss one that is still open at the end of a block.
# Appending this suffix closes any of them.
_CLOSERS = "\x01\n*/ \"\"\" ''' \" ' ` -} *) ]] --> #> |# =#\n=end\n=cut\n"
# In JSX text or a heredoc, a lexer would treat this apostrophe as the start of a string.
_CONTRACTION = re.compile(r"'(?:(?<=[A-Za-z]{2}')|(?<=I'))(?=(?:[tsdm]|re|ve|ll)\b(?!'))")
_HEREDOC = re.compile(r"""<<[-~<]?[ ]?['"\\]?(\w+)""")
# After one of these characters, a string at the start of a line is a value, not a docstring.
_OPERATORS = frozenset("([{,=+%\\")
# `resume_prefix` is truncated to this length, so that a very long line costs no more to lex than a block.
_MAX_RESUME_PREFIX_LENGTH = 1000
_ROOT = ("root",)


class CodeState(NamedTuple):
    # The lexer's stack at the start of a line, and the text from that point that reopens the unclosed token.
    stack: tuple[str, ...] = _ROOT
    resume_prefix: str = ""
    in_expression: bool = False
    prose: LineState[comments.CommentState] | None = None


def find_lexer_name(language_id: str, file_name: str) -> str | None:
    """Return the name of the Pygments lexer for a programming language, or None for any other document."""
    lexer_class: Any
    try:
        lexer_class = find_lexer_class_by_name(_LEXER_NAMES.get(language_id, language_id))
    except ClassNotFound:
        lexer_class = find_lexer_class_for_filename(file_name)
    if (
        not lexer_class
        or not lexer_class.aliases
        or (lexer_class.__module__ in _TEXT_LEXERS and lexer_class.name != "Vue")
    ):
        return None
    return str(lexer_class.aliases[0])


def mask_block(text: str, state: CodeState | None, language: str) -> tuple[str, CodeState]:
    state = state or CodeState()
    source = state.resume_prefix + text
    parts: list[str] = []
    length = 0
    restart, resume_prefix_length = state._replace(resume_prefix=source), len(source)
    in_expression = state.in_expression
    for start, kind, token, stack in _iter_tokens(_get_lexer(language), source, state.stack):
        if start > len(source):
            break
        if stack:
            restart, resume_prefix_length = CodeState(stack, source[start:], in_expression), len(source) - start
        if start < len(source) < start + len(token):
            # The first line of an unclosed token is enough to reopen it.
            resume_prefix_length -= len(source[start:].partition("\n")[2])
        if _is_comment(kind) and not (in_expression and token.lstrip("rRuU").startswith(('"""', "'''"))):
            parts += _mask_code(source[length:start]), source[max(length, start) : start + len(token)]
            length = max(length, start + len(token))
        elif token.strip():
            in_expression = token.rstrip()[-1] in _OPERATORS
    parts.append(_mask_code(source[length:]))
    prose, comment_state = comments.mask_block("".join(parts)[len(state.resume_prefix) : len(source)], state.prose)
    resume_prefix = restart.resume_prefix[:resume_prefix_length]
    if len(resume_prefix) > _MAX_RESUME_PREFIX_LENGTH:
        resume_prefix = resume_prefix[:_MAX_RESUME_PREFIX_LENGTH] + resume_prefix[-1]
    return prose, restart._replace(resume_prefix=resume_prefix, prose=comment_state)


@cache
def _get_lexer(name: str) -> Lexer:
    lexer: Lexer = find_lexer_class_by_name(name)()
    return lexer


def _iter_tokens(
    lexer: Lexer, source: str, stack: tuple[str, ...]
) -> Iterator[tuple[int, Any, str, tuple[str, ...] | None]]:
    """Yield each token's offset, kind and text, and the lexer's stack before it if it starts a line (else None)."""
    text = _CONTRACTION.sub("_", source) + _CLOSERS + "".join(f"{name}\n" for name in _HEREDOC.findall(source))
    tokens: Any
    if isinstance(lexer, RegexLexer) and not isinstance(lexer, ExtendedRegexLexer):
        tokens = RegexLexer.get_tokens_unprocessed(lexer, text, stack)
    else:
        tokens = lexer.get_tokens_unprocessed(text)
    for start, kind, token in tokens:
        # Pygments accepts an initial stack but does not return one, so it is read from the generator's frame. A lexer
        # without a stack restarts from the root state on each line.
        starts_line = start and token and text[start - 1] == "\n"
        yield start, kind, token, tuple(tokens.gi_frame.f_locals.get("statestack", _ROOT)) if starts_line else None


@cache
def _is_comment(kind: Any) -> bool:
    return kind in String.Doc or (kind in Comment and kind not in _NOT_COMMENTS)


def _mask_code(code: str) -> str:
    """Mask `code` so that it ends the sentence of the preceding comment. Indentation alone does not end it."""
    return "\n".join([line if not line.strip() else END_MARKER.ljust(len(line)) for line in code.split("\n")])
