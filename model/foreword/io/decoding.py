"""Text decoding for every file that Foreword reads. chardet detects the encoding unless the user specifies it."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, pairwise

from foreword.errors import ForewordError

# chardet analyzes only this many bytes, so the sample starts just before the first non-ASCII byte.
_SAMPLE_BYTES = 1 << 14
_SAMPLE_ALIGNMENT = 1 << 10
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
# Candidates in addition to chardet's MODERN_WEB set. With all legacy encodings as candidates, chardet misdetects a
# short Windows-1252 file as MacLatin2 or ISO-8859-4.
_LEGACY_ENCODINGS = ("mac-roman", "mac-cyrillic", "iso8859-2", "iso8859-5", "cp437", "cp850", "cp852", "cp866")
# NUL padding, the DOS end-of-file marker, and the byte order marks of concatenated files.
_STRAY_CHARACTERS = ("\0", "\x1a", "\ufeff")


class NotTextError(ForewordError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not text. If it is, pass --encoding.")


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode a whole file and convert its line endings to LF. `name` is used in error messages."""
    return "".join(Decoder(name, encoding).decode([data]))


def detect_encoding(data: bytes, name: str) -> str:
    # Importing chardet is slow, and the language server must start without it.
    import chardet

    first_non_ascii = None if data.isascii() else _NOT_ASCII.search(data)
    start = first_non_ascii.start() // _SAMPLE_ALIGNMENT * _SAMPLE_ALIGNMENT if first_non_ascii else 0
    sample = data[start:].rstrip(b"\x1a")
    result = chardet.detect(
        sample, max_bytes=_SAMPLE_BYTES, prefer_superset=True, include_encodings=_list_candidate_encodings()
    )
    if result["encoding"] is None:
        raise NotTextError(name)
    return result["encoding"]


@cache
def _list_candidate_encodings() -> tuple[str, ...]:
    from chardet import EncodingEra
    from chardet.registry import get_candidates

    return *(info.name for info in get_candidates(EncodingEra.MODERN_WEB)), *_LEGACY_ENCODINGS


class Decoder:
    """Decodes one file incrementally, so that memory use does not depend on the file size."""

    def __init__(self, name: str, encoding: str | None = None, keep_stray: bool = False) -> None:
        self.name = name
        self._stray_characters = () if keep_stray else _STRAY_CHARACTERS
        self.encoding = encoding  # stays None while the file is all ASCII
        self._byte_count = self._line_count = 0

    def decode(self, chunks: Iterable[bytes]) -> Iterator[str]:
        """Yield text with LF line endings. Input and output chunks may end at any offset."""
        newline_decoder = io.IncrementalNewlineDecoder(None, translate=True)
        decoder = None
        for chunk, next_chunk in pairwise(chain(chunks, [b""])):
            encoding = self.encoding or detect_encoding(chunk + next_chunk, self.name)
            if decoder is None or self.encoding is None:
                decoder = codecs.getincrementaldecoder(encoding)()
            try:
                text = decoder.decode(chunk, final=not next_chunk)
            except UnicodeError as error:
                raise self._create_decode_error(error, encoding, self._byte_count + len(chunk)) from error
            if not (chunk.isascii() and len(text) == len(chunk)):
                self.encoding = encoding
            for character in self._stray_characters:
                text = text.replace(character, "")
            text = newline_decoder.decode(text, final=not next_chunk)
            self._byte_count += len(chunk)
            self._line_count += text.count("\n")
            yield text

    def _create_decode_error(self, error: UnicodeError, encoding: str, end_offset: int) -> ForewordError:
        location = self.name
        if isinstance(error, UnicodeDecodeError):
            line_number = self._line_count + error.object[: error.start].count(b"\n") + 1
            location += f", line {line_number:,}, byte {end_offset - len(error.object) + error.start + 1:,},"
        return ForewordError(f"{location} is not valid {encoding}. Fix the file, or pass --encoding.")
