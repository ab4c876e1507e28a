"""CSV and TSV parsing. `csv.Sniffer` is not used, because it mistakes commas and apostrophes in prose for syntax."""

import csv
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, tee
from typing import TYPE_CHECKING, Literal, NamedTuple

from foreword.errors import ForewordError
from foreword.io.records import (
    COMMON_TEXT_FIELDS,
    MAX_RECORD_LENGTH,
    SAMPLE_RECORD_COUNT,
    Record,
    is_prose,
    normalize_field_name,
)

if TYPE_CHECKING:
    from _csv import Reader

type Row = list[str]

_SINGLE_COLUMN = "\x1a"  # a delimiter that never occurs in decoded text
# Titles and notes may precede the header.
_MAX_HEADER_ROWS = 10
# Below this share, the delimiters are treated as punctuation in a single column.
_MIN_MATCHING_ROW_SHARE = 0.5
# The share of posts that may consist entirely of a quotation.
_MAX_QUOTATION_SHARE = 0.1


class _Dialect(NamedTuple):
    delimiter: str
    is_quoted: bool = True

    def parse_rows(self, lines: Iterable[str]) -> Reader:
        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=True, strict=True)


# The first delimiter wins a tie, so the comma, which is common in prose, comes last.
_DELIMITERS = "\t;|,"
# With these delimiters, programs often write no quotes, so a cell's leading quotation mark is part of the text.
_MAYBE_UNQUOTED = ("\t", _SINGLE_COLUMN)
_DIALECTS = [
    *map(_Dialect, _DELIMITERS + _SINGLE_COLUMN),
    *(_Dialect(delimiter, is_quoted=False) for delimiter in _MAYBE_UNQUOTED),
]


def read_table(name: str, chunks: Iterable[str], fields: Collection[str]) -> Iterator[Record]:
    """Yield a record per row. A column without a header, or selected by number in `fields`, is named by its number.

    Column numbers start at 1.
    """
    csv.field_size_limit(MAX_RECORD_LENGTH)
    lines = (line.rstrip(" ") + "\n" for chunk in chunks for line in chunk.removesuffix("\n").split("\n"))
    remaining_lines, *copies = tee(lines, len(_DIALECTS) + 1)
    samples = {dialect: _sample_rows(dialect, copies.pop()) for dialect in _DIALECTS}
    known_names = {*COMMON_TEXT_FIELDS, *(normalize_field_name(field) for field in fields if not field.isdigit())}
    dialect, width = _choose_dialect(samples, known_names)
    header = _find_header(samples[dialect], width, known_names)
    names = [normalize_field_name(cell) for cell in header] + [""] * (width - len(header))
    names = [
        str(column_number) if str(column_number) in fields or not label else label
        for column_number, label in enumerate(names, 1)
    ]

    rows = dialect.parse_rows(remaining_lines)
    is_body = not header
    line_number = 1
    try:
        for row in rows:
            if row == header:  # concatenated files repeat the header
                is_body = True
            elif is_body and _matches_width(row, len(names)):
                yield list(zip(names, row, strict=False))
            elif is_body:
                raise csv.Error(f"{len(names)} cells expected, and {len(row)} found")
            line_number = rows.line_num + 1
    except csv.Error as error:
        raise ForewordError(f"{name}, line {line_number:,}: {error}. Check the quotes around its text.") from error


def _sample_rows(dialect: _Dialect, lines: Iterable[str]) -> list[Row]:
    """Return the first non-blank rows. A parse error ends the sample with an empty row."""
    rows: list[Row] = []
    try:
        rows.extend(islice(filter(any, dialect.parse_rows(lines)), SAMPLE_RECORD_COUNT))
    except csv.Error:
        rows.append([])
    return rows


def _choose_dialect(samples: dict[_Dialect, list[Row]], known_names: set[str]) -> tuple[_Dialect, int]:
    """Return the dialect that gives the most consistent row width, and that width."""
    *tables, single_column = (
        _Dialect(delimiter, _is_quoted(delimiter, samples)) for delimiter in _DELIMITERS + _SINGLE_COLUMN
    )
    fits = {dialect: _measure_fit(samples[dialect], known_names) for dialect in tables}
    table = max(fits, key=lambda dialect: (fits[dialect].has_known_name, fits[dialect].share))
    has_single_column_header = any(_has_known_name(row, known_names) for row in samples[single_column][:1])
    if fits[table].has_known_name or (fits[table].share >= _MIN_MATCHING_ROW_SHARE and not has_single_column_header):
        return table, fits[table].width
    return single_column, 1


def _is_quoted(delimiter: str, samples: dict[_Dialect, list[Row]]) -> bool:
    """Whether the sample's quotes are CSV syntax: they enclose special characters, or are too many for quotations."""
    if delimiter not in _MAYBE_UNQUOTED:
        return True
    rows = samples[_Dialect(delimiter)]
    raw_cells = {cell for row in samples[_Dialect(delimiter, is_quoted=False)] for cell in row}
    quoted = [cell for row in rows for cell in row if cell not in raw_cells]
    needs_quotes = any(character in cell for cell in quoted for character in ('"', "\n", delimiter))
    return all(rows) and (needs_quotes or len(quoted) > _MAX_QUOTATION_SHARE * len(rows))


class _DialectFit(NamedTuple):
    width: int
    share: float  # the share of rows that have this width
    has_known_name: bool


def _measure_fit(sample: list[Row], known_names: set[str]) -> _DialectFit:
    widths = Counter(len(row) for row in sample if len(row) > 1)
    width, row_count = max(widths.items(), key=lambda pair: pair[1], default=(1, 0))
    has_known_name = any(
        len(row) == width > 1 and _has_known_name(row, known_names) for row in sample[:_MAX_HEADER_ROWS]
    )
    return _DialectFit(width, row_count / max(len(sample), 1), has_known_name)


def _has_known_name(row: Row, known_names: set[str]) -> bool:
    return not known_names.isdisjoint(map(normalize_field_name, row))


def _find_header(sample: list[Row], width: int, known_names: set[str]) -> Row:
    """Return the row with a known column name, else the first full row if it has only labels, else an empty row."""
    leading_rows = [row for row in sample[:_MAX_HEADER_ROWS] if len(row) > 1 or width == 1]
    # An exported table may have an empty first header cell, above the row numbers.
    used_columns = {column for row in sample for column, cell in enumerate(row[:width]) if cell} - (
        {0} if width > 2 else set()
    )
    first_full_row = next(
        (row for row in leading_rows if len(row) >= width and all(row[column] for column in used_columns)), []
    )
    candidates = leading_rows[: leading_rows.index(first_full_row) + 1] if first_full_row else leading_rows
    if named_rows := [row for row in candidates if _has_known_name(row, known_names)]:
        return named_rows[-1]
    # Without a header, the rows above the first full one are data too.
    is_data = any(is_prose(cell) or cell.strip().isdigit() for cell in first_full_row)
    return [] if is_data or any(is_prose(cell) for row in candidates for cell in row[1:]) else first_full_row


def _matches_width(row: Row, width: int) -> bool:
    """Whether `row` can be read as `width` cells without losing text. Short rows and extra separators are allowed."""
    if len(row) >= width:
        return not any(cell.strip() for cell in row[width:])
    return len(row) > 1 or not any(map(is_prose, row))
