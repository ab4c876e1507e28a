"""Importing existing files into the personal store."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from foreword.index.near_duplicates import find_stored_duplicates
from foreword.io.read_log import ReadLog
from foreword.learning.extraction import NgramExtractor
from foreword.learning.import_reader import ImportReader
from foreword.learning.token_stream import RunEncoder
from foreword.store.digests import hash_document_path
from foreword.store.ngram_arrays import DocumentNgrams
from foreword.store.personal_file import open_writer
from foreword.store.personal_writer import PersonalWriter

# Larger transactions write each page less often, but take more memory and keep editors' saves waiting.
_MAX_NGRAMS_PER_TRANSACTION = 2_000_000
# The encoder is reused for the next batch until it has cached this many runs.
_MAX_CACHED_RUN_COUNT = 200_000
_STORE_FULL_REASON = "the personal store is full"


@dataclass
class ImportResult:
    taught: int = 0
    known: int = 0
    left_out: dict[Path, str] = field(default_factory=dict)  # with the reason for each
    faults: list[str] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.taught or self.known)

    @property
    def is_store_full(self) -> bool:
        return _STORE_FULL_REASON in self.left_out.values()

    @property
    def details(self) -> list[str]:
        return [*self.faults, *(f"Left out {path}: {reason}." for path, reason in self.left_out.items())]

    def __str__(self) -> str:
        overflow_count = Counter(self.left_out.values())[_STORE_FULL_REASON]
        counts = {
            "held nothing new": self.known,
            "left out as private or excluded": len(self.left_out) - overflow_count,
            f"left out because {_STORE_FULL_REASON}": overflow_count,
            "could not be read": len(self.faults),
        }
        clauses = [f"{count:,} {label}" for label, count in counts.items() if count]
        return "; ".join([f"Learned from {self.taught:,} file{'' if self.taught == 1 else 's'}", *clauses]) + "."


class _ExtractedFile(NamedTuple):
    path: Path
    text: str
    ngrams: DocumentNgrams


def import_files(
    store: Path,
    paths: Iterable[Path],
    exclude: Collection[str] = (),
    fields: tuple[str, ...] = (),
    encoding: str | None = None,
    log: ReadLog | None = None,
) -> ImportResult:
    """Import `paths` into `store`. No document is evicted, and an unreadable file does not stop the import."""
    result, batch, ngram_count, encoder = ImportResult(), [], 0, RunEncoder()
    reader = ImportReader(exclude, fields, encoding, log, result.left_out, result.faults)
    with open_writer(store) as writer:
        for path, text, markup in reader.read_files(paths):
            if writer.has_imported(text):
                result.known += 1
            else:
                batch.append(_ExtractedFile(path, text, NgramExtractor(text, markup, encoder).extract_all()))
                ngram_count += batch[-1].ngrams.size
            if ngram_count > _MAX_NGRAMS_PER_TRANSACTION:
                _record_files(writer, batch, result)
                batch, ngram_count = [], 0
                encoder = encoder if len(encoder) < _MAX_CACHED_RUN_COUNT else RunEncoder()
        _record_files(writer, batch, result)
    return result


def _record_files(writer: PersonalWriter, files: list[_ExtractedFile], result: ImportResult) -> None:
    if not files:
        return
    with writer.record_batch([file.ngrams for file in files]) as recorder:
        capacity = writer.free_capacity
        for index, (path, text, ngrams) in enumerate(files):
            if writer.has_imported(text):
                result.known += 1
            elif ngrams.size > capacity:
                result.left_out[path] = _STORE_FULL_REASON
            else:
                name, duplicates = hash_document_path(path), find_stored_duplicates(recorder, index)
                new_count = len(recorder.record_document(index, name, duplicates, text))
                capacity -= new_count
                result.taught += bool(new_count)
                result.known += not new_count
