"""An immutable view of a document, which a save passes to the learner's thread without copying the text."""

from typing import Any, NamedTuple, Self

from foreword.text.document import Document, ParserState
from foreword.text.markup import Markup


class DocumentSnapshot(NamedTuple):
    markup: Markup
    blocks: list[str]
    # For each block, the input and the result of the document's own last parse, which may be absent or out of date.
    parsed_inputs: list[tuple[str, ParserState] | None]
    next_states: list[ParserState | None]

    @classmethod
    def from_document(cls, document: Document[Any]) -> Self:
        blocks = document.blocks
        return cls(
            document.markup,
            [block.text for block in blocks],
            [block.parsed_input for block in blocks],
            [block.next_state for block in blocks],
        )
