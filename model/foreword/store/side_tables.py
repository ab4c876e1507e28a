"""Word tables that a model store may have beside its n-grams. The bundled ones come from WordNet and word lists."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from foreword.store.reader import Store, StoreError

DICTIONARY = "dictionary"  # words that are not in the vocabulary, with their written forms
LEMMAS = "lemmas"
SYNONYMS = "synonyms"
SPELLINGS = "spellings"  # from British to American


class SideTables:
    def __init__(self, stores: Sequence[Store], on_error: Callable[[StoreError], None]) -> None:
        self._on_error = on_error
        self._stores = list(stores)
        self.find_substitutes = lru_cache(1024)(self._find_substitutes)

    def read_entries(self, table: str, prefix: str = "", limit: int = -1) -> dict[str, str]:
        entries: dict[str, str] = {}
        for store in reversed(self._stores):
            try:
                entries |= store.read_side_entries(table, prefix, limit) if table in store.side_tables else {}
            except StoreError as error:
                self._stores.remove(store)
                self._on_error(error)
        return entries

    def get_value(self, table: str, key: str) -> str | None:
        return self.read_entries(table, key, 1).get(key)

    def _find_substitutes(self, word: str) -> list[str]:
        """Return words whose followers can substitute for those of the out-of-vocabulary `word`, best first."""
        lemma = self.get_value(LEMMAS, word)
        substitutes = self.get_value(SPELLINGS, word), lemma, self.get_value(SYNONYMS, lemma or word)
        return [substitute for substitute in substitutes if substitute]
