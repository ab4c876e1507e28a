import pytest

from foreword.languages.codes import LANGUAGES
from foreword.languages.guess import guess_language


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mañana vamos a ver si ellos tienen alguna respuesta para nosotros", "es"),
        ("wir haben noch nicht mit ihnen über die sache gesprochen", "de"),
        ("de la", None),
        ("the quarterly figures were not as good as we had hoped", None),
        ("", None),
    ],
)
def test_language_is_guessed_only_from_clear_evidence(text, expected):
    assert guess_language([[(word, 1) for word in text.split()]], LANGUAGES) == expected
