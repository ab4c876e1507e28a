import csv
import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword import Predictor
from trained_models import generate_text, load_model, run_cli, run_cli_error, run_cli_ok, train_model

DATA = Path(__file__).parent / "data"
# As SRILM may leave a pruned model: `b c` is missing under `a b c`, and `c` has a back-off but no followers.
ARPA = """\
Made by hand.

\\data\\
ngram 1=5
ngram 2=2
ngram 3=1

\\1-grams:
-99\t<s>\t-0.3
-1\tc\t-0.5
-0.5\tA\t-0.2
-0.6\tb
-0.7\t</s>

\\2-grams:
-0.2\t<s> A
-0.3\tA b\t-0.1

\\3-grams:
-0.1\tA b c

\\end\\
"""


def import_model(directory, arpa):
    run_cli_ok("import", "-", "-o", directory / "imported.db", stdin=arpa)
    return load_model(directory / "imported.db")


def test_imported_kenlm_model_matches_trained_model(tmp_path):
    trained_model = train_model(tmp_path, (DATA / "sentences.txt").read_text(), "--tokenized", "--prune", "0,0,1")
    kenlm_model = import_model(tmp_path, (DATA / "kenlm.arpa").read_text())
    assert kenlm_model.scores == pytest.approx(trained_model.scores, rel=1e-5)
    assert kenlm_model.backoffs == trained_model.backoffs


def test_backoff_follows_arpa_definition(tmp_path):
    model = import_model(tmp_path, ARPA)
    expected = {"A b c": -0.1, "b c": -1, "c b": -0.5 - 0.6, "A b A": -0.1 - 0.5, "<s> A c": -0.2 - 1}
    for ngram, log_score in expected.items():
        assert model.get_score(*ngram.split()) == pytest.approx(10**log_score, rel=0.04)
    with Predictor([tmp_path / "imported.db"], learn=False) as predictor:
        assert predictor.suggest("A b ")[0].text == "c"


@pytest.mark.parametrize("content", [ARPA.replace("\n", "\r\n").encode("utf-16"), ARPA.replace("\t", "  ") + "\x1a"])
def test_import_accepts_encoding_and_whitespace_variants(tmp_path, content):
    assert import_model(tmp_path, content) == import_model(tmp_path, ARPA)


def test_word_splitting_matches_kenlm(tmp_path):
    words = {"page\fbreak", "\f", "up\vdown", "\ufeffb", "b\x1a", "b", "no\xa0break"}
    arpa = "\\data\\\nngram 1=7\n\n\\1-grams:\n" + "".join(f"-1\t{word}\n" for word in sorted(words)) + "\n\\end\\\n"
    assert set(import_model(tmp_path, arpa).words) == words
    assert "page\fbreak" in train_model(tmp_path, "a page\fbreak\n", "--tokenized").words


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--order", 1],
        ["--order", 5, "--prune", "0,1,99"],
        ["--best-followers", 2],
        ["--smoothing", "stupid-backoff"],
    ],
)
def test_exported_arpa_preserves_scores_and_lists_prefixes_and_suffixes(tmp_path, options):
    model = train_model(tmp_path, generate_text(150), *options)
    run_cli_ok("export", tmp_path / "model.db", "-o", tmp_path / "model.arpa.gz")
    reimported = import_model(tmp_path, gzip.decompress((tmp_path / "model.arpa.gz").read_bytes()))
    assert model.scores.keys() <= reimported.scores.keys()
    for ngram, score in reimported.scores.items():
        assert score == pytest.approx(model.get_score(*ngram), rel=1e-4 if ngram in model.scores else 0.05)
        assert len(ngram) == 1 or {ngram[1:], ngram[:-1]} <= reimported.scores.keys()
    (info,) = json.loads(run_cli_ok("info", tmp_path / "imported.db", "--json"))
    assert info["probabilities"] == ("stupid-backoff" not in options)


