"""Real git repositories, isolated from the configuration of the user and the system."""

import shutil
import subprocess

import pytest

requires_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def isolate_home(monkeypatch, home):
    home.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    for variable in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_DIR", "GIT_INDEX_FILE"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return home


def run_git(directory, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(
        ["git", "--literal-pathspecs", *identity, *arguments], cwd=directory, check=True, capture_output=True
    )


def write_files(directory, files):
    for name, content in files.items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return directory


def create_repository(directory, files=None):
    directory.mkdir(parents=True, exist_ok=True)
    run_git(directory, "init")
    return write_files(directory, files or {})
