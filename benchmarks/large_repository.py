"""The server's resource use in a git repository of 100,000 non-prose files, and its delay in indexing a new note."""

import statistics
import subprocess
import time
from pathlib import Path

import psutil

from editor_session import Buffer, Session

_FILE_COUNT = 100_000
_DIRECTORY_COUNTS = (1000, 10_000)
_NOTE_WORDS = ("Brackenridge", "Quorblex", "Zindlewick", "Vorpalune", "Mirabellow")
_OPEN_COUNT = 5
# All in seconds.
_TIMEOUT, _QUERY_INTERVAL, _SETTLE_TIME, _IDLE_TIME = 30, 0.05, 4, 10


def measure_repositories(parent: Path) -> dict[str, dict[str, float]]:
    results: dict[str, dict[str, float]] = {}
    for directory_count in _DIRECTORY_COUNTS:
        root = create_repository(parent / str(directory_count), directory_count)
        for name, value in measure_server(root).items():
            results.setdefault(name, {})[f"{directory_count:,} directories"] = value
    return results


def create_repository(root: Path, directory_count: int) -> Path:
    """All files are tracked, and one directory is ignored, so the server has to read the index."""
    for index in range(directory_count):
        directory = root / f"package{index % 100}" / f"module{index}"
        directory.mkdir(parents=True)
        for file_index in range(_FILE_COUNT // directory_count):
            (directory / f"source{file_index}.c").touch()
    (root / "build").mkdir()
    (root / ".gitignore").write_text("build/\n*.o\n")
    (root / "README.md").write_text("We met Thessalorn there.\n")
    for arguments in (["init", "--quiet"], ["add", "."]):
        subprocess.run(["git", *arguments], cwd=root, check=True)
    return root


def measure_server(root: Path) -> dict[str, float]:
    with Session({"learn": False}, root=root) as session:
        process = psutil.Process(session.process.pid)
        session.get_labels("I look forward ")
        buffer = session.open_buffer(root / "today.md")
        results = {"First read, s": _wait_for_word(buffer, "Thessalorn")}
        results["Slowest request while watches start, ms"] = 1000 * _measure_slowest_request(buffer)
        delays = []
        for index, word in enumerate(_NOTE_WORDS):
            path = root / f"package{index}" / ("notes" if index % 2 else f"module{index}") / "note.md"
            path.parent.mkdir(exist_ok=True)
            path.write_text(f"We met {word} there.\n")
            delays.append(_wait_for_word(buffer, word))
        results |= {"New note, median, s": statistics.median(delays), "New note, maximum, s": max(delays)}
        start = _get_cpu_time(process)
        for index in range(_OPEN_COUNT):
            session.open_buffer(root / f"opened{index}.md", "Some text ").get_items()
            time.sleep(1)
        results["CPU per open, s"] = (_get_cpu_time(process) - start) / _OPEN_COUNT
        start = _get_cpu_time(process)
        time.sleep(_IDLE_TIME)
        results["Idle CPU, %"] = 100 * (_get_cpu_time(process) - start) / _IDLE_TIME
        results["Peak memory, MB"] = session.get_memory_megabytes("VmHWM")
    return results


def _wait_for_word(buffer: Buffer, word: str) -> float:
    """Return the seconds until `word` is offered, or infinity after the timeout."""
    start = time.perf_counter()
    buffer.insert_text(f"\n\nI called {word[:4]}")
    while word not in buffer.get_labels():
        if time.perf_counter() - start > _TIMEOUT:
            return float("inf")
        time.sleep(_QUERY_INTERVAL)
    return time.perf_counter() - start


def _measure_slowest_request(buffer: Buffer) -> float:
    durations = []
    for _ in range(round(_SETTLE_TIME / _QUERY_INTERVAL)):
        time.sleep(_QUERY_INTERVAL)
        start = time.perf_counter()
        buffer.get_items()
        durations.append(time.perf_counter() - start)
    return max(durations)


def _get_cpu_time(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])
