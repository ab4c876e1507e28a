"""A save reads only the text around what was typed, and learns what reading the whole document would."""

import random
import tracemalloc
from pathlib import Path

import pytest

from foreword import Predictor
from foreword.learning import private_segments
from foreword.learning.extraction import NgramExtractor, SpanExtractor
from foreword.learning.masked_snapshot import MaskCache, MaskedSnapshot
from foreword.learning.masked_text import MaskedString
from foreword.learning.snapshot import DocumentSnapshot
from foreword.learning.typed_spans import Span, TypedSpans
from foreword.text.document import Document
from foreword.text.markup import MARKDOWN, PLAIN, Markup, resolve_markup
from foreword.text.positions import Position, PositionEncoding

WORDS = "the of we asked about otter heron Badger stoat harbour don't café one two It".split()
STRUCTURES = [
    *("```\n", "~~~\n", "<!--\n", "-->\n", "$$\n", "\\begin{verbatim}\n", "\\end{verbatim}\n", "> ", "- ", "    "),
    *("## Passwords\n\n", "## Other\n\n", "# Top\n\n", "Passwords\n=========\n\n", "Backup codes:\n\n", "token: "),
    *("The password is\n\n", "The recovery\nphrase is ", "| Site | Password |\n", "| a | b |\n", "PIN:" + "\n" * 1500),
    *("`code` ", "[the link](https://example.com/otter) ", "un*believ*able ", "caf&eacute; ", 'M{\\"u}ller ', "a=\nb "),
]
PARAGRAPH = "They walked along the river in the evening, and talked of many things.\nNobody came.\n\n"


def generate_text(generator, piece_count):
    pieces = []
    for _ in range(piece_count):
        if generator.random() < 0.15:
            pieces.append(generator.choice(STRUCTURES))
        else:
            pieces.append(" ".join(generator.choices(WORDS, k=generator.randint(1, 40))))
            pieces.append(generator.choice([". ", ", ", " ", "\n", ".\n", ".\n\n", ".\n\n"]))
    return "".join(pieces)


def get_position(text, offset):
    return Position(text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1)


def create_document(text, markup):
    return Document(text, markup, PositionEncoding.UTF32, lambda *_: 0)


def mask_snapshot(document, cache=None):
    return MaskedSnapshot(DocumentSnapshot.from_document(document), cache or MaskCache())


def edit_randomly(generator, document, typed):
    """Edit `document`, and let it parse none, some or all of its blocks."""
    text = document.text
    start = generator.choice([len(text), generator.randint(0, len(text))])
    end = min(start + generator.choice([0, 0, 5, 3000]), len(text))
    inserted = generator.choice([generator.choice(STRUCTURES), generate_text(generator, generator.choice([2, 30]))])
    document.edit(get_position(text, start), get_position(text, end), inserted)
    typed.apply_edit(start, end, len(inserted), [Span(0, len(inserted))])
    if generator.random() < 0.3:
        document.parse_around(document.get_cursor(get_position(text, start)))
    document.parse_stale_blocks(generator.choice([0, 0, 3, 1000]))


@pytest.mark.parametrize("syntax", ["plain", "markdown", "latex", "rst", "mail"])
@pytest.mark.parametrize("seed", range(4))
def test_snapshot_extraction_equals_whole_text_extraction(monkeypatch, syntax, seed):
    monkeypatch.setattr(private_segments, "_TARGET_BLOCK_COUNT", [1, 8][seed % 2])
    generator, markup = random.Random(seed), resolve_markup(syntax)
    document, typed, cache = create_document(generate_text(generator, 250), markup), TypedSpans(), MaskCache()
    for _ in range(8):
        edit_randomly(generator, document, typed)
        actual, expected = mask_snapshot(document, cache), MaskedString(document.text, markup)
        assert actual.read_public_text(0, actual.length) == expected.read_public_text(0, expected.length)
        actual_forms = SpanExtractor(actual).extract_typed(typed).to_forms()
        assert actual_forms == SpanExtractor(expected).extract_typed(typed).to_forms()


