"""Integer ids for any folded word."""

from collections.abc import Collection, Iterable

from foreword.index.lexicon import NO_ID, Lexicon


class WordIdCodec:
    """A word has its lexicon id. Any other word gets an overflow id, which is only valid for this codec."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._get_lexicon_id, self._lexicon_words = lexicon.ids.__getitem__, lexicon.words
        self.first_overflow_id = len(lexicon.words)
        self.overflow_ids: dict[str, int] = {}

    def encode_words(self, words: Collection[str]) -> list[int]:
        ids = list(map(self._get_lexicon_id, words))
        if NO_ID not in ids:
            return ids
        overflow_ids = self.overflow_ids
        return [
            overflow_ids.setdefault(word, self.first_overflow_id + len(overflow_ids)) if word_id == NO_ID else word_id
            for word, word_id in zip(words, ids, strict=True)
        ]

    def decode_ids(self, ids: Iterable[int]) -> list[str]:
        words, limit, overflow_words = self._lexicon_words, self.first_overflow_id, list(self.overflow_ids)
        return [words[word_id] if word_id < limit else overflow_words[word_id - limit] for word_id in ids]
