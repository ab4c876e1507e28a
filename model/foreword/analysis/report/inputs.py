"""Groups the input paths into the sources that a report compares, and measures their sizes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from foreword.io.documents import read_documents
from foreword.io.input_files import CHUNK_BYTES, STANDARD_INPUT, DiscoveredFile, find_files, list_files
from foreword.io.read_log import ReadLog
from foreword.train.options import CorpusOptions
from foreword.train.reading import split_posts

MAX_SOURCE_COUNT = 8


@dataclass(frozen=True)
class ReportInput:
    name: str
    paths: Sequence[Path | DiscoveredFile]


def choose_inputs(paths: Sequence[Path], options: CorpusOptions, log: ReadLog) -> list[ReportInput]:
    """Return one source per path, or per entry of a single directory. More than `MAX_SOURCE_COUNT` are merged."""
    if len(paths) > MAX_SOURCE_COUNT:
        return [ReportInput(f"{len(paths):,} paths", paths)]
    if len(paths) == 1 and paths[0].is_dir():
        return _choose_directory_inputs(paths[0], options, log)
    return [ReportInput(name, [path]) for name, path in zip(_build_unique_names(paths), paths, strict=True)]


def _choose_directory_inputs(directory: Path, options: CorpusOptions, log: ReadLog) -> list[ReportInput]:
    files_by_entry: dict[str, list[DiscoveredFile]] = {}
    for file in find_files(directory, log):
        files_by_entry.setdefault(file.relative_to(directory).parts[0], []).append(DiscoveredFile(file))
    entries_with_text = (name for name, files in files_by_entry.items() if next(read_documents(files, options), None))
    names = list(islice(entries_with_text, MAX_SOURCE_COUNT + 1))
    if not 1 < len(names) <= MAX_SOURCE_COUNT:
        return [ReportInput(_build_unique_names([directory])[0], list(chain(*files_by_entry.values())))]
    sources = {name: files_by_entry.pop(name) for name in names}
    sources[names[0]] += chain(*files_by_entry.values())  # so that the log lists the files without text as skipped
    return [ReportInput(*source) for source in sources.items()]


def sum_file_sizes(paths: Iterable[Path | DiscoveredFile], log: ReadLog) -> int | None:
    """Return the total bytes of the files in `paths` that `log` records as read, or None if any is a pipe."""
    files = {file for file, _ in list_files(paths, ReadLog())}.intersection(log.files)
    are_regular_files = STANDARD_INPUT not in files and all(map(Path.is_file, files))
    return sum(file.stat().st_size for file in files) if are_regular_files else None


def _build_unique_names(paths: Sequence[Path]) -> list[str]:
    """Return the shortest distinguishing suffix of each path. Reports are shared, and parent names may be private."""
    parts = [("standard input",) if path == STANDARD_INPUT else path.absolute().parts for path in paths]
    for depth in range(1, max(map(len, parts)) + 1):
        names = ["/".join(path_parts[-depth:]) for path_parts in parts]
        if len(set(names)) == len(set(parts)):
            break
    return [f"{name} ({number})" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]


@dataclass
class TextSize:
    """The fields of `figures.Size` that are measured while the text is read."""

    text_bytes: int = 0
    lines: int = 0
    characters: int = 0
    longest_line: int = 0

    def merge(self, other: TextSize) -> None:
        self.text_bytes += other.text_bytes
        self.lines += other.lines
        self.characters += other.characters
        self.longest_line = max(self.longest_line, other.longest_line)


class Spool:
    """Measures the posts of one source and copies them to a file, so that they can be counted again separately."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.text_size = TextSize()

    def record_posts(self, chunks: Iterable[str]) -> Iterator[str]:
        with self._path.open("wb") as file:
            for chunk in chunks:
                posts = split_posts(chunk)
                lengths = list(map(len, posts))
                byte_count = file.write("\n".join([*posts, ""]).encode(errors="replace"))
                self.text_size.merge(TextSize(byte_count, len(posts), sum(lengths), max(lengths, default=0)))
                yield chunk

    def replay_posts(self) -> Iterator[str]:
        with self._path.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                yield (chunk + file.readline()).decode()
        self._path.unlink()
