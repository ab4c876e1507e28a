"""Execution of training jobs on a Dask cluster."""

import logging
import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from foreword.errors import ForewordError

_TIMEOUT_SECONDS = 15


@contextmanager
def connect_cluster(address: str, directory: Path) -> Iterator[tuple[Executor, int]]:
    """Yield an executor and its thread count. Dask reassigns the jobs of a worker that dies."""
    try:
        import distributed  # the optional `cluster` extra
    except ImportError as error:
        raise ForewordError("--cluster needs Dask. Install Foreword again with its `cluster` extra.") from error
    # The Dask client logs a traceback for each reconnection attempt.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        distributed.comm.resolve_address(address)
        client = distributed.Client(address, timeout=_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ForewordError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_TIMEOUT_SECONDS)
        except TimeoutError as error:
            raise ForewordError(f"The scheduler at {address} has no workers. Start some with `dask worker`.") from error
        _check_workers(client, directory)
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except distributed.KilledWorker as error:
            raise ForewordError("A job killed every worker that ran it. Give the workers more memory.") from error
        except (distributed.CancelledError, distributed.comm.CommClosedError) as error:
            raise ForewordError(f"The scheduler at {address} disconnected, or cancelled a job.") from error


def _check_workers(client: Any, directory: Path) -> None:
    for worker, worker_version in client.run(version, "foreword", on_error="return").items():
        if worker_version != version("foreword"):
            installed = (
                "no Foreword" if isinstance(worker_version, PackageNotFoundError) else f"Foreword {worker_version}"
            )
            raise ForewordError(f"The worker {worker} has {installed}. Install Foreword {version('foreword')} there.")
    for worker, can_write in client.run(os.access, str(directory), os.W_OK).items():
        if not can_write:
            raise ForewordError(
                f"The worker {worker} cannot write to {directory.parent}. "
                "Pass a --work-folder that all workers share under the same path, and run them as the same user."
            )
