"""Keystroke latency, per interface and per document size."""

import random
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import presage

from editor_session import Session
from foreword import Predictor
from foreword.learning.extraction import NgramExtractor
from foreword.store.personal import get_default_store_path
from foreword.store.personal_file import open_writer
from foreword.text.markup import PLAIN

type Results = dict[str, dict[str, float]]
type KeyHandler = Callable[[str], object]

_BARE_SERVER = (
    "from pygls.lsp.server import LanguageServer; server = LanguageServer('bare', '1');"
    "server.feature('textDocument/completion')(lambda _: {'isIncomplete': False, 'items': []}); server.start_io()"
)
_LEARNING_DISABLED = {"learn": False}
# Corresponds to about 250,000 words.
_PERSONAL_OCCURRENCE_COUNT = 500_000


def measure_interfaces(posts: Sequence[str], home: Path, neural: bool) -> Results:
    """Type each of `posts` into a new document, with a request after every key, through each interface."""

    def create_draft_handler(predictor: Predictor) -> KeyHandler:
        draft = predictor.open()
        return lambda key: (draft.edit(draft.end, draft.end, key), draft.suggest(draft.end))

    def create_presage_handler(peer: presage.Presage) -> KeyHandler:
        peer.start_document()
        return peer.press_key

    results = {}
    if presage.is_installed():
        peer = presage.Presage(home)
        results["Presage, in process"] = _measure_latency((post, create_presage_handler(peer)) for post in posts)
    with Predictor(learn=False) as predictor:
        results["Python draft"] = _measure_latency((post, create_draft_handler(predictor)) for post in posts)
    for name, request_method in {"LSP list": "get_items", "LSP ghost text": "get_ghost_text"}.items():
        for suffix, settings in {"": {}, ", neural": {"neural": True}}.items() if neural else [("", {})]:
            with Session(_LEARNING_DISABLED | settings) as session:
                results[name + suffix] = _measure_latency(
                    (post, _create_lsp_handler(session.open_buffer(), request_method)) for post in posts
                )
    return results


