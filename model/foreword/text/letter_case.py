"""Language-dependent case conversion. Turkish pairs i with İ, and ı with I."""

from typing import NamedTuple

from foreword.text.tokens import fold_case, normalize_text


class LetterCase(NamedTuple):
    is_turkish: bool = False

    def to_upper(self, text: str) -> str:
        return (text.replace("i", "İ") if self.is_turkish else text).upper()

    def capitalize_word(self, word: str) -> str:
        return ("İ" if self.is_turkish and word[:1] == "i" else word[:1].title()) + word[1:]

    def fold_prefix(self, typed: str) -> str:
        """Fold the case of an incomplete word. A trailing Greek Σ is not word-final yet, so it becomes σ and not ς."""
        normalized = normalize_text(typed)
        return fold_case((normalized.replace("I", "ı") if self.is_turkish else normalized).replace("Σ", "σ"))


DEFAULT_CASE, TURKISH_CASE = LetterCase(), LetterCase(is_turkish=True)
