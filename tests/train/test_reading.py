import codecs
import gzip
import io
import random
import sys
import unicodedata
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword import Predictor
from foreword.text.markup import PLAIN
from foreword.text.tokens import END, fold_case, scan_chunk, tokenize, tokenize_chunk
from foreword.train.interning import intern_runs
from trained_models import (
    SMALL_LIMITS,
    generate_text,
    load_model,
    run_cli,
    run_cli_error,
    run_cli_ok,
    train_exact_model,
    train_model,
)

SAMPLES = {
    "short": "Un café, merci.\n",
    "english": "It’s a naïve café — “so” they say.\nWe met Zoë there, didn’t we?\n",
    "german": "Die Straße führt über die Brücke.\nÄpfel und Öl kosten fünf €.\n",
    "finnish": "Hyvää päivää, mitä kuuluu?\nYöllä sataa lunta ja tänään on kylmä.\n",
    "umlauts": "Pää ja jää.\n",
    "russian": "Мой друг живёт в Москве.\nОн читает новый журнал.\n",
    "long": "the words of this line are plain ascii\n" * 30_000 + "and then comes one café\n",
}
ENCODERS = {
    "utf-8 with bom": lambda text: text.encode("utf-8-sig"),
    "utf-16 little-endian": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "stray bytes": lambda text: f"{text[:5]}\0{text[5:11]}\x1a{text[11:]}\0\0\x1a".encode(),
    "colour codes": lambda text: f"\x1b[1;31m{text}\x1b[0m".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}
SAMPLE_VARIANTS = [
    (name, variant) for name in SAMPLES for variant in ENCODERS if (name, variant) != ("russian", "windows-1252")
]


