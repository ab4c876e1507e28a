"""Finding the files that `foreword learn` reads."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from foreword.errors import ForewordError
from foreword.io.documents import FORMATS
from foreword.io.input_files import ARCHIVE_SUFFIXES, split_compression, translate_read_errors
from foreword.io.read_log import ReadLog
from foreword.io.walker import DirectoryWalker, SkipReason
from foreword.privacy.paths import check_private_file
from foreword.privacy.policy import DEPENDENCY, UNSUPPORTED, DirectoryPolicy, check_ignored_file
from foreword.text.markup import detect_file_markup


def find_importable_files(
    paths: Iterable[Path], exclude: Collection[str] = (), log: ReadLog | None = None
) -> tuple[list[Path], dict[Path, str]]:
    """Return the prose files at or under `paths`, and the paths that the privacy policy skips, with the reasons."""
    files: dict[Path, None] = {}
    skipped: dict[Path, str] = {}
    for path in paths:
        if path.is_dir():
            with translate_read_errors(str(path)):
                files |= dict.fromkeys(_walk_directory(path, exclude, skipped, log or ReadLog()))
        elif not path.is_file():
            raise ForewordError(f"{path} is not a file or a directory.")
        elif not _is_readable(path) and not check_private_file(path, ()):
            raise ForewordError(f"{path} is not named like prose, such as Markdown (.md) or plain text (.txt).")
        else:
            files[path] = None
    if not files and not skipped:
        raise ForewordError("There are no files of prose there, such as Markdown (.md) or plain text (.txt).")
    # A path that one argument's walk skipped is still included if another argument names it.
    included = {ancestor for file in files for ancestor in (file, *file.parents)} if skipped else set()
    return list(files), {path: reason for path, reason in skipped.items() if path not in included}


def _is_readable(path: Path) -> bool:
    unpacked, _ = split_compression(path)
    return unpacked.suffix.lower() in ("", *FORMATS, *ARCHIVE_SUFFIXES) or detect_file_markup(unpacked.name) is not None


def _is_importable(file_name: str) -> bool:
    """Exclude web pages, tables and archives, which in a notes directory are mostly copies or other people's text."""
    return detect_file_markup(file_name) is not None or file_name.lower().endswith(".docx")


def _walk_directory(root: Path, exclude: Collection[str], skipped: dict[Path, str], log: ReadLog) -> Iterator[Path]:
    def record_skip(path: str, reason: str) -> None:
        if reason == UNSUPPORTED:
            log.record_skip(Path(path), "a kind of file that is not learned from a directory")
        elif reason == SkipReason.CLOUD_PLACEHOLDER:
            skipped[Path(path)] = f"it is {reason}"
        elif reason in (SkipReason.SPECIAL_FILE, SkipReason.DIRECTORY_LINK):
            log.record_skip(Path(path), reason)
        elif reason not in (SkipReason.HIDDEN, DEPENDENCY):
            skipped[Path(path)] = reason

    policy = DirectoryPolicy.load(root, _is_importable, exclude, is_named=root.name not in ("", ".."))
    if isinstance(policy, str):
        skipped[root] = policy
        return
    for listing in DirectoryWalker(record_skip).walk_tree(str(root), policy):
        for entry in listing.files:
            if entry.is_symlink() and (reason := check_ignored_file(Path(entry).resolve())):
                record_skip(entry.path, reason)
            else:
                yield Path(entry)
