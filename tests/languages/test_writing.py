"""Multilingual suggestions through `Predictor`, with stores built from the real frequency lists."""

import pytest

from foreword import ForewordError, Predictor
from foreword.languages.cache import IDENTIFIER_TABLE
from trained_models import run_cli_ok

GERMAN = "Wir haben die Unterlagen gestern erhalten und melden uns bald. "
GREEK = "Σας ευχαριστώ πολύ για την απάντηση. "
ESTONIAN = "Suur tänu teie kiire vastuse eest, me saime dokumendid eile kätte ja "


@pytest.fixture(scope="module")
def predictor():
    with Predictor(learn=False) as predictor:
        yield predictor


def get_suggestions(predictor, text):
    return [suggestion.text for suggestion in predictor.suggest(text)]


def get_ghost_text(predictor, text):
    draft = predictor.open(text)
    return (suggestion := draft.ghost(draft.end)) and suggestion.text.strip()


def type_text(predictor, text):
    draft = predictor.open()
    for key in text:
        draft.suggest(draft.end)
        draft.edit(draft.end, draft.end, key)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (GERMAN + "Das ist wahrsch", "wahrscheinlich"),
        (GERMAN + "Wir wohnen in der hauptstra", "Hauptstraße"),
        (GERMAN + "\n\nLet me know if you have any qu", "questions"),
        (GREEK + "Ο άνθρωπ", "άνθρωπος"),
        ("Yarın sabah toplantıya katılamam. İnsa", "İnsanlar"),
        ("Yarın sabah toplantıya katılamam. Irma", "Irmak"),
        ("Merci beaucoup pour votre réponse. Allumez l’ordin", "ordinateur"),
    ],
)
def test_suggestions_use_the_spelling_and_case_of_the_language(predictor, text, word):
    assert word in get_suggestions(predictor, text)


def test_typed_dotted_capital_is_kept_in_any_language():
    with Predictor(["en"], learn=False) as english:
        assert get_suggestions(english, "We saw istasyon. İsta")[0] in ("İstasyon", "İstanbul")


def test_abbreviations_of_the_detected_language_apply(predictor):
    draft = predictor.open(GERMAN + "Das gilt bzgl. ")
    assert not draft.prepare_scorer(draft.end).context.starts_sentence


def test_block_list_is_per_language_and_includes_inflections(predictor):
    assert "dick" in [each.text for each in predictor.suggest(GERMAN + "Es ist dic", 300)]
    assert "Nutten" not in get_suggestions(predictor, GERMAN + "Die Nutt")
    with Predictor(["de"], learn=False, allow_offensive=True) as unfiltered:
        assert "Nutten" in get_suggestions(unfiltered, "Die Nutt")


def test_ghost_text_uses_only_document_words_in_an_unsupported_language(predictor):
    assert get_ghost_text(predictor, "We thank you for the informa") == "information"
    assert get_ghost_text(predictor, ESTONIAN + "informa") is None
    assert get_ghost_text(predictor, ESTONIAN + "dokum").startswith("dokumendid")


def test_only_configured_languages_are_used():
    with Predictor(["en"], learn=False) as english, Predictor(["el", "de"], learn=False) as others:
        assert "wahrscheinlich" not in get_suggestions(english, GERMAN + "wahrsch")
        assert get_suggestions(others, GERMAN + "Ja, wahrsch")[0] == "wahrscheinlich"
        assert "άνθρωπος" in get_suggestions(others, "Ο άνθρωπ")
    assert run_cli_ok("predict", "--model", "de", "Ja, wahrsch").split()[0] == "wahrscheinlich"


def test_trained_store_is_mixed_with_the_language_store(tmp_path):
    (tmp_path / "corpus.txt").write_text("Wir bestellen heute neue Zahnräder.\n" * 20, "utf-8")
    run_cli_ok("train", tmp_path / "corpus.txt", "-o", tmp_path / "own.db")
    with Predictor(["auto", tmp_path / "own.db"], learn=False) as mixed:
        assert get_suggestions(mixed, GERMAN + "Wir bestellen heute neue Zahn")[0] == "Zahnräder"
        assert get_suggestions(mixed, GERMAN + "Das ist wahrsch")[0] == "wahrscheinlich"


@pytest.mark.parametrize("learn", [True, False])
def test_new_document_starts_in_the_last_typed_language(learn):
    with Predictor(learn=learn) as first_run:
        get_suggestions(first_run, GERMAN)
        assert "Wahrscheinlich" not in get_suggestions(first_run, "Wahrsch")
        type_text(first_run, 2 * GERMAN)
        assert "Wahrscheinlich" in get_suggestions(first_run, "Wahrsch")
    with Predictor() as next_run:
        assert ("Wahrscheinlich" in get_suggestions(next_run, "Wahrsch")) == learn
    run_cli_ok("forget", "--all")
    with Predictor() as after_forgetting:
        assert "Wahrscheinlich" not in get_suggestions(after_forgetting, "Wahrsch")


def test_english_text_builds_no_cache_files(empty_cache):
    with Predictor(learn=False) as english:
        type_text(english, "The kubelet restarts it, which is de rigueur. See Zhang Wei about the schadenfreude. ")
    assert not empty_cache.directory.exists()


def test_concurrent_predictors_build_a_language_without_blocking(empty_cache, wait_until):
    problems = []
    options = {"interactive": True, "on_problem": problems.append}
    with Predictor(**options) as first, Predictor(**options) as second:
        assert get_suggestions(first, GREEK + "Στην αθήν") == []
        wait_until(lambda: all("Αθήνας" in get_suggestions(each, GREEK + "Της Αθήν") for each in (first, second)))
        # Only the full store capitalizes names.
        wait_until(lambda: all("Βαρκελώνη" in get_suggestions(each, GREEK + "Στη βαρκελ") for each in (first, second)))
    assert problems == []


def test_damaged_cache_files_are_rebuilt(table_path, empty_cache):
    empty_cache.directory.mkdir(parents=True)
    empty_cache.get_path("el").write_bytes(b"SQLite format 3\0")
    empty_cache.get_path(IDENTIFIER_TABLE).write_bytes(table_path.read_bytes()[:1000])
    with Predictor(learn=False) as predictor:
        assert "άνθρωπος" in get_suggestions(predictor, GREEK + "Ο άνθρωπ")


def test_unwritable_cache_is_reported_once_and_english_still_works(empty_cache, tmp_path):
    (tmp_path / "cache").write_text("a file instead of the directory")
    with pytest.raises(ForewordError, match=r"Cannot prepare Greek in .*cache"):
        Predictor(["el"], learn=False)
    problems = []
    with Predictor(learn=False, on_problem=problems.append) as predictor:
        assert [get_ghost_text(predictor, GERMAN + text) for text in ("Nachricht vom", "morg")] == [None, None]
        assert get_suggestions(predictor, "Thank you very mu")[0] == "much"
    assert len(problems) == 1
