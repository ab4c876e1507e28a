"""Runs the prepared model on onnxruntime, with key-value caches of the processed tokens."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from foreword.neural.manifest import GRAPH
from foreword.text.sequences import get_common_prefix_length

type Floats = NDArray[np.float32]

MAX_CONTEXT_TOKENS = 1024
CACHE_OUTPUT_SUFFIX = ".extended"  # appended to a cache's input name to form its output name
# Cancellation takes effect within this many tokens.
_TOKENS_PER_STEP = 16
_INITIAL_SECONDS_PER_TOKEN = 0.006
_SPEED_SMOOTHING = 0.2
_THREAD_COUNT = 2
_FATAL_LOG_LEVEL = 4


class KeyValueCache:
    """The attention keys and values of `tokens`."""

    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self.tokens: list[int] = []
        self.binding = session.io_binding()
        self.binding.bind_output("probabilities")
        self._arrays = {
            graph_input.name: onnxruntime.OrtValue.ortvalue_from_numpy(np.zeros(graph_input.shape, np.float32))
            for graph_input in session.get_inputs()
            if len(graph_input.shape) == 4
        }
        for name, array in self._arrays.items():
            self.binding.bind_ortvalue_input(name, array)
            self.binding.bind_ortvalue_output(name + CACHE_OUTPUT_SUFFIX, array)

    def count_unread(self, tokens: Sequence[int]) -> int:
        """Return how many of `tokens` follow the prefix that they share with the cache."""
        return len(tokens) - get_common_prefix_length(self.tokens, tokens)


class Transformer:
    def __init__(self, directory: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A second thread nearly halves the time for a long context. Spinning would use CPU between keystrokes.
        options.intra_op_num_threads = _THREAD_COUNT
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = _FATAL_LOG_LEVEL
        # The graph is fused already, so optimizing it would only slow the start.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(directory / GRAPH, options, ["CPUExecutionProvider"])
        self.seconds_per_token = _INITIAL_SECONDS_PER_TOKEN  # a moving average over full steps

    def create_cache(self) -> KeyValueCache:
        return KeyValueCache(self._session)

    def predict_next(
        self, cache: KeyValueCache, tokens: Sequence[int], should_continue: Callable[[], bool] = lambda: True
    ) -> Floats | None:
        """Return the next token's distribution, or None if `should_continue()` returns False before it is ready."""
        while should_continue():
            probabilities = self.read_step(cache, tokens)
            if len(cache.tokens) == len(tokens):
                return probabilities
        return None

    def read_step(self, cache: KeyValueCache, tokens: Sequence[int]) -> Floats:
        """Roll `cache` back to where it differs from `tokens`, read one step, and return the last probabilities."""
        del cache.tokens[len(tokens) - max(cache.count_unread(tokens), 1) :]
        step = tokens[len(cache.tokens) :][:_TOKENS_PER_STEP]
        inputs = {
            "tokens": np.array([step], np.int64),
            "length": np.array([len(cache.tokens) + len(step)], np.int32),
            "wanted": np.array([len(step) - 1], np.int64),
        }
        for name, array in inputs.items():
            cache.binding.bind_cpu_input(name, array)
        start_time = time.monotonic()
        self._session.run_with_iobinding(cache.binding)
        if len(step) == _TOKENS_PER_STEP:
            error = (time.monotonic() - start_time) / len(step) - self.seconds_per_token
            self.seconds_per_token += _SPEED_SMOOTHING * error
        cache.tokens += step
        return np.array(cache.binding.get_outputs()[0].numpy()[0, 0])
