"""The worker process that runs the model. It reads pickled messages from standard input, and exits when that closes.

It receives the model directory, the vocabulary in batches, None, and then `ModelRequest`s. It sends None once the model
has loaded, then a (request id, answer) pair for each request, or a ForewordError as its final message.
"""

import math
import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, BinaryIO

from foreword import blas
from foreword.errors import ForewordError
from foreword.neural.manifest import Manifest, create_model_error
from foreword.neural.messages import ModelRequest, SeparatorQuery, VocabularyWord

if TYPE_CHECKING:
    from foreword.neural.context_window import ContextWindow

# A request that arrives during an inference step must wait for it, so the backlog is read only after this idle time.
_IDLE_SECONDS = 0.15


def main() -> None:
    # Ctrl+C at a terminal is meant for the parent.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Redirect standard output, so that text printed by a library cannot corrupt the message stream.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    blas.default_to_one_thread()
    request_queue: SimpleQueue[Any] = SimpleQueue()
    # On Windows, a native library can hang in its import while another thread waits on standard input.
    directory = pickle.load(sys.stdin.buffer)
    words = [word for batch in iter(lambda: pickle.load(sys.stdin.buffer), None) for word in batch]
    try:
        # The `neural` extra is imported only here, so that an ImportError is reported to the parent.
        import foreword.neural.search  # noqa: F401

        threading.Thread(target=_read_requests, args=[request_queue], daemon=True).start()
        _serve_requests(directory, words, request_queue, output)
    except ForewordError as error:
        _send_message(output, error)
    except ImportError as error:
        _send_message(output, ForewordError(f"The neural model's libraries do not load ({error}). Install them again."))
    except Exception as error:  # the libraries have no common base class, and their messages may quote user text
        _send_message(output, create_model_error(directory, f"does not run ({type(error).__name__})"))
    os._exit(1)


def _serve_requests(
    directory: Path, words: list[VocabularyWord], request_queue: SimpleQueue[ModelRequest], output: BinaryIO
) -> None:
    """Answer only the latest request. Earlier ones are dropped, even if they are in progress."""
    from foreword.neural.language_model import LanguageModel, SupersededError
    from foreword.neural.search import WordSearch, predict_separators
    from foreword.neural.spellings import SpellingIndex

    Manifest.read(directory).verify_checksums(directory)
    model = LanguageModel(directory)
    model.should_continue = request_queue.empty
    spelling_index = SpellingIndex(model.tokenizer, words)
    words.clear()
    _send_message(output, None)
    while True:
        request_id, query, lookahead_deadline = _wait_for_request(request_queue, model.window)
        if not request_queue.empty():
            continue
        model.is_urgent = lookahead_deadline < math.inf
        with suppress(SupersededError):
            if isinstance(query, SeparatorQuery):
                _send_message(output, (request_id, predict_separators(model, query.prompt)))
                continue
            search = WordSearch(model, spelling_index, query)
            while not search.is_finished and (time.monotonic() < lookahead_deadline or search.is_next_cached):
                search.look_ahead()
            _send_message(output, (request_id, search.get_prediction()))
            # Cache the remaining lookaheads for the next keystroke in this word.
            while not search.is_finished:
                search.look_ahead()


def _wait_for_request(request_queue: SimpleQueue[ModelRequest], window: ContextWindow) -> ModelRequest:
    """Return the next request. While idle, read the part of the full context that the short one omitted."""
    with suppress(Empty):
        return request_queue.get(timeout=_IDLE_SECONDS if window.has_backlog else None)
    while window.has_backlog and request_queue.empty():
        window.read_backlog()
    return request_queue.get()


def _read_requests(request_queue: SimpleQueue[Any]) -> None:
    try:
        while True:
            request_queue.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _send_message(output: BinaryIO, message: object) -> None:
    pickle.dump(message, output)
    output.flush()


if __name__ == "__main__":
    main()
