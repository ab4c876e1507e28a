"""End-to-end tests of `foreword report`: sources, languages, options and errors."""

import gzip
import sys
import zipfile

import pytest

from foreword.analysis.report.languages import ReportLanguage
from report.reports import CATS, DOGS, get_counts, run_report, write_sources
from trained_models import run_cli_error, train_model


def get_source_names(report):
    return [source["name"] for source in report["sources"]]


def test_report_counts_match_trainer_counts(tmp_path):
    text, options = "# Cats\n\nThe **cat** sat,\nthe cat ran `away`.\n\n```\nthe code\n```\n", ["--min-count", 2]
    model = train_model(tmp_path, text, *options, name="cats.md")
    total = run_report(tmp_path, tmp_path / "cats.md", *options)[0]["total"]
    reported_counts = get_counts(entry for ngrams in total["ngrams"] for entry in ngrams["commonest"])
    assert reported_counts == [("cat", 2), ("the", 2), ("the cat", 2)]
    assert all(model.counts[tuple(ngram.split())] == count for ngram, count in reported_counts)
    assert (total["removed"]["rare"], total["size"]["lines"]) == (5, 2)  # cats, sat, ran, the comma and the code


def test_entries_of_single_directory_are_sources(tmp_path):
    texts = {"corpus/cats.txt.gz": gzip.compress(CATS.encode()), "corpus/dogs/a.txt": DOGS, "corpus/empty.txt": ""}
    write_sources(tmp_path, texts | {"corpus/dogs/b.txt": DOGS, "corpus/photo.png": b"\x89PNG"})
    with zipfile.ZipFile(tmp_path / "corpus/more.zip", "w") as archive:
        archive.writestr("inner/cats.txt", CATS)
    report, page = run_report(tmp_path, tmp_path / "corpus")
    assert dict(
        zip(get_source_names(report), [source["size"]["words"] for source in report["sources"]], strict=True)
    ) == {
        "cats.txt.gz": 13,
        "more.zip": 13,
        "dogs": 14,
    }
    assert report["total"]["size"]["file_bytes"] == sum(source["size"]["file_bytes"] for source in report["sources"])
    assert report["empty_sources"] == ["empty.txt"]
    assert "No words were left of empty.txt" in page
    assert tmp_path.name not in page


def test_duplicate_file_names_are_disambiguated(tmp_path):
    paths = write_sources(tmp_path, {"old/posts.txt": CATS, "new/posts.txt": DOGS})
    assert get_source_names(run_report(tmp_path, *paths)[0]) == ["old/posts.txt", "new/posts.txt"]


def test_more_than_eight_paths_are_merged(tmp_path):
    report, page = run_report(tmp_path, *write_sources(tmp_path, {f"{number}.txt": CATS for number in range(9)}))
    assert (get_source_names(report), report["total"]["size"]["words"]) == (["9 paths"], 9 * 13)
    assert "More than 8 paths are taken as one source" in page


def test_standard_input_is_compared_with_a_file(tmp_path):
    report, _ = run_report(tmp_path, "-", *write_sources(tmp_path, {"dogs.txt": DOGS}), stdin=CATS)
    sizes = [(source["name"], source["size"]["file_bytes"], source["size"]["words"]) for source in report["sources"]]
    assert sizes == [("standard input", None, 13), ("dogs.txt", len(DOGS), 7)]


def test_sampled_total_equals_sum_of_sampled_sources(tmp_path):
    paths = write_sources(tmp_path, {"cats.txt": CATS * 50, "dogs.txt": DOGS * 50})
    report, page = run_report(tmp_path, *paths, "--sample", 0.3)
    assert 0 < report["total"]["size"]["words"] == sum(source["size"]["words"] for source in report["sources"]) < 500
    assert "A random 30% of the lines" in page


@pytest.mark.parametrize(
    ("language", "text", "content", "stems"),
    [
        ("de", "Die Katze und die Katzen", ["Katze", "Katzen"], 3),
        ("Finnish", "Se on talossa ja talosta", ["talossa", "talosta"], 4),
        ("ru_RU", "Это книга и книги", ["книга", "книги"], 3),
    ],
)
def test_language_option_selects_stop_words_and_stemmer(tmp_path, language, text, content, stems):
    report, page = run_report(tmp_path, "-", "--language", language, stdin=text)
    words = report["total"]["ngrams"][0]
    assert [entry["text"] for entry in words["commonest_without_stop_words"]] == content
    assert list(words["coverage"]["needed"]) == ["written", "stems"]
    assert words["coverage"]["needed"]["stems"]["entries"] == stems
    assert report["total"]["not_english"] is None
    assert "This section needs English text" in page
    assert "lemmas and synonyms need English text" in page