def measure_large_inputs(posts: Sequence[str], filler_posts: Sequence[str]) -> Results:
    """Measure LSP list latency for the same keys at several positions of large documents, and with a full store."""
    typed_text = " ".join(posts)[:3000]
    blocks = (
        f"## Part {n}\n\n{post}\n\n- a point\n\n```\ncode {n}\n```\n\n" for n, post in enumerate(cycle(filler_posts))
    )
    large_document = _join_until_length(blocks, 10_000_000)
    last_line = large_document.count("\n")
    middle_line = large_document.count("\n", 0, large_document.index("\n## ", len(large_document) // 2))
    line = _join_until_length((f"{post} " for post in cycle(filler_posts)), 1_000_000)
    cases = {
        "Short file": ("", 0),
        "10 MB, start": (f"\n\n{large_document}", 0),
        "10 MB, middle": (large_document, middle_line),
        "10 MB, end": (large_document, last_line),
        "1 MB line": (line, None),
    }
    results = {
        name: _measure_in_document(text, line, typed_text, _LEARNING_DISABLED) for name, (text, line) in cases.items()
    }
    _fill_personal_store(filler_posts)
    return results | {"Full personal store": _measure_in_document("", 0, typed_text, {})}


def measure_two_languages(posts: Sequence[str], other_posts: Sequence[str]) -> Results:
    """Measure LSP list latency in an English document, and in one whose paragraphs alternate between two languages."""
    alternating_posts = [post for pair in zip(posts, other_posts, strict=False) for post in pair]
    with Predictor(learn=False) as predictor:
        predictor.suggest(" ".join(other_posts[:5]))  # builds the language's store, which is not timed
    results = {}
    for name, paragraphs in {"English": posts, "Two languages": alternating_posts}.items():
        with Session(_LEARNING_DISABLED) as session:
            latency = _measure_latency(
                [("\n\n".join(paragraphs), _create_lsp_handler(session.open_buffer(), "get_items"))]
            )
            results[name] = latency | {"peak MB": session.get_memory_megabytes("VmHWM")}
    return results


def measure_startup() -> Results:
    """Measure the time from process start to the first list, as the minimum of seven runs."""

    def measure_once(**options: object) -> tuple[float, float]:
        start_time = time.perf_counter()
        with Session(**options) as session:
            session.get_labels("I look forward ")
            return time.perf_counter() - start_time, session.get_memory_megabytes("VmHWM")

    runs = [(measure_once(), measure_once(command=[sys.executable, "-c", _BARE_SERVER])) for _ in range(7)]
    best = dict(zip(["Foreword", "Bare pygls"], map(min, zip(*runs, strict=True)), strict=True))
    return {name: {"seconds": seconds, "MB": memory} for name, (seconds, memory) in best.items()}


def measure_memory_growth(posts: Sequence[str], key_count: int = 200_000, document_count: int = 1000) -> Results:
    """Measure the server's memory after each quarter of `key_count` keys, and of `document_count` documents."""
    results: Results = {f"{key_count:,} keys in one document": {}, f"{document_count:,} documents": {}}
    text = iter(_join_until_length((f"{post}\n\n" for post in cycle(posts)), key_count))
    with Session() as typing_session, Session() as browsing_session:
        buffer, paragraphs = typing_session.open_buffer("/notes/long.md"), cycle(posts)
        for quarter in range(1, 5):
            for key in islice(text, key_count // 4):
                buffer.insert_text(key).get_ghost_text()
            for _ in range(document_count // 4):
                browsing_session.get_labels("\n\n".join(islice(paragraphs, 10)) + " ")
            for row, session in zip(results.values(), (typing_session, browsing_session), strict=True):
                row[f"MB at {quarter}/4"] = session.get_memory_megabytes()
    return results


def _create_lsp_handler(buffer: object, request_method: str) -> KeyHandler:
    return lambda key: getattr(buffer.insert_text(key), request_method)()


def _measure_latency(documents: Iterable[tuple[str, KeyHandler]]) -> dict[str, float]:
    milliseconds = []
    for text, handle_key in documents:
        for key in text:
            start_time = time.perf_counter()
            handle_key(key)
            milliseconds.append(1000 * (time.perf_counter() - start_time))
    return {"p50 ms": statistics.median(milliseconds), "p99 ms": statistics.quantiles(milliseconds, n=100)[-1]}


def _measure_in_document(text: str, line: int | None, typed_text: str, settings: dict[str, bool]) -> dict[str, float]:
    with Session(settings) as session:
        session.get_labels("Warm ")
        start_time = time.perf_counter()
        buffer = session.open_buffer("/notes/large.md", text)
        if line is not None:
            buffer.line, buffer.column = line, 0
        buffer.get_items()
        first_response_ms = 1000 * (time.perf_counter() - start_time)
        latency = _measure_latency([(typed_text, _create_lsp_handler(buffer, "get_items"))])
        return latency | {"open to first ms": first_response_ms, "MB": session.get_memory_megabytes()}


def _join_until_length(parts: Iterator[str], length: int) -> str:
    selected_parts = []
    while length > 0:
        selected_parts.append(next(parts))
        length -= len(selected_parts[-1])
    return "".join(selected_parts)


def _fill_personal_store(posts: Sequence[str]) -> None:
    rng, occurrence_count = random.Random(0), 0
    with open_writer(get_default_store_path()) as writer, writer.write_transaction():
        while occurrence_count < _PERSONAL_OCCURRENCE_COUNT:
            text = "\n\n".join(rng.choices(posts, k=20))
            forms = NgramExtractor(text, PLAIN).extract_all().to_forms()
            occurrence_count += len(writer.record_ngrams(str(occurrence_count), forms))
