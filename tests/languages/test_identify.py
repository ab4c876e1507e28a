import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.languages.codes import LANGUAGES
from foreword.languages.identify import LanguageIdentifier
from foreword.languages.sample import CursorText, build_samples
from foreword.text.markup import PLAIN
from foreword.text.tokens import CURSOR, END, tokenize

GERMAN = "Wir haben die Unterlagen gestern erhalten und melden uns bald."
ENGLISH = "We got the papers yesterday and will be in touch soon."


@pytest.fixture(scope="module")
def detect_language(table_path):
    identifier = LanguageIdentifier(table_path)

    def detect_in_text(text, current="en", **options):
        before, _, after = text.partition("▮")
        tokens = [END, *tokenize(PLAIN.extract_prose(f"{before} {CURSOR} {after}"))]
        cursor_text = CursorText(tokens, tokens.index(CURSOR), before, after)
        return identifier.choose_language(build_samples(cursor_text), current, **options)

    return detect_in_text


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("de", "Vielen Dank für"),
        ("fi", "Kiitos paljon viestistäsi"),
        ("fr", "J'espère que l'équipe"),
        ("pt", "Muito obrigado pela"),
        ("es", "Muchas gracias por"),
        ("da", "Mange tak for dit"),
        ("nb", "Tusen takk for det"),
        ("ru", "Большое спасибо за"),
        ("uk", "Дякую за ваш"),
        ("he", "תודה רבה על"),
        ("hi", "आपके जवाब के लिए"),
    ],
)
def test_language_is_detected_from_a_few_words(detect_language, code, text):
    assert detect_language(text) == code


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "Schadenfreude"),
        ("en", f"{ENGLISH} It has a certain je ne sais quoi"),
        ("en", f'She wrote "{GERMAN}" and'),
        ("en", f"„{GERMAN}“ he said"),
        ("en", f"{GERMAN}\n\nThanks again for"),
        ("en", f"{GERMAN} {ENGLISH}"),
        ("en", "Suur tänu teie kiire vastuse eest, me saime dokumendid eile kätte"),
        ("de", f"{ENGLISH}\n\n{GERMAN}\n\n"),
        ("de", f"{ENGLISH}\n\n▮{GERMAN}"),
        ("de", f"{GERMAN} Das ist\nbest practice"),
    ],
)
def test_detection_follows_the_paragraph_and_ignores_quotations_and_loanwords(detect_language, code, text):
    assert detect_language(text) == code


def test_only_a_candidate_language_is_chosen(detect_language):
    assert detect_language(GERMAN, candidates=["en", "fi"]) == "en"


@given(st.sampled_from(sorted(LANGUAGES)), st.from_regex(r"[a-zäéñа-я]{1,9}", fullmatch=True))
def test_one_word_never_changes_the_language(detect_language, current, word):
    assert detect_language(word, current, recent=["de", "ru", "en"]) == current
