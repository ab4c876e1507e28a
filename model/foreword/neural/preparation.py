"""Downloads a published model and converts it for onnxruntime."""

import io
import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from huggingface_hub import constants as hub_constants
from huggingface_hub import hf_hub_download
from huggingface_hub.utils import logging as hub_logging
from tqdm import tqdm

from foreword.errors import ForewordError
from foreword.neural.graph import write_graph
from foreword.neural.language_model import LanguageModel
from foreword.neural.manifest import (
    CHECKPOINT,
    PREPARED_FILES,
    PUBLISHED_FILES,
    SIZES,
    TOKENIZER,
    Manifest,
    PublishedModel,
    compute_checksum,
)

_SECONDS_PER_DAY = 86_400
_MEGABYTE = 1_000_000


def prepare_model(target: Path, source: Path | str, on_progress: Callable[[str, int, int | None], None]) -> None:
    """Create the model directory `target` atomically. `source` is a directory of published files, or a size name."""
    if isinstance(source, Path) and (missing := [name for name in PUBLISHED_FILES if not (source / name).is_file()]):
        raise ForewordError(f"{source} has no {', '.join(missing)}. It must hold those files of a SmolLM2 model.")
    try:
        with _create_staging_directory(target) as staging_directory:
            if isinstance(source, str):
                source = _download_model(
                    SIZES[source], staging_directory / "published", partial(on_progress, "Downloading")
                )
            size, origin = _identify_checkpoint(source)
            prepared_directory = staging_directory / "prepared"
            prepared_directory.mkdir()
            _convert_checkpoint(source, prepared_directory, partial(on_progress, "Preparing"))
            checksums = {name: compute_checksum(prepared_directory / name) for name in PREPARED_FILES}
            Manifest(size, origin, checksums, SIZES[size].tuning).write(prepared_directory)
            if target.exists():
                target.rename(staging_directory / "old")
            prepared_directory.rename(target)
    except OSError as error:
        raise ForewordError(f"Cannot prepare the neural model in {target}: {error}.") from error


@contextmanager
def _create_staging_directory(target: Path) -> Iterator[Path]:
    """Yield an empty, locked directory. Its name is fixed, so that the next run removes what a killed run left."""
    staging_directory = target.with_suffix(".partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(target.with_suffix(".lock")).acquire(blocking=False)
    except Timeout:
        raise ForewordError("Another `foreword download` is running. Wait for it to finish.") from None
    with lock:
        shutil.rmtree(staging_directory, ignore_errors=True)
        staging_directory.mkdir()
        try:
            yield staging_directory
        finally:
            shutil.rmtree(staging_directory, ignore_errors=True)


def _download_model(model: PublishedModel, directory: Path, on_megabytes: Callable[[int, int], None]) -> Path:
    """Download into `directory`, not the Hugging Face cache, where the files would remain after conversion."""
    max_byte_count = 0

    class ProgressReporter(tqdm):  # type: ignore[type-arg]
        """The Hugging Face client reports progress only to a tqdm bar. This one forwards it and prints nothing."""

        def __init__(self, **options: Any) -> None:
            super().__init__(initial=options.get("initial", 0), file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            # Each file has its own bar, a Xet download has two, and a retry may rewind one.
            nonlocal max_byte_count
            self.n += n or 0
            max_byte_count = min(max(max_byte_count, int(self.n)), model.checkpoint_bytes)
            on_megabytes(max_byte_count // _MEGABYTE, model.checkpoint_bytes // _MEGABYTE)

    hub_logging.set_verbosity(logging.ERROR)
    # Some mirrors tell their users to set this to decades, which overflows the client's connection timeout.
    hub_constants.HF_HUB_ETAG_TIMEOUT = min(hub_constants.HF_HUB_ETAG_TIMEOUT, _SECONDS_PER_DAY)
    try:
        for name in PUBLISHED_FILES:
            # The models are public. Without token=False, the client sends any token that the user has stored.
            hf_hub_download(
                model.repository,
                name,
                revision=model.revision,
                local_dir=directory,
                token=False,
                tqdm_class=ProgressReporter,
            )
    except Exception as error:  # the client propagates the exceptions of its HTTP transport
        raise ForewordError(
            f"Cannot download {model.repository} from Hugging Face: {error}\n"
            f"Try again, or pass a directory that contains its {', '.join(PUBLISHED_FILES)}."
        ) from error
    return directory


def _identify_checkpoint(source: Path) -> tuple[str, str]:
    """Return the size name and the origin of a checkpoint. An unpublished checkpoint gets the nearest size."""
    checkpoint_bytes = (source / CHECKPOINT).stat().st_size
    size = min(SIZES, key=lambda size: abs(SIZES[size].checkpoint_bytes - checkpoint_bytes))
    model = SIZES[size]
    if checkpoint_bytes != model.checkpoint_bytes:
        return size, str(source.resolve())
    if compute_checksum(source / CHECKPOINT) != model.checkpoint_sha256:
        raise ForewordError(f"{source / CHECKPOINT} does not match the checksum of {model.repository}. Fetch it again.")
    return size, f"{model.repository}@{model.revision}"


def _convert_checkpoint(source: Path, target: Path, on_layer: Callable[[int, int], None]) -> None:
    try:
        write_graph(source, target, on_layer)
        shutil.copyfile(source / TOKENIZER, target / TOKENIZER)
        LanguageModel(target)
    except OSError:
        raise
    except Exception as error:
        raise ForewordError(f"{source} does not hold a usable SmolLM2 model: {error}") from error
