"""The leading bytes that identify each kind of file that Foreword writes."""

import re
from enum import Enum

APPLICATION_ID = int.from_bytes(b"FWNG")
HEAD_BYTES = 1024
_HTML_PREFIX = rb'<!doctype html>.*<link rel="icon" href="data:,">\s*<title>'


class OutputKind(Enum):
    """The description and the signature of each kind of file that Foreword writes."""

    STORE = "a model store", rb"SQLite format 3\0.{52}" + APPLICATION_ID.to_bytes(4)
    ARPA = "an ARPA file", rb"(?:#[^\n]*\n)*\s*\\data\\\s+ngram 1"
    CSV = "an exported CSV file", rb"\xef\xbb\xbforder,context,word,score,context_backoff,count\r\n"
    REPORT = "a corpus report", _HTML_PREFIX + rb"Corpus report"
    REPORT_JSON = "a corpus report's JSON", rb'\{"version": "[^"]+", "language": "\w+", "sample": '
    SWEEP = "a sweep's page", _HTML_PREFIX + rb"Model sweep"

    def __init__(self, description: str, signature: bytes) -> None:
        self.description = description
        self.signature = re.compile(signature, re.DOTALL)


def detect_output_kind(head: bytes) -> OutputKind | None:
    """Return the kind of output whose signature matches `head`, or None."""
    return next((kind for kind in OutputKind if kind.signature.match(head, 0, HEAD_BYTES)), None)
