"""Changes on disk reach a real server: by notifications alone, and by polling where there are none."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from editor_session import Session
from git_repositories import create_repository, isolate_home, requires_git, run_git, write_files

NOTE = "We visit Brackenridge in May.\n"
OTHER_NOTE = "We met Quorblex there.\n"
SETUP_CODE = {
    "notifications": """
from foreword.workspace import change_tracker
change_tracker._WITH_NOTIFICATIONS = change_tracker._WITHOUT_NOTIFICATIONS = change_tracker._PollSchedule(1e9, 0)
""",
    # The real limit is shared by all of the user's processes, so a test must not exhaust it.
    "watch limit": """
import watchfiles.main
def raise_limit_error(*arguments):
    raise OSError("OS file watch limit reached.")
watchfiles.main.RustNotify = raise_limit_error
""",
}


def build_command(setup_code):
    return [sys.executable, "-c", f"{setup_code}\nfrom foreword_ls.__main__ import main\nmain()"]


class WatchedWorkspace:
    def __init__(self, session, root, wait_until):
        self.session, self.root, self._wait_until = session, root, wait_until
        words = ("Brackenridge", "Quorblex", "Zindlewick")
        self._buffers = {word: session.open_buffer(root / f"{word}.rst", f"I called {word[:4]}") for word in words}

    def wait_for_words(self, *expected):
        """Wait until exactly these words are offered, in addition to the word of the permanent note."""
        self._wait_until(lambda: self._get_offered_words() == {"Zindlewick", *expected})

    def _get_offered_words(self):
        return {word for word, buffer in self._buffers.items() if word in buffer.get_labels()}


@pytest.fixture
def root(tmp_path, monkeypatch):
    isolate_home(monkeypatch, tmp_path / "home")
    return write_files(tmp_path / "project", {"docs/start.md": "Ask Zindlewick first.\n"})


@pytest.fixture(params=SETUP_CODE)
def workspace(request, root, wait_until):
    with Session({"learn": False}, root=root, command=build_command(SETUP_CODE[request.param])) as session:
        workspace = WatchedWorkspace(session, root, wait_until)
        workspace.wait_for_words()
        yield workspace
        assert session.messages == []
    assert session.process.returncode == 0


def test_file_is_created_modified_replaced_and_deleted(workspace, root):
    write_files(root, {"docs/north.md": NOTE})
    workspace.wait_for_words("Brackenridge")
    write_files(root, {"docs/north.md": OTHER_NOTE})
    workspace.wait_for_words("Quorblex")
    write_files(root, {"docs/north.tmp": NOTE})
    (root / "docs/north.tmp").replace(root / "docs/north.md")
    workspace.wait_for_words("Brackenridge")
    (root / "docs/north.md").unlink()
    workspace.wait_for_words()


def test_directory_is_created_renamed_and_deleted(workspace, root):
    write_files(root, {"a/b/north.md": NOTE})
    workspace.wait_for_words("Brackenridge")
    (root / "a").rename(root / "private")
    workspace.wait_for_words()
    (root / "private").rename(root / "c")
    workspace.wait_for_words("Brackenridge")
    write_files(root, {"c/b/south.md": OTHER_NOTE})
    workspace.wait_for_words("Brackenridge", "Quorblex")
    shutil.rmtree(root / "c")
    write_files(root, {"c/b/north.md": NOTE})
    workspace.wait_for_words("Brackenridge")
    write_files(root, {"c/b/north.md": OTHER_NOTE})
    workspace.wait_for_words("Quorblex")
    (root / "c").rename(root.parent / "outside")
    workspace.wait_for_words()


def test_ignore_files_change(workspace, root):
    write_files(root, {"a/b/north.md": NOTE, "south.md": OTHER_NOTE})
    workspace.wait_for_words("Brackenridge", "Quorblex")
    write_files(root, {"a/.gitignore": "b/\n"})
    workspace.wait_for_words("Quorblex")
    write_files(root, {"a/.gitignore": "other/\n", ".gitignore": "south.md\n"})
    workspace.wait_for_words("Brackenridge")
    (root / ".gitignore").unlink()
    write_files(root, {"a/pyvenv.cfg": ""})
    workspace.wait_for_words("Quorblex")


@requires_git
def test_repository_rules_and_index_change(workspace, root, tmp_path):
    create_repository(root, {"a/north.md": NOTE, "south.md": OTHER_NOTE})
    workspace.wait_for_words("Brackenridge", "Quorblex")
    write_files(root, {".git/info/exclude": "a/\n"})
    workspace.wait_for_words("Quorblex")
    run_git(root, "add", "--force", "a/north.md")
    workspace.wait_for_words("Brackenridge", "Quorblex")
    write_files(tmp_path / "home", {".config/git/ignore": "south.md\n"})
    workspace.wait_for_words("Brackenridge")
    run_git(root, "rm", "--cached", "a/north.md")
    workspace.wait_for_words()


def test_opening_a_document_does_not_list_other_directories(root, tmp_path, wait_until):
    log_path = tmp_path / "listings"
    log_listings = f"""
import sys
log = open({str(log_path)!r}, "a", buffering=1)
sys.addaudithook(lambda event, arguments: event == "os.scandir" and print(arguments[0], file=log))
"""

    def count_listings():
        return [Path(line) for line in log_path.read_text().splitlines()].count(root / "docs")

    with Session(root=root, command=build_command(SETUP_CODE["notifications"] + log_listings)) as session:
        workspace = WatchedWorkspace(session, root, wait_until)
        workspace.wait_for_words()
        write_files(root, {"north.md": NOTE})
        workspace.wait_for_words("Brackenridge")
        listing_count = count_listings()
        session.open_buffer(root / "unsaved.md", OTHER_NOTE)
        workspace.wait_for_words("Brackenridge", "Quorblex")
    assert count_listings() == listing_count > 0


@pytest.mark.parametrize("sends_shutdown", [True, False])
def test_server_exits_cleanly_while_watching(root, wait_until, sends_shutdown):
    session = Session(root=root, stderr=subprocess.PIPE)
    workspace = WatchedWorkspace(session, root, wait_until)
    workspace.wait_for_words()
    write_files(root, {"north.md": NOTE})
    workspace.wait_for_words("Brackenridge")
    if sends_shutdown:
        session.send_request("shutdown")
        session.send_notification("exit")
    assert session.process.communicate(timeout=60)[1] == b""
    assert session.process.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_skipped_directories_get_no_watch_and_watches_are_released(root, wait_until):
    write_files(root, {".gitignore": "build/\n", "build/a/b.md": "", "node_modules/a/b.md": "", ".cache/b.md": ""})

    def count_watches():
        command = ["grep", "-rhs", "^inotify wd", Path(f"/proc/{session.process.pid}/fdinfo")]
        return len(subprocess.run(command, capture_output=True).stdout.splitlines())

    with Session(root=root) as session:
        WatchedWorkspace(session, root, wait_until).wait_for_words()
        wait_until(lambda: count_watches() == 2)
        session.update_settings(workspace=False)
        wait_until(lambda: count_watches() == 0)