def create_zip(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def get_word_counts(model):
    return {ngram[0]: count for ngram, count in model.counts.items() if len(ngram) == 1 and count and ngram != (END,)}


@pytest.mark.parametrize(("name", "variant"), SAMPLE_VARIANTS)
def test_encoding_variant_gives_same_model_as_utf8(tmp_path, name, variant):
    for options in [[]] if name == "long" else [[], ["--tokenized"], ["--layout", "markdown", "--sample", "0.99"]]:
        assert train_model(tmp_path, ENCODERS[variant](SAMPLES[name]), *options) == train_model(
            tmp_path, SAMPLES[name], *options
        )


def test_long_line_gives_same_model_as_short_lines(tmp_path):
    sentences = generate_text(2000).replace("\n", "!\n")
    assert len(sentences) > 40_000
    assert train_model(tmp_path, sentences.replace("\n", " ")) == train_model(tmp_path, sentences)


def test_line_over_length_limit_is_rejected(tmp_path):
    assert "has a line of over 4,000,000" in run_cli_error(
        "train", "-", "-o", tmp_path / "m.db", stdin="word " * 900_000
    )


def test_archives_directories_and_standard_input_give_same_model(tmp_path):
    first, second = generate_text(20, seed=1), generate_text(20, seed=2)
    expected = train_model(tmp_path, first + second)
    files = {
        "a.txt": first.rstrip().encode(),
        "inner/b.TXT.gz": gzip.compress(second.encode()),
        "photo.png": b"\x89PNG\0\0",
        ".git/config": b"hidden",
        "__MACOSX/a.txt": b"resource fork",
    }
    assert train_model(tmp_path, gzip.compress((first + second).encode()), name="corpus.gz") == expected
    assert train_model(tmp_path, create_zip(files), name="corpus.zip") == expected
    for name, content in files.items():
        (tmp_path / "directory" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "directory" / name).write_bytes(content)
    for path in (tmp_path / "directory", "-"):
        run_cli_ok("train", path, "-o", tmp_path / "other.db", "--keep-counts", stdin=first + second)
        assert load_model(tmp_path / "other.db") == expected


def test_a_line_ends_a_sentence_unless_the_text_is_wrapped(tmp_path):
    text = "one two\nthree four\n\nfive\n"
    assert ("two", END) in train_model(tmp_path, text).counts
    assert train_model(tmp_path, text, "--layout", "wrapped") == train_model(tmp_path, "one two three four\nfive\n")


def test_only_the_prose_of_markdown_is_counted(tmp_path):
    code = "skipped\n\n" * 200_000
    text = f"---\ntitle: hidden\n---\n# A *title*\n\nSee [the\nguide](x.md) now.\n\n```\n{code}```\n- last item\n"
    assert train_model(tmp_path, text, name="notes.md") == train_model(
        tmp_path, "A title\nSee the guide now\nlast item\n"
    )


def test_removed_tokens_leave_placeholders_to_prevent_false_ngrams(tmp_path):
    model = train_model(tmp_path, f"go https://example.com/x go @sam go #fun go sooooo go {'ab' * 30} go\n")
    assert get_word_counts(model) == {"go": 6, "<code>": 1, "<unk>": 4}
    assert ("go", "go") not in model.counts
    assert "address 1, handle 1, hashtag 1, overlong 1, stretched 1" in run_cli_ok("info", tmp_path / "model.db")


def test_rare_and_blocked_words_are_unknown(tmp_path):
    (tmp_path / "blocked").write_bytes("# mine\r\nDARN\r\n".encode("utf-16"))
    model = train_model(tmp_path, "cat cat dog Darn darn\n", "--min-count", 2, "--block-list", tmp_path / "blocked")
    assert get_word_counts(model) == {"cat": 2, "<unk>": 3}


def test_a_sample_depends_only_on_its_seed(tmp_path):
    text = generate_text(1000)
    first, repeated, other = (train_model(tmp_path, text, "--sample", 0.2, "--seed", seed) for seed in (1, 1, 2))
    assert first == repeated != other
    assert 150 < first.counts[END,] < 250


def test_tokenized_text_is_counted_verbatim(tmp_path):
    model = train_model(tmp_path, "<s> The U.S.\t@sam it’s a\xa0b . </s>\n\nthe <unk>\n", "--tokenized")
    assert get_word_counts(model) == dict.fromkeys(["The", "U.S.", "@sam", "it’s", "a\xa0b", ".", "the", "<unk>"], 1)
    assert model.counts[END,] == 2


def test_capitalization_is_learned_from_mid_sentence_words():
    text = "The cat saw Paris on GitHub with NASA.\nThe cat and the dog LOVE cats.\nwe love it\n"
    text += "WHAT A GREAT IDEA\nwhat a day\n"
    model = train_exact_model(text * 3, SMALL_LIMITS, tokenized=False)
    assert {word for word, share in model.capital_shares.items() if share > 0.5} == {"paris", "github", "nasa"}
    assert model.forms == {"github": "GitHub", "nasa": "NASA"}


def test_german_nouns_are_capitalized(tmp_path):
    train_model(tmp_path, "Wir sehen das Haus und gehen weiter.\nGehen wir in das Haus?\n" * 5)
    with Predictor([tmp_path / "model.db"], learn=False) as predictor:
        assert [predictor.suggest(text)[0].text for text in ("Wir sehen das ", "Das Haus und ")] == ["Haus", "gehen"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("photo.txt", random.Random(0).randbytes(5000), "photo.txt is not text"),
        ("empty.txt", b"", "has no words"),
        ("zeros.txt", bytes(5000), "is not text"),
        ("signs.txt", b"123 ... !!!\n", "has no words"),
        ("plain.gz", b"not gzip", "plain.gz: Not a gzipped file"),
        ("cut.gz", gzip.compress(generate_text(99).encode())[:200], "cut.gz: Compressed file ended"),
        ("plain.zip", b"not a zip", "plain.zip: File is not a zip file"),
        ("program", Path(sys.executable).read_bytes()[:50_000], "is not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_input_reports_error_and_keeps_existing_model(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    old = train_model(tmp_path, "the old model", name=name + ".txt")
    assert message in run_cli_error("train", tmp_path / name, "-o", tmp_path / "model.db")
    assert load_model(tmp_path / "model.db") == old
    assert {path.name for path in tmp_path.iterdir()} == {name, name + ".txt", "model.db"}


@given(st.lists(st.sampled_from([b"a", b"b", b"abcdefgh", b"\xc3\xa9", b" ", b"\n", b"\t", b"x" * 15]), max_size=200))
def test_interned_runs_match_bytes_split(parts):
    lines, run_ids = intern_runs(b"".join(parts))
    runs = lines.split()
    assert [runs[run_id] for run_id in run_ids] == b"".join(parts).split()
    assert len(set(runs)) == len(runs)


fragments = st.sampled_from(
    [*"\"'‘“(*-—…,;:.!?’”)@#/`\0\x1a\xa0\x85\u2028\u0301\ufdd0\ufdd1 İß1", "dr", "www", "Ab", "Ёж", "mailto"]
)


@given(st.lists(fragments, max_size=6).map("".join))
def test_tokenizer_fast_path_matches_scanner(run):
    assert len(tokenize_chunk(run)) == len(list(scan_chunk(run)))
    assert {text for kind, text in scan_chunk(run) if kind == "word"} <= set(tokenize_chunk(run))


@given(st.lists(fragments | st.characters(codec="utf-8", exclude_characters="\r\n"), max_size=40).map("".join))
def test_training_tokenization_matches_editor_tokenization(post):
    post = f"word {post}".replace("\ufdd0", " ")
    tokens = Counter(map(fold_case, tokenize(PLAIN.extract_prose(post))))
    del tokens[END]
    assert get_word_counts(train_exact_model(f"{post}\n", tokenized=False, order=1, keep_counts=True)) == tokens


TEXT = "Some *words* here.\n\n```\ncode\n```\nMore wörds.\n".encode()
VALID_FILES = {"a.txt": TEXT, "a.md": TEXT, "a.gz": gzip.compress(TEXT, mtime=0), "a.zip": create_zip({"ä.txt": TEXT})}


@given(
    st.sampled_from(sorted(VALID_FILES)),
    st.lists(st.tuples(st.integers(0, 200), st.binary(max_size=3)), max_size=4),
    st.booleans(),
)
def test_corrupted_file_gives_model_or_error(tmp_path, name, edits, tokenized):
    content = bytearray(VALID_FILES[name])
    for offset, replacement in edits:
        offset %= len(content)
        content[offset : offset + max(len(replacement), 1)] = replacement
    (tmp_path / name).write_bytes(content)
    result = run_cli("train", tmp_path / name, "-o", tmp_path / "model.db", *["--tokenized"] * tokenized)
    assert result.stderr.startswith("Error: ") if result.exit_code else load_model(tmp_path / "model.db").scores