def test_csv_has_counts_and_no_formulas(tmp_path):
    train_model(tmp_path, '=cmd() "b,"\n=cmd() "b,"\n', "--tokenized", "--order", 2, "--smoothing", "stupid-backoff")
    run_cli_ok("export", tmp_path / "model.db", "-o", tmp_path / "model.csv")
    with (tmp_path / "model.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {(row["context"], row["word"]): row for row in csv.DictReader(file)}
    assert [rows["'=cmd()", '"b,"'][column] for column in ("order", "score", "count")] == ["2", "1", "2"]
    assert rows["", "'=cmd()"]["count"] == "2"


def test_info_describes_a_store(tmp_path):
    train_model(tmp_path, "one two\none three\n", "--order", 2)
    (info,) = json.loads(run_cli_ok("info", tmp_path / "model.db", "--json"))
    assert (info["ngrams"], info["smoothing"], info["details"]["sentences"]) == ([6, 5], "kneser-ney", 2)
    assert "2-grams 5" in " ".join(run_cli_ok("info", tmp_path / "model.db").split())
    assert "not a Foreword store" in run_cli_error("info", tmp_path / "corpus.txt")


def test_export_does_not_overwrite_its_model(tmp_path):
    model = train_model(tmp_path, "one two\n")
    assert "also an input" in run_cli_error("export", tmp_path / "model.db", "-o", tmp_path / "model.db")
    assert load_model(tmp_path / "model.db") == model


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "not an ARPA file"),
        ("\\end\\", "", "is truncated"),
        ("ngram 2=2", "ngram 2=999999999999", "declares 999,999,999,999 2-grams, but there are 2"),
        ("ngram 2=2", "ngram 2=two", "line 5: expected `ngram 2=COUNT`"),
        ("ngram 3=1", "ngram 3=1\nngram 4=0\nngram 5=0\nngram 6=0", "up to order 5"),
        ("-0.6\tb", "nan\tb", "line 12: a logarithm is out of range"),
        ("-0.6\tb", "0.6\tb", "line 12: a logarithm is out of range"),
        ("-0.6\tb", "-0.6\tb\t1e99", "line 12: a logarithm is out of range"),
        ("-0.6\tb", "-0,6\tb", "line 12: expected a log probability"),
        ("A b c", "A b", "line 20: expected a log probability, a 3-gram"),
        ("A b c", "A b z", "the word 'z' is not among the 1-grams"),
        ("<s> A", "A b", "the 2-gram 'A b' twice"),
        ("\t</s>", "\tb", "the 1-gram 'b' twice"),
        ("\\2-grams:", "\\3-grams:", "expected \\2-grams:"),
    ],
)
def test_malformed_arpa_reports_error(tmp_path, old, new, message):
    assert message in run_cli_error("import", "-", "-o", tmp_path / "model.db", stdin=ARPA.replace(old, new))
    assert not list(tmp_path.iterdir())


PARTS = ARPA.replace("\n", "\t\n\t").replace(" ", "\t \t").split("\t")
replacements = st.sampled_from([*PARTS, "", "-inf", "inf", "-1e400", "25", "0", "\0", "\x1c", "1=0"]) | st.text(
    st.characters(codec="utf-8"), max_size=3
)


@given(st.dictionaries(st.integers(0, len(PARTS) - 1), replacements, max_size=3))
def test_corrupted_arpa_gives_valid_store_or_error(tmp_path, changes):
    arpa = " ".join(changes.get(index, part) for index, part in enumerate(PARTS))
    result = run_cli("import", "-", "-o", tmp_path / "model.db", stdin=arpa)
    if result.exit_code:
        assert result.stderr.startswith("Error: ")
    else:
        assert all(0 <= score <= 1 for score in load_model(tmp_path / "model.db").scores.values())
        run_cli_ok("export", tmp_path / "model.db", "-o", tmp_path / "model.arpa")
        import_model(tmp_path, (tmp_path / "model.arpa").read_bytes())
