"""Read-only views of the personal store: the learned entries and the usage statistics."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from foreword.errors import ForewordError
from foreword.learning.passages import LearnedPassage, join_passages
from foreword.store.personal import LOCK_TIMEOUT_SECONDS
from foreword.store.personal_reader import PassageLink, PersonalReader
from foreword.text.passages import MIN_MATCH_COUNT
from foreword.text.tokens import fold_case, normalize_text

_NO_LIMIT = -1


class LearnedEntry(NamedTuple):
    text: str
    kind: Literal["word", "passage"]
    document_count: float  # decayed by age

    def to_json(self) -> dict[str, object]:
        return {"text": self.text, "kind": self.kind, "count": self.document_count}


class UsageStats(NamedTuple):
    today: int
    week: int  # since Monday
    total: int
    path: str
    bytes: int


def list_learned_entries(store: Path, prefix: str = "") -> list[LearnedEntry]:
    """Return the words that start with `prefix` and the passages that contain one, most frequent first."""
    words, links = _read_words_and_links(store)
    entries = [LearnedEntry(form, "word", round(count, 1)) for form, count in words]
    for text, _, document_count in join_passages(links):
        if document_count >= MIN_MATCH_COUNT and len(text.split()) > 1:
            entries.append(LearnedEntry(text, "passage", round(document_count, 1)))
    entries = [entry for entry in entries if _normalize_spacing(prefix) in _normalize_spacing(entry.text)]
    return sorted(entries, key=lambda entry: (-entry.document_count, fold_case(entry.text)))


def read_passages(store: Path) -> list[LearnedPassage]:
    return join_passages(_read_words_and_links(store)[1])


def read_stats(store: Path) -> UsageStats:
    with _open_reader(store) as reader:
        counts_by_day, today, size = reader.read_keys_saved(), date.today(), 0
    for suffix in ("", "-wal"):
        with suppress(OSError):
            size += Path(f"{store}{suffix}").stat().st_size
    week = sum(counts_by_day.get(today - timedelta(days), 0) for days in range(today.weekday() + 1))
    return UsageStats(counts_by_day.get(today, 0), week, sum(counts_by_day.values()), str(store), size)


def _read_words_and_links(store: Path) -> tuple[list[tuple[str, float]], list[PassageLink]]:
    with _open_reader(store) as reader:
        return reader.read_changed_words().words, reader.read_links(_NO_LIMIT)


@contextmanager
def _open_reader(store: Path) -> Iterator[PersonalReader]:
    with closing(PersonalReader(store, _raise_error, LOCK_TIMEOUT_SECONDS)) as reader:
        reader.poll_version()
        yield reader


def _normalize_spacing(text: str) -> str:
    return " " + " ".join(fold_case(normalize_text(text)).split())


def _raise_error(error: ForewordError) -> None:
    raise error
