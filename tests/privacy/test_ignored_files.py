"""Files that git ignores are not learned by the server or by `foreword learn`."""

import os
import subprocess
import sys

import pytest

from editor_session import RequestError, Session
from git_repositories import create_repository, requires_git, run_git, write_files

NOTES = {
    ".gitignore": "drafts/\nscratch/*\n*.local.md\n",
    "public.md": "We sailed on Monday.\n",
    "todo.local.md": "We met Quorblex there.\n",
    "drafts/one.md": "Ask Zindlewick first.\n",
    "drafts/two.local.md": "Vorpalune sang.\n",
    "scratch/three.md": "Call Mirabellow later.\n",
}
WORDS = "monday quorblex zindlewick vorpalune mirabellow"


def run_learn(*arguments, cwd):
    command = [sys.executable, "-m", "foreword.cli", "learn", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")


@pytest.fixture(params=[pytest.param(True, marks=requires_git), False], ids=["repository", "directory"])
def notes(tmp_path, request):
    return (create_repository if request.param else write_files)(tmp_path / "notes", NOTES)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["."], {"monday"}),
        (["../notes"], {"monday"}),
        (["todo.local.md"], {"quorblex"}),
        (["drafts"], {"zindlewick"}),
        (["scratch"], {"mirabellow"}),
        ([".", "drafts/two.local.md"], {"monday", "vorpalune"}),
    ],
)
def test_learn_skips_ignored_paths_unless_they_are_named(store, notes, arguments, expected):
    assert run_learn(*arguments, cwd=notes).returncode == 0
    assert store.find_stored_words(WORDS) == expected


def test_learn_reports_ignored_paths(store, notes):
    result = run_learn(".", "drafts", cwd=notes)
    assert "Left out todo.local.md: git ignores it." in result.stderr
    assert "Left out drafts:" not in result.stderr
    result = run_learn(".", cwd=notes / "drafts")
    assert (result.returncode, result.stderr) == (1, "Left out .: git ignores it.\n")


def test_naming_a_directory_keeps_an_allow_list(store, tmp_path):
    files = {".gitignore": "*\n!*/\n!*.md\n", "a/b.md": "On Monday.", "a/c.txt": "Ask Quorblex."}
    run_learn("a", cwd=write_files(tmp_path / "notes", files))
    assert store.find_stored_words(WORDS) == {"monday"}


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_link_to_ignored_file_is_not_learned(store, notes):
    (notes / "link.md").symlink_to("drafts/one.md")
    run_learn(".", cwd=notes)
    with Session() as session:
        session.open_buffer(notes / "link.md").type_text("We met Quorblex there.\n").save()
    assert store.find_stored_words(WORDS) == {"monday"}


def test_server_command_skips_ignored_paths(store, notes):
    with Session(root=notes) as session:
        assert "git ignores it" in session.execute_command("learn", notes.as_uri())
        assert store.find_stored_words(WORDS) == {"monday"}
        session.execute_command("learn", "drafts")
        assert store.find_stored_words(WORDS) == {"monday", "zindlewick"}
        directory = write_files(notes / "all", {".gitignore": "*", "a.md": "Vorpalune sang."})
        with pytest.raises(RequestError, match="git ignores it"):
            session.execute_command("learn", str(directory))


def test_typing_into_ignored_file_is_not_learned(store, notes):
    with Session() as session:
        for name, text in NOTES.items():
            if name.endswith(".md"):
                session.open_buffer(notes / name).type_text(text).save()
    assert store.find_stored_words(WORDS) == {"monday"}


@requires_git
def test_tracked_file_and_commit_message_are_learned(store, tmp_path):
    root = create_repository(tmp_path / "notes", {".gitignore": "*\n", "a/tracked.md": ""})
    run_git(root, "add", "--force", "a/tracked.md")
    with Session() as session:
        session.open_buffer(root / "a/tracked.md").type_text("We sailed on Monday.\n").save()
        session.open_buffer(root / "a/untracked.md").type_text("We met Quorblex there.\n").save()
        commit_message = session.open_buffer(root / ".git/COMMIT_EDITMSG", language="gitcommit")
        commit_message.type_text("Thank Zindlewick again\n").save()
    assert store.find_stored_words(WORDS) == {"monday", "zindlewick"}


@requires_git
def test_conditional_include_sets_global_ignore_file(store, tmp_path, home):
    config = '[includeIf "gitdir:work/"]\npath = work.inc\n'
    write_files(home, {".gitconfig": config, "work.inc": "[core]\nexcludesFile = ~/ignored\n", "ignored": "a.md\n"})
    create_repository(tmp_path / "work/notes", {"a.md": "We met Quorblex there."})
    create_repository(tmp_path / "play/notes", {"a.md": "We sailed on Monday."})
    run_learn("work", "play", cwd=tmp_path)
    assert store.find_stored_words(WORDS) == {"monday"}


def test_ignore_file_of_home_directory_does_not_apply_below_it(store, home):
    write_files(home, {".gitignore": "*\n", "notes/a.md": ""})
    with Session() as session:
        session.open_buffer(home / "notes/a.md").type_text("We sailed on Monday.\n").save()
    assert store.find_stored_words(WORDS) == {"monday"}


@pytest.mark.parametrize(
    "files", [{".git": "gitdir: ../missing\n"}, {".git": "garbage"}, {".git/config": "[core\nignorecase"}]
)
def test_unreadable_rules_fail_closed(store, tmp_path, files):
    write_files(tmp_path / "notes/broken", files | {"a.md": "We met Quorblex there."})
    write_files(tmp_path / "notes", {"a.md": "We sailed on Monday."})
    assert "its git ignore rules cannot be read" in run_learn("notes", cwd=tmp_path).stderr
    with Session() as session:
        session.open_buffer(tmp_path / "notes/broken/b.md").type_text("Ask Zindlewick first.\n").save()
    assert store.find_stored_words(WORDS) == {"monday"}
