"""After any edits, a draft equals a new draft of the same text."""

from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from foreword import ForewordError, Position
from foreword.text import blocks, document
from foreword.text.document import Document
from foreword.text.markup import MARKUPS, PLAIN
from foreword.text.positions import PositionEncoding
from foreword.text.tokens import END

PIECES = [
    *["the ", "cat", "Sat. ", "é", "😋", "測", "it’s ", " ", "\f", "\u2028", "\n", "\n", "\n\n", "\n\n", "\r\n"],
    *["```", "```\n", "~~~\n", "`", "- ", "1. ", "> ", "    ", "  ", "# ", "---\n", "<!--", "-->", "[a](", ")", "**"],
    *["\t", "\t- ", "\n\t\t- "],
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), texts.map(lambda text: text[:14].rstrip("\r"))), max_size=8
)


@pytest.fixture(autouse=True)
def tiny_blocks(monkeypatch):
    """Give short texts many blocks."""
    monkeypatch.setattr(blocks, "TARGET_BLOCK_LENGTH", 12)


def to_position(text, offset, encoding):
    codec, unit = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}[encoding.value]
    return Position(text.count("\n", 0, offset), len(text[:offset].rpartition("\n")[2].encode(codec)) // unit)


def apply_edits(edits, text, encoding, edit, check_request):
    text = text.replace("\r\n", "\n")
    for relative_offset, length, inserted in edits:
        start = round(relative_offset * len(text))
        end = min(start + length, len(text))
        edit(to_position(text, start, encoding), to_position(text, end, encoding), inserted)
        text = text[:start] + inserted.replace("\r\n", "\n") + text[end:]
        check_request(to_position(text, start, encoding), text[:start])
    return text


def parse_whole_document(edited):
    """Parse every block, with no word excluded for the cursor."""
    edited.edit(Position(0, 0), Position(0, 0), "")
    edited.parse_stale_blocks(len(edited.blocks))
    return edited


def get_sentences(edited):
    tokens = " ".join(token for block in parse_whole_document(edited).blocks for token in block.counts)
    return [sentence.split() for sentence in tokens.split(END) if sentence.strip()]


@settings(max_examples=400)
@given(texts, edits, st.sampled_from(MARKUPS), st.sampled_from(PositionEncoding), st.sampled_from([2, 256]))
def test_edited_document_equals_a_fresh_one(text, edits, markup, encoding, eager_block_count):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(document, "MAX_EAGER_BLOCK_COUNT", eager_block_count)
        patch.setattr(document, "CURSOR_BLOCK_RADIUS", 1)
        edited = Document(text, markup, encoding, lambda _, prose: prose.tokens)
        text = apply_edits(
            edits, text, encoding, edited.edit, lambda position, _: edited.parse_around(edited.get_cursor(position))
        )
        assert edited.text == text
        assert edited.end == to_position(text, len(text), encoding)
        assert get_sentences(edited) == get_sentences(Document(text, markup, encoding, lambda _, prose: prose.tokens))


def get_word_statistics(draft):
    parse_whole_document(draft._document)
    index, counts = draft._index, draft._index.counts
    shares = index.estimate_capital_probabilities(counts.words, [None] * len(counts.words))
    statistics = zip(counts.counts, shares, map(index.get_capitalized_form, counts.words), strict=True)
    return counts.total, dict(zip(counts.words, statistics, strict=True))


@settings(max_examples=150)
@example(
    "the " * 11, [(0.5, 0, "the \n\n"), (0.75, 0, "\n" * 4), (0.875, 0, ""), (0.5, 1, "")], PLAIN, PositionEncoding.UTF8
)
@given(texts, edits, st.sampled_from(MARKUPS), st.sampled_from(PositionEncoding))
def test_counts_and_replaced_ranges_are_right_after_edits(predictor, text, edits, markup, encoding):
    draft = predictor.open(text, markup, encoding)

    def check_request(position, before):
        for suggestion in filter(None, [*draft.suggest(position), draft.ghost(position)]):
            assert before.rpartition("\n")[2].endswith(suggestion.typed)
            assert "\n" not in suggestion.text

    text = apply_edits(edits, text, encoding, draft.edit, check_request)
    word_count, statistics = get_word_statistics(draft)
    assert (word_count, statistics) == get_word_statistics(predictor.open(text, markup, encoding))
    assert word_count == Counter({word: values[0] for word, values in statistics.items()}).total()


def test_positions_out_of_range_are_clamped(predictor):
    draft = predictor.open("one\ntwo")
    draft.edit(Position(0, 99), Position(0, 99), "!")
    draft.edit(Position(99, 0), Position(99, 5), "?")
    draft.edit(Position(-1, -1), Position(0, 0), "¡")
    assert draft.text == "¡one!\ntwo?"


def test_a_document_past_the_limit_is_refused_and_nothing_is_lost(predictor, monkeypatch):
    monkeypatch.setattr(document, "MAX_DOCUMENT_LENGTH", 10)
    draft = predictor.open("short")
    with pytest.raises(ForewordError, match="limit of 10 characters"):
        draft.edit(draft.end, draft.end, " and then too long")
    assert draft.text == "short"


@pytest.mark.parametrize("markup", MARKUPS, ids=lambda markup: markup.name)
def test_incremental_parse_equals_a_fresh_parse(markup):
    def parse_last_block(edited):
        return edited.parse_around(edited.get_cursor(edited.end))[1]

    edited = Document("", markup, PositionEncoding.UTF32, lambda _, prose: prose.tokens)
    for key in "So it’s well-known, e.g. to 12 of us. See `the code here` or [a b](c d) now\n# and so on ":
        edited.edit(edited.end, edited.end, key)
        fresh = Document(edited.text, markup, PositionEncoding.UTF32, lambda _, prose: prose.tokens)
        assert parse_last_block(edited) == parse_last_block(fresh)
