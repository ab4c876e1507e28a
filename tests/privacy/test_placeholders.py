"""No directory walk reads a cloud placeholder, which would download it."""

import subprocess
import sys
from pathlib import Path

import pytest

from editor_session import Session
from git_repositories import write_files


@pytest.fixture
def download_log(tmp_path):
    (tmp_path / "downloads").touch()
    return tmp_path / "downloads"


@pytest.fixture(params=[("st_file_attributes", "0x400000"), ("st_flags", "0x40000000")], ids=["windows", "macos"])
def launcher(request, download_log):
    return [sys.executable, Path(__file__).with_name("with_placeholders.py"), *request.param, download_log]


@pytest.fixture
def notes(tmp_path):
    remote_files = dict.fromkeys(["remote-file.md", "remote-directory/a.md"], "We met Bracquorb there.\n")
    return write_files(tmp_path / "notes", remote_files | {"north.md": "We visit Brackenridge in May.\n"})


@pytest.mark.parametrize("arguments", [["learn"], ["train", "-o", "model.db", "--workers", "1"]])
def test_command_skips_and_reports_placeholders(launcher, notes, download_log, arguments):
    command = [*launcher, "foreword.cli", *arguments, notes]
    result = subprocess.run(command, cwd=notes.parent, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert all(text in result.stderr for text in ("a cloud placeholder", "remote-file.md", "remote-directory"))
    assert download_log.read_text() == ""


def test_named_placeholder_is_read(launcher, notes, download_log):
    subprocess.run([*launcher, "foreword.cli", "learn", notes / "remote-file.md"], check=True, capture_output=True)
    assert "remote-file.md" in download_log.read_text()


def test_workspace_skips_placeholders(launcher, notes, download_log, wait_until):
    with Session(root=notes, command=[*launcher, "foreword_ls"]) as session:
        buffer = session.open_buffer(notes / "today.md", "I called Brac")
        wait_until(lambda: "Brackenridge" in buffer.get_labels())
    assert download_log.read_text() == ""
