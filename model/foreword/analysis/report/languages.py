"""The per-language resources of the report: stemmer, stop words and profanity filter."""

import re
from dataclasses import dataclass
from pathlib import Path

from foreword.languages.codes import ENGLISH, LANGUAGES, resolve_language_code
from foreword.languages.word_lists import get_offensive_filter, get_stop_words, has_block_list

# The languages for which nltk has a Snowball stemmer.
_STEMMER_LANGUAGES = frozenset("ar da de en es fi fr hu it nb nl pt ro ru sv".split())
_CODE_BY_NAME = {name.lower(): code for code, name in LANGUAGES.items()}
# English profanity that other languages borrow. The full English list would mask their ordinary words: dick, XX.
_BORROWED_PROFANITY = re.compile(r"fuck|^(?:bull)?shit(?:s|ty)?$|^bitch|^asshole|^nigger")


@dataclass(frozen=True)
class ReportLanguage:
    code: str = ENGLISH

    @property
    def name(self) -> str:
        return LANGUAGES.get(self.code, self.code)

    @property
    def is_english(self) -> bool:
        return self.code == ENGLISH

    @property
    def capitalizes_nouns(self) -> bool:
        return self.code in ("de", "lb")

    @property
    def stemmer(self) -> str | None:
        return self.name.lower() if self.code in _STEMMER_LANGUAGES else None

    @property
    def stop_words(self) -> list[str]:
        """The bundled list, plus the function words in stop_words/ that it lacks."""
        path = Path(__file__).with_name("stop_words") / f"{self.code}.txt"
        return get_stop_words(self.code) + (path.read_text("utf-8").split() if path.exists() else [])

    @property
    def has_known_profanity(self) -> bool:
        return has_block_list(self.code)

    def is_offensive(self, folded_word: str) -> bool:
        return get_offensive_filter(self.code)(folded_word) or _BORROWED_PROFANITY.search(folded_word) is not None


def parse_language(text: str) -> ReportLanguage:
    """Parse a code, locale or English name: de, de-AT, de_DE or German."""
    match = re.fullmatch(r"([a-z]{2}|fil)(?:[-_]\w+)?", _CODE_BY_NAME.get(text.lower(), text.lower()))
    if not match:
        raise ValueError(f"{text!r} is not a language's two-letter code, such as en, de, fi or ru.")
    return ReportLanguage(resolve_language_code(match[1]) or match[1])
