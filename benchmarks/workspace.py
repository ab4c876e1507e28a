"""The server's latency, CPU time and memory in a workspace of 5,000 notes and 2 million words."""

import statistics
import time
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path

import psutil

from editor_session import Buffer, Session

_NOTE_COUNT, _WORDS_PER_NOTE, _DIRECTORY_COUNT = 5000, 400, 50
_KEY_COUNT = 3000
# The interval of a very fast typist.
_KEY_INTERVAL_SECONDS = 0.05
_PACED_KEY_COUNT = 100
# Indexing counts as finished once the server's CPU use stays below this percentage for one second.
_IDLE_PERCENT = 5


def write_notes(posts: Iterable[str], directory: Path) -> None:
    source = cycle(posts)
    for index in range(_NOTE_COUNT):
        paragraphs, word_count = [f"# Note {index}"], 0
        while word_count < _WORDS_PER_NOTE:
            paragraphs.append(" ".join(next(source).split()[: _WORDS_PER_NOTE - word_count]))
            word_count += len(paragraphs[-1].split())
        path = directory / str(index % _DIRECTORY_COUNT) / f"note {index}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(paragraphs), "utf-8")


def measure_large_workspace(typed_text: str, posts: Iterable[str], directory: Path) -> dict[str, dict[str, float]]:
    write_notes(posts, directory)
    off, on = (_measure_server(typed_text, directory, workspace) for workspace in (False, True))
    return {name: {"off": off[name], "on": on[name], "ratio": on[name] / off[name]} for name in off}


def _measure_server(typed_text: str, directory: Path, workspace: bool) -> dict[str, float]:
    settings, results = {"learn": False, "workspace": workspace}, {}
    with Session(settings, root=directory) as session:
        buffer = _open_and_request(session, directory)
        time.sleep(0.3)
        results["Key while reading, back to back, ms"] = _measure_mean_latency(buffer, typed_text[:_KEY_COUNT], 0)
        results["Key while reading, 50 ms apart, ms"] = _measure_mean_latency(
            buffer, typed_text[-_PACED_KEY_COUNT:], _KEY_INTERVAL_SECONDS
        )
    start_time = time.perf_counter()
    with Session(settings, root=directory) as session:
        buffer = _open_and_request(session, directory)
        results["First suggestion, s"] = time.perf_counter() - start_time
        process = psutil.Process(session.process.pid)
        while process.cpu_percent(1) > _IDLE_PERCENT:
            pass
        results["CPU until idle, s"] = sum(process.cpu_times()[:2])
        results["Key afterwards, ms"] = _measure_mean_latency(buffer, typed_text[:_KEY_COUNT], 0)
        results["Peak memory, MB"] = session.get_memory_megabytes("VmHWM")
    return results


def _open_and_request(session: Session, directory: Path) -> Buffer:
    buffer = session.open_buffer(directory / "new.md", "I look forward ")
    buffer.get_items()
    return buffer


def _measure_mean_latency(buffer: Buffer, keys: str, interval_seconds: float) -> float:
    durations = []
    for key in keys:
        if interval_seconds:
            time.sleep(interval_seconds)
        start_time = time.perf_counter()
        buffer.insert_text(key).get_ghost_text()
        durations.append(time.perf_counter() - start_time)
    return 1000 * statistics.mean(durations)
