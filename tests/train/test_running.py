"""Processes, clusters, interruptions and limits."""

import multiprocessing
import os
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

import psutil
import pytest

from foreword.errors import ForewordError
from foreword.train import executor
from foreword.train.corpus import read_corpus
from foreword.train.options import MEGABYTE, CorpusOptions, ModelOptions, Resources, TrainingOptions
from foreword.train.training import train_on_posts
from trained_models import SMALL_LIMITS, generate_text, load_model, run_cli_error, train_model

TEXT = generate_text(400)
TRAIN = [sys.executable, "-m", "foreword.cli", "train"]
needs_dask = pytest.mark.skipif(not find_spec("distributed"), reason="needs the cluster extra")
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")


@pytest.fixture
def many_jobs(monkeypatch):
    limits = replace(SMALL_LIMITS, shard_bytes=1000, slice_rows=150)
    monkeypatch.setattr(executor, "allocate_memory", lambda resources: (resources.workers or 1, limits))


def train_store_bytes(path, progress=lambda *_: None, **resources):
    options = TrainingOptions(model=ModelOptions(order=5, prune=(0, 0, 1)), resources=Resources(**resources))
    train_on_posts(TEXT.splitlines(keepends=True), path, options, progress)
    return path.read_bytes()


def test_worker_processes_give_the_same_store(tmp_path, many_jobs):
    assert train_store_bytes(tmp_path / "two.db", workers=2) == train_store_bytes(tmp_path / "one.db", workers=1)


# A new process, because earlier tests may have left threads running in this one.
TRAIN_AND_COUNT_FORKS = """
import os, sys, threading
from pathlib import Path
from foreword.train import executor
from foreword.train.options import ModelOptions, TrainingOptions
from foreword.train.training import train_on_posts

def read_posts():  # runs after the executor is opened, and before its first job
    for _ in range(int(sys.argv[2])):
        threading.Thread(target=threading.Event().wait, daemon=True).start()
    yield from sys.stdin

forks = []
os.register_at_fork(before=lambda: forks.append(None))
executor.allocate_memory = lambda resources: (2, executor.SizeLimits(1000, 150, 1 << 20))
train_on_posts(read_posts(), Path(sys.argv[1]), TrainingOptions(model=ModelOptions(order=5, prune=(0, 0, 1))))
print(len(forks))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other platforms never fork")
@pytest.mark.parametrize(("thread_count", "expected_fork_count"), [(0, 2), (1, 0)])
def test_workers_are_forked_only_from_single_threaded_process(tmp_path, many_jobs, thread_count, expected_fork_count):
    command = [sys.executable, "-c", TRAIN_AND_COUNT_FORKS, tmp_path / "two.db", str(thread_count)]
    assert int(subprocess.check_output(command, input=TEXT, text=True, timeout=300)) == expected_fork_count
    assert (tmp_path / "two.db").read_bytes() == train_store_bytes(tmp_path / "one.db", workers=1)


def test_killed_local_worker_reports_error(tmp_path, many_jobs):
    def kill_worker(stage, done, total):
        if (stage, done) == ("Counting", 0):
            multiprocessing.active_children()[0].kill()

    with pytest.raises(ForewordError, match="worker process was killed"):
        train_store_bytes(tmp_path / "model.db", kill_worker, workers=2)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def cluster(tmp_path_factory, wait_until):
    distributed = pytest.importorskip("distributed")
    dask_directory = tmp_path_factory.mktemp("dask")
    with distributed.LocalCluster(
        0, host="127.0.0.1", dashboard_address=None, local_directory=dask_directory
    ) as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, "--host=127.0.0.1"]
        options = ["--nthreads=1", "--no-nanny", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        workers = [subprocess.Popen([*command, *options, f"--local-directory={dask_directory}"]) for _ in range(2)]
        try:
            wait_until(lambda: len(scheduler.scheduler.workers) == 2)
            yield scheduler.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_cluster_gives_same_store_after_worker_is_killed(tmp_path, many_jobs, cluster):
    address, workers = cluster

    def kill_worker(stage, done, total):
        if (stage, done) == ("Counting", 1):
            workers[0].kill()

    assert train_store_bytes(tmp_path / "cluster.db", kill_worker, cluster=address) == train_store_bytes(
        tmp_path / "local.db"
    )
    assert [worker.poll() is None for worker in workers] == [False, True]
    assert {path.name for path in tmp_path.iterdir()} == {"cluster.db", "local.db"}


@posix_only
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM"])
def test_interrupted_run_leaves_no_files_or_processes(tmp_path, signal_name, wait_until):
    command = [*TRAIN, "-", "-o", tmp_path / "model.db", "--workers", "2", "--memory", "512M"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell's background job ignores SIGINT, and the child would inherit that.
    restore_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, start_new_session=True, preexec_fn=restore_sigint, **pipes) as process:
        process.stdin.write(TEXT.encode() * 900)
        process.stdin.flush()
        wait_until(lambda: len(list(tmp_path.glob("*/*.tokens"))) >= 2)
        children = psutil.Process(process.pid).children()
        os.killpg(process.pid, getattr(signal, signal_name))
        assert process.wait(60) == 1
        assert process.stderr.read().splitlines()[-1] == b"Aborted!"
    assert not list(tmp_path.iterdir())
    assert children
    wait_until(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children))


@posix_only
@pytest.mark.parametrize(
    ("limit", "message"), [(5_000, "Cannot write working files"), (100_000, "Cannot write model.db")]
)
def test_full_disk_keeps_existing_model(tmp_path, limit, message):
    import resource

    old = train_model(tmp_path, TEXT)
    result = subprocess.run(
        [*TRAIN, "corpus.txt", "-o", "model.db", "--order", "2"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.stderr.startswith(f"Error: {message}")
    assert load_model(tmp_path / "model.db") == old
    assert {path.name for path in tmp_path.iterdir()} == {"corpus.txt", "model.db"}


def test_worker_count_is_limited_only_by_memory():
    assert executor.allocate_memory(Resources(workers=16))[0] == 16
    assert executor.allocate_memory(Resources(workers=16, memory=256 * MEGABYTE))[0] == 1


def test_vocabulary_over_memory_limit_is_rejected(tmp_path):
    with pytest.raises(ForewordError, match="over 20 distinct words"):
        read_corpus([TEXT], CorpusOptions(), executor.Executor(tmp_path, replace(SMALL_LIMITS, vocabulary_words=20)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--order 6", "from 1 to 5"),
        ("--prune 1,0", "must not decrease"),
        ("--prune some", "not a list of counts"),
        ("--memory 10M", "at least 256M"),
        ("--memory lots", "not a size"),
        ("--sample 10", "at most 1"),
        ("--best-followers 0", "At least one"),
        ("--tokenized --layout wrapped", "one sentence per line"),
        ("--min-count 9999", "under the minimum count"),
        pytest.param("--cluster nonsense://x", "No Dask scheduler answers", marks=needs_dask),
        ("missing.txt", "Cannot read missing.txt"),
        ("-o corpus.txt", "also an input"),
        ("-o nowhere/model.db", "does not exist"),
        ("-o .", "it is a directory"),
    ],
)
def test_invalid_option_reports_error(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.txt").write_text(TEXT)
    assert message in run_cli_error("train", "corpus.txt", "-o", "model.db", *options.split())
    assert [path.read_text() for path in tmp_path.iterdir()] == [TEXT]
