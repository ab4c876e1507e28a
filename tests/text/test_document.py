"""Position lookup and token sharing in `Document`."""

from hypothesis import given
from hypothesis import strategies as st

from foreword.text import blocks
from foreword.text.document import Document
from foreword.text.markup import PLAIN
from foreword.text.positions import Position, PositionEncoding

texts = st.lists(st.sampled_from(["word", " ", ". ", "\n", "\n\n", "é", "😋"]), max_size=20).map("".join)
# These include positions outside the document, past the end of a line and inside a character.
positions = st.builds(Position, st.integers(-1, 4), st.integers(-2, 20))
insertions = st.sampled_from(["", "a", " ", "\n", "😋", "two words "])


def create_document(text, encoding=PositionEncoding.UTF32):
    return Document(text, PLAIN, encoding, lambda _, prose: prose.tokens)


@given(texts, st.sampled_from(PositionEncoding), st.lists(st.tuples(positions, st.none() | positions, insertions)))
def test_position_after_an_edit_resolves_as_in_a_new_document(monkeypatch, text, encoding, edits):
    monkeypatch.setattr(blocks, "TARGET_BLOCK_LENGTH", 12)
    document = create_document(text, encoding)
    for start, end, inserted in edits:
        document.edit(start, end or start, inserted)
        expected = create_document(document.text, encoding)
        for position in (Position(start.line, start.column + encoding.count_units(inserted)), start):
            assert document.clamp_position(position) == expected.clamp_position(position)
        assert document.end == encoding.advance_position(Position(0, 0), document.text)


def test_equal_tokens_share_one_string():
    document = create_document("some words, (words) and words\n\n" * 100)
    document.parse_stale_blocks(len(document.blocks))
    tokens = [token for block in document.blocks for token in block.counts if token == "words"]
    assert len(tokens) == 300
    assert len(set(map(id, tokens))) == 1
