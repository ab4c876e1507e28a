import pytest

from foreword import Predictor
from foreword.languages.frequencies import load_word_frequencies
from foreword.languages.misspellings import find_misspellings


def is_removed(code, word, target, ratio=1000, lemmas=None):
    """Test `word` in a list where the dictionary word `target` is `ratio` times more frequent."""
    dictionary = {form: {form: lemma} for form, lemma in ({target: target} | (lemmas or {})).items()}
    frequencies = {target: 1e-3 if ratio >= 1000 else 1e-5}
    frequencies[word] = frequencies[target] / ratio
    frequencies |= {form: 1e-8 for form in dictionary if form not in frequencies}
    misspellings = find_misspellings(code, frequencies, dictionary)
    assert misspellings <= {word}
    return word in misspellings


@pytest.mark.parametrize(
    ("code", "word", "target"),
    [
        ("es", "tambíen", "también"),
        ("es", "exámen", "examen"),
        ("es", "govierno", "gobierno"),
        ("de", "nähmlich", "nämlich"),
        ("de", "tatsaechlich", "tatsächlich"),
        ("el", "μικρο", "μικρό"),
        ("fr", "normallement", "normalement"),
        ("it", "finchè", "finché"),
        ("pl", "slowa", "słowa"),
        ("pl", "wszytsko", "wszystko"),
        ("pt", "resposavel", "responsável"),
        ("pt", "siginificado", "significado"),
        ("ru", "безплатно", "бесплатно"),
    ],
)
def test_each_kind_of_misspelling_is_removed(code, word, target):
    assert is_removed(code, word, target)


@pytest.mark.parametrize(
    ("code", "word", "target"),
    [
        pytest.param("ru", "ребенок", "ребёнок", id="Russian е for ё"),
        pytest.param("ru", "герои", "герой", id="Russian и is not an unaccented й"),
        pytest.param("fr", "connaitre", "connaître", id="French reform of 1990"),
        pytest.param("pt", "expetativa", "expectativa", id="European Portuguese consonant"),
        pytest.param("pt", "económico", "econômico", id="European Portuguese accent"),
        pytest.param("nl", "écht", "echt", id="emphasis"),
        pytest.param("fr", "maïs", "mais", id="diaeresis"),
        pytest.param("it", "tè", "te", id="listed word"),
        pytest.param("it", "associarle", "associare", id="suffix"),
        pytest.param("es", "professor", "profesor", id="English word"),
        pytest.param("cs", "nevětší", "největší", id="prefix"),
        pytest.param("he", "ממוכנים", "מוכנים", id="unwritten vowels"),
        pytest.param("vi", "ban", "bạn", id="no dictionary"),
    ],
)
def test_possibly_valid_word_is_kept(code, word, target):
    assert not is_removed(code, word, target)


def test_frequency_ratio_separates_misspellings_from_valid_words():
    assert not is_removed("es", "govierno", "gobierno", ratio=10)
    assert not is_removed("pl", "najwyższa", "najwyższą", ratio=10)
    assert is_removed("es", "exito", "éxito", ratio=2)


def test_german_name_without_an_umlaut_is_kept():
    frequencies = {"müller": 1e-4, "bürger": 1e-4, "mueller": 1e-6, "buerger": 1e-6}
    dictionary = {name.lower(): {name: name} for name in ("Müller", "Bürger")}
    assert find_misspellings("de", frequencies, dictionary) == {"buerger"}


def test_missing_inflection_of_a_dictionary_word_is_kept():
    assert is_removed("fr", "cultuelles", "culturelles")
    assert not is_removed("fr", "cultuelles", "culturelles", lemmas={"cultuelle": "cultuel"})


def test_dictionary_word_is_removed_only_if_its_lemma_has_the_missing_accent():
    assert is_removed("fr", "etre", "être", lemmas={"etre": "être"})
    assert not is_removed("es", "esta", "está", lemmas={"esta": "este", "está": "estar"})
    assert not is_removed("es", "hablo", "habló", lemmas={"hablo": "hablar", "habló": "hablar"})
    assert not is_removed("sv", "satt", "sätt", lemmas={"satt": "sätta"})


def test_interim_store_omits_missing_accents():
    misspellings = find_misspellings("es", load_word_frequencies("es", 25_000), {})
    assert {"tambien", "informacion", "exito"} <= misspellings
    assert misspellings.isdisjoint({"esta", "está", "sí", "él", "qué"})


def test_real_store_offers_no_misspellings():
    with Predictor(["es"], learn=False) as predictor:
        prefixes = ("informaci", "tamb", "exit", "desp", "est", "gobi", "govi", "Cervan")
        offered = {each.text.lower() for prefix in prefixes for each in predictor.suggest(f"Es {prefix}", 300)}
    assert {"información", "también", "después", "esta", "está", "gobierno", "cervantes"} <= offered
    assert offered.isdisjoint({"informaciòn", "informacion", "tambíen", "tambien", "exito", "despues", "govierno"})
