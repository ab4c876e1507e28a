"""Changing the personal store. Each change is one transaction, so a kill at any moment leaves it consistent."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date

import numpy as np
from numpy.typing import NDArray

from foreword.store.batch_recorder import BatchRecorder
from foreword.store.batched_queries import query_in_batches
from foreword.store.digests import compute_keyed_hash
from foreword.store.ngram_arrays import DocumentNgrams, Forms
from foreword.store.ngram_batch import NgramBatch
from foreword.store.ngram_counts import sum_occurrences
from foreword.store.occurrences import OccurrenceTable
from foreword.store.personal import Ngram
from foreword.store.personal_access import StoreAccess

# A word produces at most about three occurrences, so this fits five million words of any text.
MAX_OCCURRENCE_COUNT = 15_000_000
# Eviction reads the whole store, so it frees capacity in bulk.
_FILL_RATIO_AFTER_EVICTION = 0.95


class PersonalWriter(StoreAccess):
    @property
    def free_capacity(self) -> int:
        """The number of occurrences that can still be added."""
        ((used,),) = self.connection.execute("select total(occurrence_count) from documents")
        return MAX_OCCURRENCE_COUNT - int(used)

    def has_imported(self, text: str) -> bool:
        text_hash = self.digests.hash_text(text)
        hashes = [compute_keyed_hash(text_hash, key.key) for key in self.keys]
        return bool(query_in_batches(self.connection, "select 1 from documents where content_hash in ({})", hashes))

    def read_forgotten_digests(self) -> list[tuple[int, float]]:
        """Return the digest of each forgotten word, with the `time.monotonic()` of the command that forgot it."""
        return self.connection.execute("select digest, monotonic_time from forgotten_words").fetchall()

    @contextmanager
    def record_batch(self, documents: Sequence[DocumentNgrams]) -> Iterator[BatchRecorder]:
        with self.write_transaction():
            recorder = BatchRecorder(self, self.create_batch(documents))
            yield recorder
            recorder.flush()

    def record_ngrams(
        self, document: str, forms: Forms, versions: Iterable[bytes] = (), day: date | None = None
    ) -> list[Ngram]:
        """Add the typed n-grams in `forms` to `document`. Return those that neither it nor its `versions` had."""
        with self.record_batch([DocumentNgrams.from_forms(forms)]) as recorder:
            return recorder.batch.decode_items(recorder.record_document(0, document, versions, day=day))

    def remove_ngrams(self, document: str, ngrams: Collection[Ngram]) -> None:
        query = "select id from documents where name = ?"
        with self.write_transaction():
            if ngrams and (row := self.connection.execute(query, (self.digests.hash_text(document),)).fetchone()):
                batch = self.create_batch([DocumentNgrams.from_forms(dict.fromkeys(ngrams))])
                self.remove_occurrences(batch, batch.stored.document_ids == row[0])

    def remove_occurrences(self, batch: NgramBatch, mask: NDArray[np.bool_]) -> None:
        """Remove the occurrences in `batch.stored` where `mask` is true."""
        self._subtract_counts(batch, mask)
        removed, document_ids = batch.stored.occurrences.select(mask), batch.stored.document_ids[mask]
        OccurrenceTable(self.connection).remove_occurrences(
            lambda stored: np.isin(stored.hashes, removed.hashes) & np.isin(stored.save_ids, removed.save_ids),
            removed.hashes,
        )
        shingle_counts = Counter(document_ids[batch.is_shingle[batch.stored.items[mask]]].tolist())
        self.connection.executemany(
            """update documents set occurrence_count = occurrence_count - ?, shingle_count = shingle_count - ?
            where id = ?""",
            (
                (count, shingle_counts[document_id], document_id)
                for document_id, count in Counter(document_ids.tolist()).items()
            ),
        )

    def add_keys_saved(self, key_count: int) -> None:
        statement = "insert into keys_saved values (?, ?) on conflict (day) do update set key_count = key_count + ?2"
        self.connection.execute(statement, (str(self.today), key_count))

    def evict_oldest_documents(self) -> Counter[str]:
        """If the store is over capacity, delete the oldest documents, imported first. Return the counts by kind."""
        evicted: dict[int, str] = {}
        with self.write_transaction():
            if (capacity := self.free_capacity) >= 0:
                return Counter()
            query = "select id, is_typed, occurrence_count from documents order by is_typed, day, id"
            for document_id, is_typed, occurrence_count in self.connection.execute(query).fetchall():
                if capacity >= (1 - _FILL_RATIO_AFTER_EVICTION) * MAX_OCCURRENCE_COUNT:
                    break
                evicted[document_id], capacity = "typed" if is_typed else "imported", capacity + occurrence_count
            self._delete_documents(list(evicted))
        return Counter(evicted.values())

    def _delete_documents(self, document_ids: list[int]) -> None:
        # Nothing in the file links a hash to its text, so all the text is hashed again.
        for ngrams in self.ngram_counts.iterate_pages():
            batch = self.create_batch([DocumentNgrams.from_forms(dict.fromkeys(ngrams))])
            self._subtract_counts(batch, np.isin(batch.stored.document_ids, document_ids))
        statement = "delete from saves where document_id in ({}) returning id"
        save_ids = np.array(query_in_batches(self.connection, statement, document_ids), np.int32).ravel()
        OccurrenceTable(self.connection).remove_occurrences(lambda stored: np.isin(stored.save_ids, save_ids))
        query_in_batches(self.connection, "delete from documents where id in ({})", document_ids)

    def _subtract_counts(self, batch: NgramBatch, mask: NDArray[np.bool_]) -> None:
        items, _, weights, occurrences = batch.stored
        sums = sum_occurrences(items[mask], weights[mask], occurrences.capital_votes[mask], batch.size)
        self.ngram_counts.subtract_sums(batch, sums)
