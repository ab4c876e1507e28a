"""Extraction of documents from input files of each supported format."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from foreword.errors import ForewordError
from foreword.io.decoding import Decoder, NotTextError, detect_encoding
from foreword.io.input_files import ARCHIVE_SUFFIXES, CHUNK_BYTES, DiscoveredFile, InputFile, open_files
from foreword.io.options import Layout, ReadOptions
from foreword.io.read_log import NoTextError, ReadLog
from foreword.io.records import extract_field_texts, read_json
from foreword.io.rich_text import extract_docx_text, extract_html_text
from foreword.io.signatures import detect_output_kind
from foreword.io.tables import read_table
from foreword.text.markup import MARKDOWN, PLAIN, Markup, detect_file_markup

MAX_LINE_LENGTH = 4_000_000

FORMATS = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "json"),
    **dict.fromkeys([".csv", ".tsv"], "table"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    ".docx": "docx",
}
# Standard input has no suffix, and exported data often has the suffix .txt.
_FORMAT_SIGNATURES = {
    "json": re.compile(r'[\s\[]*\{\s*"[^"\n]*"\s*:'),
    "html": re.compile(r"(?i)\s*<(?:!doctype )?html\b"),
}
# These formats would decode as text, and their tags would be counted as words.
_UNSUPPORTED_SUFFIXES = (".xml", ".rtf", ".ipynb")
_ANSI_COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in saved terminal output
_CONVERSION_ADVICE = "Convert it to text, HTML, .docx, JSONL or CSV."


class InputDocument(NamedTuple):
    name: str  # the file name
    chunks: Iterable[str]  # whole lines with LF endings; consume them before requesting the next document
    markup: Markup | None  # None if the text has one post per line


def read_documents(
    paths: Iterable[Path | DiscoveredFile], options: ReadOptions, log: ReadLog | None = None
) -> Iterator[InputDocument]:
    """Yield the documents in `paths`. A file with no text is an error if explicit, and is skipped if discovered."""
    log = log or ReadLog()
    for file in open_files(paths, log):
        try:
            _check_suffix(file)
            documents = _parse_documents(file, options, log)
            first_documents = list(islice(documents, 1))
        except NoTextError as error:
            if file.is_explicit:
                raise
            log.record_skip(file.name, error.reason)
        else:
            log.files.append(file.path)
            yield from chain(first_documents, documents)


def _check_suffix(file: InputFile) -> None:
    is_supported = not file.suffix or file.suffix in FORMATS or detect_file_markup(f"file{file.suffix}")
    if file.suffix in ARCHIVE_SUFFIXES:
        raise NoTextError(file.name, "an archive inside an archive")
    if file.suffix in _UNSUPPORTED_SUFFIXES or not (is_supported or file.is_explicit):
        raise NoTextError(file.name, "an unsupported file type", _CONVERSION_ADVICE)
    if file.suffix == ".json" and not file.is_explicit:
        raise NoTextError(file.name, "JSON, which usually holds settings and is read only if passed explicitly")


def _parse_documents(file: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[InputDocument]:
    if FORMATS.get(file.suffix) == "docx":
        yield InputDocument(file.name, [extract_docx_text(file)], PLAIN)
        return
    first_chunk, text = _decode_file(file, options.encoding, log)
    markup = detect_file_markup(f"file{file.suffix}") or PLAIN
    file_format = FORMATS.get(file.suffix) or (_detect_format(first_chunk, file, options) if markup is PLAIN else None)
    if file_format == "html":
        yield InputDocument(file.name, [extract_html_text(file.name, text)], PLAIN)
        return
    document_markup = _choose_markup(markup, options)
    if file_format is None:
        yield InputDocument(
            file.name, (_ANSI_COLOR_CODE.sub("", chunk) for chunk in align_to_lines(file.name, text)), document_markup
        )
        return
    if file_format == "json":
        records = read_json(file.name, text)
    else:
        records = read_table(file.name, align_to_lines(file.name, text), options.fields)
    texts = extract_field_texts(file.name, records, options.fields, log)
    yield from (
        InputDocument(file.name, [text], document_markup)
        for text in (texts if document_markup else _batch_texts(texts))
    )


def _decode_file(file: InputFile, encoding: str | None, log: ReadLog) -> tuple[str, Iterator[str]]:
    """Return the first chunk of decoded text, and an iterator over all chunks, including the first."""
    byte_chunks = file.read_chunks()
    head = next(byte_chunks, b"")
    if (kind := detect_output_kind(head)) and not file.is_explicit:
        raise NoTextError(file.name, kind.description)
    decoder = Decoder(file.name, encoding)
    chunks = decoder.decode(chain([head], byte_chunks))
    try:
        if encoding and not file.is_explicit:
            detect_encoding(head, file.name)  # rejects binary files, which `encoding` might decode
        first_chunk = next(chunks)
    except NotTextError as error:
        raise NoTextError(file.name, "not text", "If it is, pass --encoding.") from error

    def iter_chunks() -> Iterator[str]:
        yield from chain([first_chunk], chunks)
        if decoder.encoding and not encoding and not decoder.encoding.lower().startswith("utf"):
            log.detections[f"as {decoder.encoding}"] += 1

    return first_chunk, iter_chunks()


def _detect_format(first_chunk: str, file: InputFile, options: ReadOptions) -> str | None:
    detected = next(
        (file_format for file_format, signature in _FORMAT_SIGNATURES.items() if signature.match(first_chunk)), None
    )
    may_be_table = (file.is_explicit and not file.suffix) or "\t" in first_chunk.partition("\n")[0]
    return detected or ("table" if options.fields and may_be_table else None)


def _choose_markup(markup: Markup, options: ReadOptions) -> Markup | None:
    if options.layout:
        return {Layout.WRAPPED: PLAIN, Layout.MARKDOWN: MARKDOWN}.get(options.layout)
    return None if options.tokenized or markup is PLAIN else markup


def _batch_texts(texts: Iterable[str]) -> Iterator[str]:
    """Join `texts` into chunks of about CHUNK_BYTES, which the later stages process faster."""
    batch, length = [], 0
    for text in texts:
        batch.append(text)
        length += len(text) + 1
        if length > CHUNK_BYTES:
            yield "\n".join(batch)
            batch, length = [], 0
    yield "\n".join(batch)


def align_to_lines(name: str, chunks: Iterable[str]) -> Iterator[str]:
    """Re-split `chunks` at line boundaries. The last line may have no line ending."""
    partial_line = ""
    for chunk in chunks:
        lines, newline, partial_line = (partial_line + chunk).rpartition("\n")
        if len(partial_line) > MAX_LINE_LENGTH:
            raise ForewordError(
                f"{name} has a line of over {MAX_LINE_LENGTH:,} characters. Split it into shorter lines."
            )
        if newline:
            yield lines + newline
    if partial_line:
        yield partial_line
