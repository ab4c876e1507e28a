"""Records from JSON and tables, and detection of the field that contains the text."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from foreword.errors import ForewordError
from foreword.io.read_log import NoTextError, ReadLog
from foreword.text.blocks import normalize_line_endings

# The name and value of each string field. The items of a list share one name.
type Record = list[tuple[str, str]]

SAMPLE_RECORD_COUNT = 200
MAX_RECORD_LENGTH = 16_000_000
COMMON_TEXT_FIELDS = ("text", "content", "body", "sentence", "message", "comment", "review", "post", "tweet")
# Names, locations, labels and dates have fewer words.
_MIN_PROSE_WORDS = 4
# A body field exceeds this share of the words next to a title; an answer next to a question rarely does.
_DOMINANT_SHARE = 0.9
_MAX_LISTED_FIELDS = 8
_WORD = re.compile(r"(?<!\S)\W{0,3}[^\W\d_]")
# Brackets and commas are skipped, so JSON Lines and an array of records parse identically.
_RECORD_SEPARATORS = re.compile(r"[\s,\[\]]*")
_JSON = json.JSONDecoder(strict=False)


def normalize_field_name(name: str) -> str:
    return name.strip().casefold()


def is_prose(text: str) -> bool:
    return len(_WORD.findall(text)) >= _MIN_PROSE_WORDS


def extract_field_texts(name: str, records: Iterator[Record], fields: Collection[str], log: ReadLog) -> Iterator[str]:
    """Yield the values of `fields`, or of the detected text field if `fields` is empty."""
    requested = set(map(normalize_field_name, fields))
    sample = list(islice(records, SAMPLE_RECORD_COUNT))
    if sample and not requested:
        requested = {field := _detect_text_field(name, sample)}
        log.detections.update([f"by the field {field}"] if field else [])
    missing = set(requested)
    for record in chain(sample, records):
        for field, value in record:
            if field in requested:
                missing.discard(field)
                yield normalize_line_endings(value)
    if sample and missing:
        available = dict.fromkeys(field for record in sample for field, _ in record)
        reason = f"without the field {', '.join(sorted(missing))}"
        advice = f"Its fields with text are {', '.join(islice(available, _MAX_LISTED_FIELDS))}."
        raise (
            NoTextError(name, reason, advice)
            if missing == requested
            else ForewordError(f"{name} is {reason}. {advice}")
        )


def _detect_text_field(name: str, sample: Sequence[Record]) -> str:
    word_counts: Counter[str] = Counter()
    value_counts: Counter[str] = Counter()
    for field, value in chain.from_iterable(sample):
        if count := len(_WORD.findall(value)):
            word_counts[field] += count
            value_counts[field] += 1
    prose_word_counts = Counter(
        {field: total for field, total in word_counts.items() if total >= _MIN_PROSE_WORDS * value_counts[field]}
    )
    ranked = [field for field, _ in prose_word_counts.most_common(_MAX_LISTED_FIELDS)]
    if ranked and prose_word_counts[ranked[0]] >= _DOMINANT_SHARE * sum(
        word_counts[field] for field in {*prose_word_counts, "text"}
    ):
        return ranked[0]
    if "text" in word_counts:
        return "text"
    if ranked:
        raise ForewordError(f"{name} has text in the fields {', '.join(ranked)}. Select one or more with --field.")
    for field in COMMON_TEXT_FIELDS if len(word_counts) > 1 else word_counts:
        if field in word_counts:
            return field
    raise NoTextError(name, "without a field of sentences", "Select a field with --field.")


def read_json(name: str, chunks: Iterable[str]) -> Iterator[Record]:
    """Yield the records of JSON Lines or of a JSON array, with any indentation."""
    text, consumed_line_count = "", 0
    for chunk in chain(chunks, [None]):
        text += chunk or ""
        start = 0
        while (start := _skip_separators(text, start)) < len(text):
            try:
                value, start = _JSON.raw_decode(text, start)
                record = list(_flatten_fields(value, ""))
            except (ValueError, RecursionError) as error:
                # A record truncated by the chunk boundary fails on the last line: wait for the next chunk.
                if chunk is not None and text.find("\n", getattr(error, "pos", start)) < 0:
                    break
                line_number = consumed_line_count + text.count("\n", 0, start) + 1
                raise ForewordError(f"{name}, line {line_number:,}: this record is not valid JSON.") from error
            yield record
        consumed_line_count += text.count("\n", 0, start)
        text = text[start:]
        if len(text) > MAX_RECORD_LENGTH:
            raise ForewordError(f"{name} has a record of over {MAX_RECORD_LENGTH:,} characters. Save it as JSON Lines.")


def _skip_separators(text: str, start: int) -> int:
    separators = _RECORD_SEPARATORS.match(text, start)
    return separators.end() if separators else start


def _flatten_fields(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, list):
        for item in value:
            yield from _flatten_fields(item, name)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten_fields(
                item, f"{name}.{normalize_field_name(key)}" if name else normalize_field_name(key)
            )
