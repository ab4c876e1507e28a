"""The data model of a report. The field names are the JSON keys, and the HTML page uses no other data.

Shares range from 0 to 1.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    file_bytes: int | None  # None for a pipe
    text_bytes: int  # decompressed, in UTF-8, excluding blank lines and markup
    lines: int
    characters: int  # excluding line terminators
    longest_line: int
    sentences: int
    words: int
    words_per_line: float


@dataclass(frozen=True)
class NgramFrequency:
    text: str
    count: int


@dataclass(frozen=True)
class CoverageSizes:
    """The number of distinct entries, and how many of the most frequent cover 50% and 90% of all occurrences."""

    entries: int
    cover_50: int
    cover_90: int


@dataclass(frozen=True)
class Coverage:
    curve: list[tuple[int, float]]  # (entry count, share of occurrences covered)
    needed: dict[str, CoverageSizes]  # by "written" and, if the language has them, "stems", "lemmas", "synonyms"


@dataclass(frozen=True)
class NgramStatistics:
    """Statistics of the sequences of `order` words that contain no special token."""

    order: int
    uses: int  # occurrences
    distinct: int
    commonest: list[NgramFrequency]
    commonest_without_stop_words: list[NgramFrequency]
    coverage: Coverage | None  # None above order 3


@dataclass(frozen=True)
class Zipf:
    exponent: float | None  # None with only one distinct word
    fitted_top_count: float | None  # the fitted count at rank 1
    seen_once: int
    seen_once_share: float  # of the distinct words
    curve: list[tuple[int, int]]  # (rank, count)


@dataclass(frozen=True)
class LanguageShare:
    code: str | None  # None for words that are attributed to no language
    share: float  # of the word occurrences
    examples: list[NgramFrequency]


@dataclass(frozen=True)
class NotEnglish:
    share: float  # of the word occurrences
    distinct_share: float
    names_share: float  # of the word occurrences: the part of `share` that is usually capitalised
    examples: list[NgramFrequency]
    names: list[NgramFrequency]
    languages: list[LanguageShare]  # the words' languages, by descending share


@dataclass(frozen=True)
class Predictability:
    """Statistics of the tokens that follow contexts of `order` - 1 tokens. Includes special tokens, as a model does."""

    order: int
    contexts: int
    mean_followers: float
    most_followers: int
    one_follower_share: float  # of the contexts
    entropy: float  # bits per token
    lone_context_share: float  # of the tokens: those whose context occurs only once


@dataclass(frozen=True)
class WordCountPair:
    word: str
    first: int
    second: int


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    first_words: int
    second_words: int
    overlap: float  # Morisita's index: 1 for identical word distributions, 0 for disjoint vocabularies
    correlation: float | None  # Pearson's, over the union of the vocabularies; None if either side is constant
    points: list[WordCountPair]  # the most frequent words, with their counts


@dataclass(frozen=True)
class TypicalWord:
    word: str
    per_million: float
    per_million_elsewhere: float


@dataclass(frozen=True)
class Profile:
    """The statistics of one source, or of all sources combined."""

    name: str
    languages: list[str]  # specified or detected, the main language first
    size: Size
    removed: dict[str, int]
    ngrams: list[NgramStatistics]
    zipf: Zipf
    not_english: NotEnglish | None  # None if --language specifies another language
    predictability: list[Predictability]
    halves: Comparison | None  # None if a half is too short, and for several sources combined
    typical: list[TypicalWord]  # relative to the other sources; empty if either side is too short


@dataclass(frozen=True)
class Report:
    version: str
    language: str  # the main language of `total`
    sample: float
    offensive_masked: bool
    stop_words: list[str]
    paths_joined: int  # the number of paths if they were too many to compare and were merged; otherwise 0
    empty_sources: list[str]
    total: Profile
    sources: list[Profile]  # [total] if there is only one source
    comparisons: list[Comparison]  # one per pair of sources that are long enough
