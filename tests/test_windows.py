"""Windows-specific behaviour. `.ci/windows` runs these tests under Wine."""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

from foreword.store.personal import get_default_store_path
from foreword.train.executor import allocate_memory
from foreword.train.options import Resources
from personal_store import StoreFile
from trained_models import run_cli_ok

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or Wine through .ci/windows")


def run_foreword(*arguments, **options):
    return subprocess.check_output([sys.executable, "-m", "foreword.cli", *arguments], **options).decode()


def test_piped_output_is_utf8_for_any_code_page():
    output = run_foreword("predict", "Привет, мир. Прив", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert output.split()[0] == "Привет"


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.md").write_text("We asked Quorblex about it.\n" * 5)
    (tmp_path / "two.md").write_text("They met Zindlewick there.\n" * 5)


@windows_only
def test_wildcards_are_expanded_in_paths(notes):
    run_foreword("train", "*.md", "-o", "model.db")
    words = run_cli_ok("export", "model.db", "-o", "-").lower()
    assert "quorblex" in words
    assert "zindlewick" in words


@windows_only
def test_variables_are_not_expanded_in_text():
    output = run_foreword("predict", "Ask %Quorblex% now. Quor", env=os.environ | {"QUORBLEX": "somebody"})
    assert "Quorblex" in output.split()


@windows_only
def test_wildcards_are_not_expanded_in_patterns(notes, tmp_path):
    (tmp_path / "deeper").mkdir()
    for name, text in {"a.md": "Vorpalune sang.", "b.md": "Ask Vorpalune why.", "c.txt": "Hello there."}.items():
        (tmp_path / "deeper" / name).write_text(text)
    run_foreword("learn", "deeper", "--exclude", "*.md")
    store = StoreFile(get_default_store_path())
    assert store.find_stored_words("hello vorpalune quorblex zindlewick") == {"hello"}


@windows_only
def test_worker_count_is_capped_at_process_pool_limit():
    workers, _ = allocate_memory(Resources(workers=128))
    with ProcessPoolExecutor(workers) as pool:
        assert pool.submit(abs, -1).result() == 1
    with pytest.raises(ValueError, match="max_workers"):
        ProcessPoolExecutor(workers + 1)
