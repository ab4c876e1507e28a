"""Selects and weights the words near the cursor from which the language is identified."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from foreword.text.tokens import END, fold_case, tokenize

type Sample = list[tuple[str, float]]  # folded words and their weights

# With this decay, a language switch in the middle of a paragraph takes about seven words.
_MAX_SAMPLE_LENGTH, _DECAY = 24, 0.88
_AFTER_CURSOR_WEIGHT, _NAME_WEIGHT, _OPEN_QUOTATION_WEIGHT, _QUOTATION_WEIGHT = 0.5, 0.3, 0.5, 0.05
# A paragraph with this many words is identified without the preceding text.
_MIN_PARAGRAPH_WORD_COUNT = 8
_NEAREST_WORD_COUNT = 6
_MAX_TEXT_LENGTH = 600  # on each side of the cursor
# A line break ends a paragraph unless it may be a hard wrap.
_PARAGRAPH_BREAK = re.compile(r"\n(?:(?<=[.!?:\n]\n)|[ \t]*(?:\n|[-*+#>]|\d+\.))")
_QUOTED = re.compile(r"""(?<!\w)(?:["“„«»][^"“”«»]*(?:(["“”«»])|\Z)|(?:‘[^’]*’|'[^']*'|\*[^*]+\*|_[^_]+_)(?!\w)())""")


class CursorText(NamedTuple):
    """The tokens, in their original case, and the raw text around the cursor, including markup."""

    tokens: list[str]
    cursor_index: int  # in `tokens`
    before: str
    after: str


def find_nearest_words(cursor_text: CursorText) -> list[str]:
    """Return the last few folded words before the cursor or, if there are none, the first few after it.

    Probable names, elided words and abbreviations are excluded.
    """
    tokens, cursor_index, max_distance = cursor_text.tokens, cursor_text.cursor_index, 3 * _NEAREST_WORD_COUNT
    for indexes in (
        range(cursor_index - 1, max(cursor_index - max_distance, 0) - 1, -1),
        range(cursor_index + 1, min(cursor_index + max_distance, len(tokens))),
    ):
        plain_words = (word for word, is_name in _iter_words(tokens, indexes) if not is_name and word[-1] not in "'.")
        if words := list(islice(plain_words, _NEAREST_WORD_COUNT)):
            return words
    return []


def build_samples(cursor_text: CursorText) -> list[Sample]:
    """Return the sample of the cursor's paragraph. If that is short, a sample of the preceding text comes first."""
    tokens, cursor_index, before, after = cursor_text
    before = before[-_MAX_TEXT_LENGTH:]
    paragraph_head = _PARAGRAPH_BREAK.split(before)[-1]
    paragraph_tail = _PARAGRAPH_BREAK.split(after[:_MAX_TEXT_LENGTH], 1)[0]
    head_word_count = len(paragraph_head.split())
    tail_word_count = min(len(paragraph_tail.split()), _MIN_PARAGRAPH_WORD_COUNT)
    earlier_words = list(islice(_iter_words(tokens, range(cursor_index - 1, -1, -1)), _MAX_SAMPLE_LENGTH))
    later_words = islice(_iter_words(tokens, range(cursor_index + 1, len(tokens))), tail_word_count)

    quoted_weights = _find_quoted_words(before)
    paragraph = _assign_weights(earlier_words[:head_word_count], quoted_weights, 1)
    paragraph += _assign_weights(later_words, _find_quoted_words(paragraph_tail), _AFTER_CURSOR_WEIGHT)
    if head_word_count >= _MIN_PARAGRAPH_WORD_COUNT:
        return [paragraph]
    return [_assign_weights(earlier_words[head_word_count:], quoted_weights, 1), paragraph]


def _iter_words(tokens: list[str], indexes: range) -> Iterator[tuple[str, bool]]:
    """Yield each folded word at `indexes`, and whether it is capitalized in the middle of a sentence."""
    for index in indexes:
        if (token := tokens[index])[0].isalpha():
            yield fold_case(token), token[0].isupper() and index > 0 and tokens[index - 1] != END


def _assign_weights(words: Iterable[tuple[str, bool]], quoted_weights: dict[str, float], weight: float) -> Sample:
    sample = []
    for word, is_name in words:
        factor = quoted_weights.get(word, 1) * (_NAME_WEIGHT if is_name else 1)
        sample.append((word, weight * factor))
        weight *= _DECAY**factor
    return sample


def _find_quoted_words(text: str) -> dict[str, float]:
    """Return the weight of each folded word that is quoted or emphasized in `text`."""
    return {
        fold_case(token): _QUOTATION_WEIGHT if quotation.lastindex else _OPEN_QUOTATION_WEIGHT
        for quotation in _QUOTED.finditer(text)
        for token in tokenize(quotation[0])
    }
