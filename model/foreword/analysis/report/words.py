"""Per-word attributes of a corpus (stop word, offensive, merge groups), and the display form of each word."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from string import ascii_lowercase

import numpy as np
import regex
from numpy.typing import NDArray

from foreword.analysis.report.language_shares import FrequencyTable, look_up_frequencies
from foreword.analysis.report.languages import ReportLanguage
from foreword.languages.bundle import resolve_model_paths
from foreword.languages.codes import ENGLISH
from foreword.store.pages import Ids
from foreword.store.reader import Store
from foreword.store.side_tables import DICTIONARY, LEMMAS, SPELLINGS, SYNONYMS
from foreword.text.letter_case import LetterCase
from foreword.text.tokens import CODE, NUMBER, fold_case, normalize_text
from foreword.train.corpus import REQUIRED_TOKENS, Corpus
from foreword.train.executor import Executor
from foreword.train.interning import intern_items

type Mask = NDArray[np.bool_]

_FALLBACK_STOP_WORD_COUNT = 50
_WORDS_PER_JOB = 10_000
_INFLECTIONS = [("s", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e")]
_MIN_BASE_LENGTH = 5  # many foreign words equal a short English word plus "s"
_SPECIAL_TOKENS = frozenset({*REQUIRED_TOKENS, NUMBER, CODE})
# With --tokenized, a token may contain any characters.
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}']*")
_UNSAFE_CHARACTER = regex.compile(r"[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\p{Bidi_Control}]")


@dataclass(frozen=True)
class WordAttributes:
    """Word attributes according to `languages`. The arrays are indexed by word id."""

    languages: tuple[ReportLanguage, ...]  # the main language first
    stop_words: list[str]
    is_word: Mask  # False for special tokens
    is_stop_word: Mask
    is_offensive: Mask
    group_ids: dict[str, Ids]  # by merge method ("stems", ...); merged words share a group id

    def select_words(self, ids: NDArray[np.intp]) -> WordAttributes:
        """Return the attributes of the sub-vocabulary whose word ids in this vocabulary are `ids`."""
        masks = self.is_word[ids], self.is_stop_word[ids], self.is_offensive[ids]
        group_ids = {method: groups[ids] for method, groups in self.group_ids.items()}
        return WordAttributes(self.languages, self.stop_words, *masks, group_ids)


def build_word_mask(corpus: Corpus) -> Mask:
    return _build_mask(word not in _SPECIAL_TOKENS and _LETTERS.search(word) is not None for word in corpus.words)


def compute_word_attributes(
    corpus: Corpus, is_word: Mask, languages: tuple[ReportLanguage, ...], executor: Executor
) -> WordAttributes:
    """If the main language has no stop word list, the most frequent words of `corpus` are used as stop words."""
    words, main_language = corpus.words, languages[0]
    is_offensive = np.any(
        [_build_mask(_contains_offensive_word(word, language) for word in words) for language in languages], axis=0
    )
    top_word_ids = find_top_indices(corpus.counts * (is_word & ~is_offensive), _FALLBACK_STOP_WORD_COUNT)
    stop_words = [] if main_language.stop_words else [_normalize_word(words[index]) for index in top_word_ids]
    stop_words = list(dict.fromkeys(chain(stop_words, *(language.stop_words for language in languages))))
    stop_word_set = set(stop_words)
    is_stop_word = _build_mask(word in stop_word_set or _is_single_letter(word) for word in map(_normalize_word, words))
    group_ids = {}
    if main_language.stemmer:
        batches = [words[start : start + _WORDS_PER_JOB] for start in range(0, len(words), _WORDS_PER_JOB)]
        stems = chain.from_iterable(
            executor.map("Stemming", partial(_compute_stems, stemmer=main_language.stemmer), batches)
        )
        group_ids["stems"] = _assign_group_ids(stems, is_word)
    if main_language.is_english:
        group_ids |= _group_by_wordnet(words, is_word)
    return WordAttributes(languages, stop_words, is_word, is_stop_word, is_offensive, group_ids)


def build_frequency_table(corpus: Corpus, is_word: Mask) -> FrequencyTable:
    words = list(map(_normalize_word, corpus.words))
    with _open_english_store() as store:
        dictionary_words = {
            *store.vocabulary.words,
            *store.read_side_entries(DICTIONARY),
            *store.read_side_entries(SPELLINGS),
        }
    dictionary_words.update(ascii_lowercase)  # initials, which the store omits because it never suggests them
    in_dictionary = _build_mask(not dictionary_words.isdisjoint(_iter_base_forms(word)) for word in words)
    del dictionary_words
    return look_up_frequencies(words, corpus.counts * is_word, in_dictionary)


def find_top_indices(values: NDArray[np.int64] | NDArray[np.float64], limit: int) -> list[int]:
    """Return the indices of up to `limit` largest positive `values`, in stable descending order."""
    cutoff = np.partition(values, -limit)[-limit] if len(values) > limit else 0
    selected = np.flatnonzero(values > cutoff)
    if cutoff > 0:
        selected = np.concatenate([selected, np.flatnonzero(values == cutoff)[: limit - len(selected)]])
    selected = selected[values[selected] > 0]
    indices: list[int] = selected[np.argsort(-values[selected], kind="stable")].tolist()
    return indices


def replace_unsafe_characters(text: str) -> str:
    """Replace the characters that are invalid in SVG, or that change the direction of the surrounding text."""
    return _UNSAFE_CHARACTER.sub("\ufffd", text)


@dataclass(frozen=True)
class WordFormatter:
    """Converts word ids to display text."""

    words: list[str]
    forms: dict[str, str]
    is_capitalized: Mask
    is_masked: Mask
    language: ReportLanguage

    @classmethod
    def from_corpus(cls, corpus: Corpus, attributes: WordAttributes, masked: bool) -> WordFormatter:
        is_capitalized = corpus.capital_shares > 0.5
        return cls(
            corpus.words, corpus.forms, is_capitalized, attributes.is_offensive & masked, attributes.languages[0]
        )

    def format_word(self, word_id: int) -> str:
        """Return the word in its most frequent mid-sentence capitalization."""
        word = self.words[word_id]
        case = LetterCase(is_turkish=self.language.code == "tr")
        usual_form = self.forms.get(word) or (case.capitalize_word(word) if self.is_capitalized[word_id] else word)
        return self._mask_word(usual_form, word_id)

    def format_phrase(self, ids: list[int]) -> str:
        """Return the n-gram in lower case, unless the language capitalizes nouns. Per-word case gives "new York"."""
        if len(ids) == 1 or self.language.capitalizes_nouns:
            return " ".join(map(self.format_word, ids))
        return " ".join(self._mask_word(self.words[word_id], word_id) for word_id in ids)

    def _mask_word(self, word: str, word_id: int) -> str:
        return replace_unsafe_characters(word[0] + "*" * (len(word) - 1) if self.is_masked[word_id] else word)


def _open_english_store() -> Store:
    return Store(next(iter(resolve_model_paths(ENGLISH))))


def _group_by_wordnet(words: list[str], is_word: Mask) -> dict[str, Ids]:
    with _open_english_store() as store:
        lemma_by_word, synonym_by_lemma = store.read_side_entries(LEMMAS), store.read_side_entries(SYNONYMS)
    lemmas = [lemma_by_word.get(word, word) for word in map(_normalize_word, words)]
    synonyms = (synonym_by_lemma.get(lemma, lemma) for lemma in lemmas)
    return {"lemmas": _assign_group_ids(lemmas, is_word), "synonyms": _assign_group_ids(synonyms, is_word)}


def _iter_base_forms(word: str) -> Iterator[str]:
    """Yield `word` and its possible base forms. Word lists omit rare regular inflections, such as "imposts"."""
    word = word.removesuffix("'s")
    yield word
    for suffix, base_suffix in _INFLECTIONS:
        if word.endswith(suffix) and len(base := word.removesuffix(suffix) + base_suffix) >= _MIN_BASE_LENGTH:
            yield base


def _compute_stems(words: list[str], stemmer: str) -> list[str]:
    # nltk is part of the optional `report` extra.
    from nltk.stem.snowball import SnowballStemmer

    return list(map(SnowballStemmer(stemmer).stem, map(_normalize_word, words)))


def _assign_group_ids(keys: Iterable[str], is_word: Mask) -> Ids:
    """Return a group id per word, shared by words with equal `keys`. Each special token has its own group."""
    return intern_items([key if is_word[index] else index for index, key in enumerate(keys)])[1]


def _normalize_word(word: str) -> str:
    """Fold case and normalize apostrophes, which --tokenized input still has."""
    normalized = fold_case(normalize_text(word))
    return word if normalized == word else normalized  # reusing `word` avoids a second copy in memory


def _is_single_letter(word: str) -> bool:
    """Return whether `word` is one letter of a cased script. In other scripts, one character can be a whole word."""
    return len(word) == 1 and word.islower()


def _contains_offensive_word(word: str, language: ReportLanguage) -> bool:
    normalized = _normalize_word(word)
    if normalized.isalpha():
        return language.is_offensive(normalized)
    return any(language.is_offensive(part.rstrip("'")) for part in _LETTERS.findall(normalized))


def _build_mask(values: Iterator[bool]) -> Mask:
    return np.fromiter(values, bool)
