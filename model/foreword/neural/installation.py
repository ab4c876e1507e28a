"""Locates the prepared model, and checks that it and its libraries are installed."""

import sys
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from foreword.errors import ForewordError

# Increment this whenever the graph changes, so that an older graph is never run.
_FORMAT_VERSION = 1
_LIBRARIES = ("filelock", "huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")


def get_model_directory() -> Path:
    return platformdirs.user_cache_path("foreword", appauthor=False, opinion=False) / f"neural-{_FORMAT_VERSION}"


def find_missing_libraries() -> list[str]:
    return [name for name in _LIBRARIES if not find_spec(name)]


def require_libraries() -> None:
    if missing := find_missing_libraries():
        raise ForewordError(
            f"The neural model needs Foreword's `neural` extra: {sys.executable} has no {', '.join(missing)}. "
            "Run `foreword download --install`, which installs it and fetches the model."
        )


def require_model() -> Path:
    """Return the directory of the prepared model. Raises ForewordError if it or a library is missing."""
    require_libraries()
    if not (directory := get_model_directory()).is_dir():
        raise ForewordError(f"The neural model is not in {directory}. Run `foreword download` to fetch it.")
    return directory
