"""The registry of markups, with the language ids and file suffixes that select each."""

import os
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from importlib import import_module
from types import ModuleType

from foreword.errors import ForewordError
from foreword.text.blocks import split_blocks
from foreword.text.tokens import CURSOR

# The parser state that the preceding text passes to a block. It is None at the start of a document.
type MarkupState = Hashable
# Parsers see this letter instead of the word being typed. It has no meaning in any markup, unlike the x in `- [x]`.
_CURSOR_PLACEHOLDER = "q"
_BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class Markup:
    """A markup language. Its parser is the sibling module called `name`, which is imported on first use."""

    name: str
    language_ids: tuple[str, ...]
    suffixes: tuple[str, ...]
    lexer: str | None = None  # the Pygments name of a programming language

    @property
    def is_code(self) -> bool:
        """Whether the prose is the comments of a source file. Nothing may be learned from those."""
        return self.lexer is not None

    def mask_block(self, block: str, state: MarkupState = None) -> tuple[str, MarkupState]:
        """Return the prose of `block`, and the parser state for the next block.

        The prose has the same length as `block`, and each word keeps its offset. Everything else is masked: see `Mask`.
        """
        start = int(state is None and block.startswith(_BYTE_ORDER_MARK))
        options = (self.lexer,) if self.lexer else ()
        prose, state = self._module.mask_block(block[start:].replace(CURSOR, _CURSOR_PLACEHOLDER), state, *options)
        prose, cursor_offset = " " * start + prose, block.find(CURSOR)
        if cursor_offset >= 0 and prose[cursor_offset] == _CURSOR_PLACEHOLDER:
            prose = prose[:cursor_offset] + CURSOR + prose[cursor_offset + 1 :]
        return prose, state

    def mask_blocks(self, blocks: Iterable[str]) -> Iterator[str]:
        """Yield the prose of each of a document's consecutive `blocks`."""
        state = None
        for block in blocks:
            prose, state = self.mask_block(block, state)
            yield prose

    def extract_prose(self, text: str) -> str:
        """Return the prose of a whole document with LF line endings, exactly as a draft parses it."""
        return "".join(self.mask_blocks(split_blocks(text)))

    @property
    def non_breaking_space(self) -> str | None:
        """The character that denotes a non-breaking space, such as `~` in LaTeX."""
        return getattr(self._module, "NON_BREAKING_SPACE", None)

    def get_limit_message(self, line: str) -> str | None:
        """Return an error message if a line that starts with `line` exceeds a parser limit and gets no suggestions."""
        return self._module.get_limit_message(line) if hasattr(self._module, "get_limit_message") else None

    def get_described_code(self, text: str) -> str:
        """Return the code in `text` that the prose describes, such as a commit's diff, as a source of identifiers."""
        return self._module.get_described_code(text) if hasattr(self._module, "get_described_code") else ""

    @cached_property
    def _module(self) -> ModuleType:
        return import_module(f"{__package__}.{self.name}")


def _create_markup(name: str, language_ids: str, suffixes: str) -> Markup:
    return Markup(name, tuple(language_ids.split()), tuple(suffixes.split()))


PLAIN = _create_markup("plain", "plaintext text txt", ".txt .text")
MARKDOWN = _create_markup(
    "markdown",
    "markdown quarto qmd rmd rmarkdown pandoc skill prompt instructions chatagent",
    ".md .markdown .mdown .mkd .qmd .rmd",
)
COMMIT = _create_markup("commit", "gitcommit git-commit scminput jjdescription jj-commit", ".jjdescription")
MARKUPS = (
    PLAIN,
    MARKDOWN,
    COMMIT,
    _create_markup("mdx", "mdx markdown.mdx", ".mdx"),
    _create_markup("latex", "latex tex plaintex", ".tex .ltx"),
    _create_markup("rst", "restructuredtext rst", ".rst .rest"),
    _create_markup("asciidoc", "asciidoc asciidoctor", ".adoc .asciidoc"),
    _create_markup("org", "org", ".org"),
    _create_markup("typst", "typst", ".typ"),
    _create_markup("mail", "mail", ".eml"),
)

_BY_NAME = {markup.name: markup for markup in MARKUPS}
_BY_LANGUAGE = {language: markup for markup in MARKUPS for language in markup.language_ids}
_BY_SUFFIX = {suffix: markup for markup in MARKUPS for suffix in markup.suffixes}


class Syntax(StrEnum):
    """The markup names of the public API."""

    PLAIN = "plain"
    MARKDOWN = "markdown"
    COMMIT = "commit"
    MDX = "mdx"
    LATEX = "latex"
    RST = "rst"
    ASCIIDOC = "asciidoc"
    ORG = "org"
    TYPST = "typst"
    MAIL = "mail"


def resolve_markup(name: str | Markup) -> Markup:
    """Return the markup called `name`, or `name` itself if it is a Markup. An unknown name raises ForewordError."""
    if isinstance(name, Markup):
        return name
    if name not in _BY_NAME:
        raise ForewordError(f"There is no syntax {name!r}. Choose from {', '.join(_BY_NAME)}.")
    return _BY_NAME[name]


def detect_document_markup(language_id: str, file_name: str) -> Markup | None:
    """Return the markup of an editor's document, or None if it is neither known prose nor known code."""
    markup = _BY_LANGUAGE.get(language_id or "text")
    # An editor falls back to plain text or Markdown if it has no extension for the format, so the suffix takes
    # priority.
    if markup in (PLAIN, MARKDOWN) and (by_suffix := detect_file_markup(file_name)) not in (None, PLAIN):
        return by_suffix
    if markup:
        return markup
    # Deferred: importing Pygments slows start-up, and only source files need it.
    from foreword.text.markup.code import find_lexer_name

    lexer = find_lexer_name(language_id, file_name)
    return Markup("code", (language_id,), (), lexer) if lexer else None


def detect_file_markup(name: str) -> Markup | None:
    """Return the markup for the suffix of the file `name`, or None if it is not a prose format."""
    return _BY_SUFFIX.get(os.path.splitext(name)[1].lower())  # noqa: PTH122 (a directory walk calls it for each file)