def test_language_is_detected_per_source(tmp_path):
    texts = {
        "de.txt": "Das Buch ist dick, aber es war ein Überraschungshit, und wir haben es schon gelesen.\n" * 3,
        "en.txt": "That dick has not read the book, and he never will.\n" * 3,
    }
    report, _ = run_report(tmp_path, *write_sources(tmp_path, texts))
    assert [source["languages"] for source in [*report["sources"], report["total"]]] == [["de"], ["en"], ["de", "en"]]
    german, english = (
        {entry["text"] for entry in source["ngrams"][0]["commonest_without_stop_words"]} for source in report["sources"]
    )
    assert (german, english) == ({"Buch", "dick", "Überraschungshit", "gelesen"}, {"d***", "read", "book"})


def test_language_without_stemmer_or_stop_words_uses_fallbacks(tmp_path):
    report, page = run_report(tmp_path, "-", "--language", "cy", stdin="cath a ci a pysgodyn")
    assert report["stop_words"] == ["a", "cath", "ci", "pysgodyn"]
    assert "There is no Snowball stemmer for cy" in page


@pytest.mark.parametrize("options", [[], ["--tokenized"]])
def test_offensive_words_are_masked_by_default(tmp_path, options):
    paths = write_sources(tmp_path, {"rude.txt": "Total Bollocks, bollocks\nfucking hell\n" * 9, "cats.txt": CATS})
    masked = str(run_report(tmp_path, *paths, *options)).lower()
    assert "f****** hell" in masked
    assert "fuck" not in masked
    assert "bollock" not in masked
    report, page = run_report(tmp_path, *paths, *options, "--show-offensive")
    assert "fucking hell" in page
    assert "fucking hell" in str(report)


@pytest.mark.parametrize(
    ("language", "offensive", "inoffensive"),
    [
        ("de", "scheiße arschlöcher verfickt fuck", "marsch barsch schlamperei entscheidung überraschungshit dick"),
        ("fi", "vittu vitun paskaa perkele", "huomenna persoona sovittu vitamiini"),
        ("ru", "хуйня заебал пиздец блядь", "рубля страхует хлеб себе требует сукно xx"),
    ],
)
def test_profanity_filter_is_language_specific(language, offensive, inoffensive):
    assert (
        list(filter(ReportLanguage(language).is_offensive, f"{offensive} {inoffensive}".split())) == offensive.split()
    )


def test_single_word_corpus_is_accepted(tmp_path):
    total = run_report(tmp_path, "-", stdin="the")[0]["total"]
    assert (total["size"]["words"], total["zipf"]["exponent"], total["halves"]) == (1, None, None)


def test_output_is_deterministic_across_worker_counts(tmp_path):
    assert run_report(tmp_path, "-", stdin=CATS) == run_report(tmp_path, "-", "--workers", 1, stdin=CATS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt -o page.html", "Cannot read missing.txt"),
        ("corpus empty.txt binary.txt -o page.html", "binary.txt is not text"),
        ("empty.txt -o page.html", "has no words"),
        ("digits.txt --tokenized -o page.html", "has no words"),
        ("corpus -o nowhere/page.html", "nowhere does not exist"),
        ("corpus -o page.html --json page.html", "Name two files"),
        ("corpus -o page.html --language klingon", "two-letter code"),
    ],
)
def test_error_names_cause_and_modifies_no_file(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    texts = {"corpus/cats.txt": CATS, "empty.txt": "", "digits.txt": "1 2", "binary.txt": bytes(range(256)) * 9}
    files = {path: path.read_bytes() for path in write_sources(tmp_path, texts | {"page.html": ""})}
    assert message in run_cli_error("report", *arguments.split())
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == files


@pytest.mark.parametrize("command", ["report", "sweep"])
def test_missing_extra_error_includes_install_command(tmp_path, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "wordcloud", None)
    message = run_cli_error(command, "-", "-o", tmp_path / "page.html", stdin=CATS)
    assert "wordcloud not found" in message
    assert '"foreword[report] @ git+' in message