@pytest.mark.parametrize("syntax", ["plain", "markdown", "latex", "mail"])
@pytest.mark.parametrize("seed", range(2))
def test_ngram_search_equals_whole_text_extraction(syntax, seed):
    generator, markup = random.Random(seed), resolve_markup(syntax)
    text = generate_text(generator, 120)
    whole_text = NgramExtractor(text, markup)
    contained = whole_text.extract_typed(TypedSpans([Span(0, len(text))]), across_lines=True).to_forms().keys()
    others = NgramExtractor(generate_text(generator, 20), markup).extract_all().to_forms()
    extractor = SpanExtractor(mask_snapshot(create_document(text, markup)))
    # One at a time, since a match of any n-gram makes the search extract all of a window.
    for ngram in generator.sample(sorted({*contained, *others}), 30):
        assert extractor.find_contained({ngram}) == contained & {ngram}


@pytest.mark.parametrize(
    ("syntax", "text", "ngram"),
    [
        ("markdown", "It is un*believ*able now.", ("unbelievable",)),
        ("markdown", "At the caf&eacute; now.", ("the", "café")),
        ("markdown", "See [the map](far/away) now.", ("the", "map", "now")),
        ("markdown", "We <!-- never --> asked it.", ("we", "asked")),
        ("latex", 'Ask M{\\"u}ller now.', ("müller",)),
        ("plain", "At the cafe\u0301 now.", ("café", "now")),
        ("plain", "The har\xadbour is near.", ("harbour",)),
        ("plain", "We donʼt know.", ("we", "don't")),
        ("plain", "We don’t know.", ("don't", "know")),
        ("plain", "Işık geldi.", ("ışık", "geldi")),
    ],
)
def test_ngram_search_finds_words_that_source_spells_differently(syntax, text, ngram):
    assert NgramExtractor(text, resolve_markup(syntax)).find_contained({ngram}) == {ngram}


@pytest.mark.parametrize(
    ("head", "tail", "is_learned"),
    [
        ("", "", True),
        ("```\n", "", False),
        ("## Passwords\n\n", "", False),
        ("-----BEGIN PGP MESSAGE-----\n\n", "", False),
        ("", "\n-----BEGIN PGP MESSAGE-----\n", False),
    ],
)
def test_distant_edit_makes_cached_text_private(head, tail, is_learned):
    document, cache = create_document(f"{PARAGRAPH * 300}Quorblex left.\n\n{PARAGRAPH * 300}", MARKDOWN), MaskCache()

    def is_marker_learned():
        start = document.text.index("Quorblex")
        ngrams = SpanExtractor(mask_snapshot(document, cache)).extract_typed(TypedSpans([Span(start, start + 14)]))
        return ("quorblex",) in ngrams.to_forms()

    assert is_marker_learned()
    document.edit(Position(0, 0), Position(0, 0), head)
    document.edit(document.end, document.end, tail)
    assert is_marker_learned() == is_learned


def test_parser_states_of_document_are_reused(monkeypatch):
    document, parsed_blocks, mask_block = create_document(PARAGRAPH * 1000, PLAIN), [], Markup.mask_block
    document.parse_stale_blocks(len(document.blocks))
    monkeypatch.setattr(Markup, "mask_block", lambda *args: parsed_blocks.append(args[1]) or mask_block(*args))
    text = mask_snapshot(document)
    text.read_prose(text.length - 1, text.length)
    assert parsed_blocks == [document.blocks[-1].text]


def test_later_save_reads_and_allocates_a_fraction_of_document(store, monkeypatch):
    text, lengths = PARAGRAPH * 25_000, []
    mask_block, hide_private_lines = Markup.mask_block, private_segments.hide_private_lines

    def type_and_save(words):
        for word in words.split():
            draft.edit(draft.end, draft.end, f"{word} ")
        draft.saved(Path("/notes/long.txt"))
        predictor.learner.flush()

    with Predictor() as predictor:
        draft = predictor.open(text)
        type_and_save("We asked Quor")
        assert store.count_documents("asked quor") == 1
        draft.edit(Position(draft.end.line, len("We asked ")), draft.end, "")
        monkeypatch.setattr(Markup, "mask_block", lambda *args: lengths.append(len(args[1])) or mask_block(*args))
        monkeypatch.setattr(
            private_segments, "hide_private_lines", lambda text: lengths.append(len(text)) or hide_private_lines(text)
        )
        tracemalloc.start()
        try:
            type_and_save("Quorblex today.")
            _, peak_bytes = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert [store.count_documents(phrase) for phrase in ("asked quor", "asked quorblex today")] == [0, 1]
    assert 0 < sum(lengths) < len(text) / 50
    assert peak_bytes < len(text) / 2
