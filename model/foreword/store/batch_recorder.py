"""Adding a batch of documents to the personal store, with the same result as adding them one by one."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.store.batched_queries import query_in_batches
from foreword.store.digests import compute_keyed_hash
from foreword.store.ngram_arrays import Integers
from foreword.store.ngram_batch import DocumentItems, NgramBatch
from foreword.store.ngram_counts import ItemSums, sum_occurrences
from foreword.store.occurrences import Occurrences, OccurrenceTable
from foreword.store.personal import compute_day_weight
from foreword.store.personal_access import StoreAccess


class Overlap(NamedTuple):
    """What a text has in common with a stored document."""

    document: bytes
    shared_indexes: list[int]  # the indexes of the shared shingles among those of the text
    shingle_count: int  # of the text or the document, whichever has fewer


class _PendingDocument(NamedTuple):
    document_id: int
    save_id: int
    weight: float
    items: DocumentItems


class BatchRecorder:
    """Use inside one transaction, and call `flush` last."""

    def __init__(self, access: StoreAccess, batch: NgramBatch) -> None:
        self._access, self._connection, self.batch = access, access.connection, batch
        self._pending_documents: list[_PendingDocument] = []
        self._document_counts = np.bincount(batch.stored.items, minlength=batch.size)
        self._last_document_ids = np.zeros(batch.size, np.int32)
        self._last_document_ids[batch.stored.items] = batch.stored.document_ids
        key_ids = ",".join(str(key.id) for key in access.keys)
        query = f"select distinct document_id from saves where key_id not in ({key_ids})"
        self._unreadable_document_ids = {document_id for (document_id,) in self._connection.execute(query)}

    def find_overlaps(self, index: int, min_fraction: float, own_index: int | None = None) -> Iterator[Overlap]:
        """Yield each stored document that is the only one with `min_fraction` of the shingles of document `index`.

        Both indexes refer to the batch. The shingles of document `own_index` count only toward the size.
        """
        shingles = self._get_shingles(index)
        size = len(shingles if own_index is None else np.union1d(shingles, self._get_shingles(own_index)))
        unique_shingles = shingles[self._document_counts[shingles] == 1]
        document_ids, counts = np.unique(self._last_document_ids[unique_shingles], return_counts=True)
        unique_counts = dict(zip(document_ids.tolist(), counts.tolist(), strict=True))
        query = "select id, name, shingle_count from documents where id in ({})"
        for document_id, name, shingle_count in query_in_batches(self._connection, query, unique_counts):
            if unique_counts[document_id] >= min_fraction * min(shingle_count, size):
                shared = np.flatnonzero(self._mark_contained(shingles, [document_id]))
                yield Overlap(name, shared.tolist(), min(shingle_count, size))

    def record_document(
        self,
        index: int,
        document: str,
        versions: Iterable[bytes] = (),
        imported_text: str | None = None,
        day: date | None = None,
    ) -> Integers:
        """Add the batch's document at `index`, and return the items that neither it nor its `versions` had.

        The document counts as typed unless `imported_text` is given.
        """
        access, name, days = self._access, self._access.digests.hash_text(document), self._access.count_days(day)
        query = "select id from documents where name in ({})"
        known_ids = [document_id for (document_id,) in query_in_batches(self._connection, query, {name, *versions})]
        new_items = self.batch.documents[index]
        if known_ids:
            new_items = new_items.select(~self._mark_contained(new_items.items, known_ids))
        content_hash = None
        if imported_text is not None:
            content_hash = compute_keyed_hash(access.digests.hash_text(imported_text), access.keys[0].key)
        ((document_id,),) = self._connection.execute(
            """insert into documents (name, content_hash, is_typed, day, occurrence_count, shingle_count)
            values (?, ?, ?, ?, ?, ?) on conflict (name) do update set content_hash = coalesce(?2, content_hash),
            is_typed = is_typed or ?3, day = ?4, occurrence_count = occurrence_count + ?5,
            shingle_count = shingle_count + ?6 returning id""",
            (
                name,
                content_hash,
                not content_hash,
                days,
                len(new_items.items),
                int(self.batch.is_shingle[new_items.items].sum()),
            ),
        ).fetchall()
        self._pending_documents.append(
            _PendingDocument(document_id, register_save(access, document_id, days), compute_day_weight(days), new_items)
        )
        self._document_counts[new_items.items] += 1
        self._last_document_ids[new_items.items] = document_id
        return new_items.items

    def flush(self) -> None:
        if not any(len(pending.items.items) for pending in self._pending_documents):
            return
        batch, pending_documents = self.batch, self._pending_documents
        lengths = [len(pending.items.items) for pending in pending_documents]
        items, form_ids, votes = map(
            np.concatenate, zip(*(pending.items for pending in pending_documents), strict=True)
        )
        save_ids = np.array([pending.save_id for pending in pending_documents], np.int32).repeat(lengths)
        batch.hasher.store_salts()
        OccurrenceTable(self._connection).add_occurrences(Occurrences(batch.hashes[items], save_ids, votes))

        capital_form_ids = np.zeros(batch.size, np.int64)
        capital_form_ids[items[votes > 0]] = form_ids[votes > 0]
        weights = np.repeat([pending.weight for pending in pending_documents], lengths)
        # A document with hashes under an unavailable key may be in the counts already.
        is_new = np.repeat(
            [pending.document_id not in self._unreadable_document_ids for pending in pending_documents], lengths
        )
        added = sum_occurrences(items[is_new], weights[is_new], votes[is_new], batch.size)
        stored = batch.stored
        total = sum_occurrences(
            np.concatenate([stored.items, items]),
            np.concatenate([stored.weights, weights]),
            np.concatenate([stored.occurrences.capital_votes, votes]),
            batch.size,
        )
        self._update_counts(added, total, capital_form_ids)

    def _update_counts(self, added: ItemSums, total: ItemSums, form_ids: Integers) -> None:
        batch, table = self.batch, self._access.ngram_counts
        stored_counts = np.bincount(batch.stored.items, minlength=batch.size)
        had_row = stored_counts >= batch.min_document_counts
        # Hashes under an unavailable key cannot be found, so then any item may have a row.
        updated = np.flatnonzero((added.document_counts > 0) & (had_row | bool(self._unreadable_document_ids)))
        if table.add_sums(batch, updated, added, form_ids) != len(updated):
            had_row[:] = False
        needs_row = (total.document_counts >= batch.min_document_counts) & (total.document_counts > stored_counts)
        inserted = np.flatnonzero(needs_row & ~had_row)
        table.insert_rows(batch, inserted, total, form_ids)
        if self._connection.execute("select 1 from forgotten_words where is_suppressed").fetchone():
            words = [word for context, word in zip(*batch.decode_rows(inserted), strict=True) if not context]
            statement = "update forgotten_words set is_suppressed = false where digest in ({})"
            query_in_batches(self._connection, statement, map(self._access.digests.compute_word_digest, words))

    def _get_shingles(self, index: int) -> Integers:
        items = self.batch.documents[index].items
        return items[self.batch.is_shingle[items]]

    def _mark_contained(self, items: Integers, document_ids: list[int]) -> NDArray[np.bool_]:
        """Return a mask of the `items` that occur in any of `document_ids`."""
        stored = self.batch.stored
        added = [pending.items.items for pending in self._pending_documents if pending.document_id in document_ids]
        return np.isin(items, np.concatenate([stored.items[np.isin(stored.document_ids, document_ids)], *added]))


def register_save(access: StoreAccess, document_id: int, day: int) -> int:
    """Return the id of the `saves` row for `document_id`, `day` and the preferred key, inserting it if necessary."""
    row = document_id, access.keys[0].id, day
    query = "select id from saves where document_id = ? and key_id = ? and day = ?"
    rows = access.connection.execute(query, row).fetchall()
    ((save_id,),) = rows or access.connection.execute("insert into saves values (null, ?, ?, ?) returning id", row)
    return int(save_id)
