"""The client of the model's worker process, which isolates crashes and releases all model memory when it exits."""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Literal, cast

from foreword.deadline import MAX_WAIT_SECONDS, Deadline
from foreword.errors import ForewordError
from foreword.neural.manifest import Manifest, create_model_error
from foreword.neural.messages import (
    Answer,
    ModelRequest,
    Prompt,
    Query,
    SeparatorQuery,
    VocabularyWord,
    WordPrediction,
    WordQuery,
)

_POLL_SECONDS = 0.002
# Sending the vocabulary in one message would allocate memory that Python does not return to the operating system.
_WORDS_PER_MESSAGE = 500
_RUNNING_STATES = ("loading", "on")


class NeuralModel:
    """Starts the worker, which loads the model in the background. Query it from one thread at a time.

    `get_vocabulary` and `on_change` are called on other threads. `on_change` is called when `state` changes.
    """

    def __init__(
        self,
        directory: Path,
        get_vocabulary: Callable[[], Iterable[VocabularyWord]],
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        self.manifest = Manifest.read(directory)
        self.state: Literal["loading", "on", "failed", "off"] = "loading"
        self.error: ForewordError | None = None
        self._directory, self._on_change = directory, on_change
        self._condition = threading.Condition()
        self._request_id = 0
        self._last_deadline: Deadline | None = None
        self._last_response: tuple[int, Answer | None] = (0, None)
        self._request_queue: SimpleQueue[ModelRequest | None] = SimpleQueue()
        try:
            # -P keeps the working directory, which may be an untrusted project, off the import path.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "foreword.neural.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        except OSError as error:
            raise ForewordError(f"The neural model's process does not start: {error}.") from error
        threading.Thread(target=self._write_messages, args=[self._process.stdin, get_vocabulary], daemon=True).start()
        threading.Thread(target=self._read_messages, args=[self._process.stdout], daemon=True).start()

    def predict_word(self, query: WordQuery, deadline: Deadline | None = None) -> WordPrediction | None:
        """Return the prediction, or None if the model misses `deadline` or has failed.

        Without a deadline, this blocks until the model responds, and raises `error` if the model has failed.
        """
        return cast(WordPrediction | None, self._send_query(query, deadline))

    def predict_separators(self, prompt: Prompt, deadline: Deadline | None = None) -> dict[str, float] | None:
        """Return the probability of each separator after the last word of `prompt`. Blocks as `predict_word` does."""
        return cast(dict[str, float] | None, self._send_query(SeparatorQuery(prompt), deadline))

    def close(self) -> None:
        with self._condition:
            self.state = "off"
        self._process.kill()
        self._process.wait()

    @property
    def _has_answered_separators(self) -> bool:
        """Whether the last query was a `SeparatorQuery`, and has been answered."""
        request_id, answer = self._last_response
        return request_id == self._request_id and isinstance(answer, dict)

    def _send_query(self, query: Query, deadline: Deadline | None) -> Answer | None:
        lookahead_deadline = deadline.start_time + self.manifest.tuning.lookahead_seconds if deadline else math.inf
        # The forward pass that predicted a separator has already predicted the next word.
        is_cached = isinstance(query, WordQuery) and self._has_answered_separators
        is_late = time.monotonic() >= lookahead_deadline and not is_cached
        if deadline and deadline is self._last_deadline and (is_late or deadline.is_superseded()):
            # Later queries of the same request are optional, and would cancel the one in progress.
            return None
        self._last_deadline = deadline
        with self._condition:
            # Use the shorter timeout while the model is loading.
            timeout_deadline = (
                deadline.start_time + MAX_WAIT_SECONDS if deadline and self.state == "on" else lookahead_deadline
            )
            self._request_id += 1
            if self.state in _RUNNING_STATES:
                self._request_queue.put(ModelRequest(self._request_id, query, lookahead_deadline))
            while self._last_response[0] != self._request_id:
                if self.error and not deadline:
                    raise self.error
                if self.state not in _RUNNING_STATES or time.monotonic() >= timeout_deadline:
                    return None
                if deadline and deadline.is_superseded():
                    return None
                self._condition.wait(_POLL_SECONDS if deadline else None)
            return self._last_response[1]

    def _write_messages(self, pipe: IO[bytes], get_vocabulary: Callable[[], Iterable[VocabularyWord]]) -> None:
        """Runs on its own thread, so that a full pipe does not block a keystroke."""
        with suppress(OSError), pipe:
            words = iter(get_vocabulary())
            batches = iter(lambda: list(islice(words, _WORDS_PER_MESSAGE)), [])
            for message in chain([self._directory], batches, [None], iter(self._request_queue.get, None)):
                pickle.dump(message, pipe)
                pipe.flush()

    def _read_messages(self, pipe: IO[bytes]) -> None:
        error = None
        with suppress(OSError, EOFError, pickle.UnpicklingError), pipe:
            while not isinstance(message := pickle.load(pipe), ForewordError):
                if message is None:
                    self._set_state("on")
                    continue
                with self._condition:
                    self._last_response = message
                    self._condition.notify()
            error = message
        self._request_queue.put(None)
        exit_status = self._process.wait()
        self._set_state(
            "failed",
            error or create_model_error(self._directory, f"stopped with status {exit_status}, and may be damaged"),
        )

    def _set_state(self, state: Literal["on", "failed"], error: ForewordError | None = None) -> None:
        with self._condition:
            if self.state == "off":
                return
            self.state, self.error = state, error
            self._condition.notify()
        self._on_change()
