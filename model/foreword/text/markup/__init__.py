"""The supported markup languages. Each has a parser that extracts the prose for the tokenizer."""

from foreword.text.markup.registry import (
    COMMIT,
    MARKDOWN,
    MARKUPS,
    PLAIN,
    Markup,
    MarkupState,
    Syntax,
    detect_document_markup,
    detect_file_markup,
    resolve_markup,
)

__all__ = [
    "COMMIT",
    "MARKDOWN",
    "MARKUPS",
    "PLAIN",
    "Markup",
    "MarkupState",
    "Syntax",
    "detect_document_markup",
    "detect_file_markup",
    "resolve_markup",
]
