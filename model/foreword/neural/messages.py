"""The messages between the client and the worker process. They contain only strings and numbers."""

from typing import NamedTuple


class VocabularyWord(NamedTuple):
    text: str  # folded
    probability: float  # conditional on the next token being a word, with any prefix
    capital_share: float
    form: str = ""  # set if it has capitals after the first letter: GitHub


class Prompt(NamedTuple):
    text: str  # truncated from the start if it is too long
    preamble: str = ""  # precedes `text`, and is kept when `text` is truncated


class WordQuery(NamedTuple):
    """A request for the probabilities of the word after `prompt`."""

    prompt: Prompt
    typed: str = ""
    candidates: tuple[VocabularyWord, ...] = ()  # the top n-gram candidates that start with `typed`
    starts_sentence: bool = False


class WordPrediction(NamedTuple):
    """Probabilities, conditional on the next token being a word. A case that differs from the prefix is penalized."""

    known: dict[str, float]  # the most probable vocabulary spellings, and every candidate's spellings
    generated: dict[str, float]  # words that are neither in the vocabulary nor candidates
    total: float  # of all words with the typed prefix, including unlisted ones


class SeparatorQuery(NamedTuple):
    """A request for the separator after the complete word that ends `prompt`. An example answer is {", ": 0.8}."""

    prompt: Prompt


Query = WordQuery | SeparatorQuery
Answer = WordPrediction | dict[str, float]


class ModelRequest(NamedTuple):
    request_id: int
    query: Query
    lookahead_deadline: float  # a time.monotonic() value, after which the answer is sent without refinement
