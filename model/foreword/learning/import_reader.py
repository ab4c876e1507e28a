"""Reading the files that `foreword learn` imports."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

from foreword.errors import ForewordError
from foreword.io.documents import FORMATS, InputDocument, read_documents
from foreword.io.input_files import split_compression
from foreword.io.options import Layout, ReadOptions
from foreword.io.read_log import ReadLog
from foreword.privacy.content import is_encrypted
from foreword.privacy.paths import check_private_file
from foreword.text.markup import PLAIN, Markup, detect_file_markup

# In characters. A larger file is a training corpus.
MAX_FILE_LENGTH = 4_000_000


@dataclass
class ImportReader:
    """Records each skipped file in `skipped`, with the reason, and each read error in `errors`."""

    exclude: Collection[str]
    fields: tuple[str, ...]
    encoding: str | None
    log: ReadLog | None
    skipped: dict[Path, str]
    errors: list[str]

    def read_files(self, paths: Iterable[Path]) -> Iterator[tuple[Path, str, Markup]]:
        """Yield the path, text and markup of each file and archive member that the privacy policy allows."""
        for path in paths:
            try:
                yield from self._read_file(path)
            except ForewordError as error:
                self.errors.append(str(error))

    def _read_file(self, path: Path) -> Iterator[tuple[Path, str, Markup]]:
        has_records = FORMATS.get(split_compression(path)[0].suffix.lower()) in ("json", "table")
        if self._skip_if_private(path, has_records):
            return
        options = ReadOptions(layout=Layout.WRAPPED, fields=self.fields, encoding=self.encoding)
        for name, documents in groupby(read_documents([path], options, self.log), lambda document: document.name):
            file = Path(name)
            if file != path and self._skip_if_private(file):
                continue
            text = _join_documents(name, documents)
            if is_encrypted(text):
                self.skipped[file] = "it holds a key or encrypted text"
            else:
                yield file, text, detect_file_markup(split_compression(file)[0].name) or PLAIN

    def _skip_if_private(self, path: Path, contains_prose: bool = False) -> bool:
        for spelling in dict.fromkeys([path, Path(split_compression(path)[0])]):
            if reason := check_private_file(spelling, self.exclude, contains_prose):
                self.skipped[path] = reason
                return True
        return False


def _join_documents(name: str, documents: Iterable[InputDocument]) -> str:
    """Concatenate the records of a file, so that they count as one document."""
    text = ""
    separated = (chain(["\n\n"] if index else [], document.chunks) for index, document in enumerate(documents))
    for piece in chain.from_iterable(separated):
        text += piece
        if len(text) > MAX_FILE_LENGTH:
            raise ForewordError(
                f"{name} is over the limit of {MAX_FILE_LENGTH:,} characters for a note. Use `foreword train`."
            )
    return text
