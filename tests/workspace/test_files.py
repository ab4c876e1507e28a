"""Which files are indexed, and how the index is updated."""

import os

import pytest

from foreword.workspace import index_updater

NOTE = "We visit Brackenridge in May.\n"


def is_offered(project, word="Brackenridge", name="today.md"):
    return word in project.get_completions(f"I called {word[:4]}", name)


@pytest.mark.parametrize(
    "files",
    [
        {"north.md": NOTE},
        {"customers/old/north.TXT": NOTE},
        {"north.md": b"\xef\xbb\xbf" + NOTE.replace("\n", "\r\n").encode()},
        {"north.md": NOTE, "broken.md": b"\xff\xfe\x00\x01", "empty.md": ""},
        {"north.md": NOTE, ".gitignore": "*.md\n!north.md\n"},
        {"a/north.md": NOTE, ".gitignore": "*.md\n", "a/.gitignore": "!north.md\n"},
        {"a/north.md": NOTE, ".gitignore": "/north.md\n", "b/.gitignore": "*\n"},
    ],
)
def test_allowed_file_is_indexed(project, files):
    assert is_offered(project.write_files(files))


@pytest.mark.parametrize(
    "files",
    [
        {"a/north.md": NOTE, ".gitignore": "a/\n"},
        {"a/north.md": NOTE, ".gitignore": b"\xef\xbb\xbfa/\r\n# caf\xe9\r\n"},
        {"a/north.md": NOTE, ".gitignore": "!\nends with\\\nnorth.md\n"},
        {"a/b/north.md": NOTE, "a/.gitignore": "/b/*.md\n"},
        {"north.md": NOTE, ".git/info/exclude": "north.md\n"},
        {".trash/north.md": NOTE, ".north.md": NOTE},
        {"node_modules/a/north.md": NOTE},
        {"env/north.md": NOTE, "env/pyvenv.cfg": ""},
        {"passwords.md": NOTE, "secrets/north.md": NOTE},
        {"north.py": f"# {NOTE}", "north.csv": NOTE},
        {"north.md": f"{NOTE}\n-----BEGIN PGP MESSAGE-----\n"},
        {"north.md": f"```\n{NOTE}```\n"},
        {"north.md": "Wifi password: Brackenridge\n"},
        {"north.md": f"{'Some words. ' * 81}\n\nPassword:\n\nBrackenridge{' and more' * 9}\n"},
        {"north.md": NOTE + " " * index_updater.MAX_FILE_SIZE},
    ],
)
def test_excluded_content_is_not_indexed(project, files):
    assert not is_offered(project.write_files(files))


def test_ignore_rules_of_enclosing_repository_apply(project):
    project.write_files({"../.git/HEAD": "", "../.gitignore": "project/north.md\n", "north.md": NOTE})
    assert not is_offered(project)
    assert is_offered(project.write_files({"../.gitignore": "other/north.md\n"}))
    assert not is_offered(project.write_files({"../.gitignore": "*\n"}))


def test_new_exclude_pattern_applies_immediately(project):
    draft, cursor = project.write_files({"hr/north.md": NOTE}).open_draft("I called Brac")
    assert draft.suggest(cursor)[0].text == "Brackenridge"
    project.update_config(exclude=["hr/"])
    assert "Brackenridge" not in map(str, draft.suggest(cursor))
    assert not is_offered(project)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_links_are_not_followed(project):
    project.write_files({"../outside/north.md": NOTE})
    (project.directory / "directory").symlink_to(project.directory.parent / "outside")
    (project.directory / "file.md").symlink_to(project.directory.parent / "outside/north.md")
    assert not is_offered(project)


@pytest.mark.parametrize("home", [".", "someone"])
def test_only_open_documents_are_indexed_in_home_directory(project, monkeypatch, home):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(project.directory / home))
    assert not is_offered(project.write_files({"north.md": NOTE}))
    other_draft, _ = project.open_draft(NOTE, "north.md")
    assert is_offered(project)
    other_draft.close()
    assert not is_offered(project)


def test_directory_is_used_only_for_its_own_documents(project):
    project.write_files({"a/north.md": NOTE, "b/south.md": "Nothing.\n"})
    project.update_config(workspace_folders=[project.directory / "a", project.directory / "b"])
    assert is_offered(project, name="a/deep/today.md")
    assert not is_offered(project, name="b/today.md")
    assert not is_offered(project, name="a/../today.md")


def test_changes_on_disk_are_indexed_automatically(project, wait_until):
    draft, cursor = project.open_draft("I called Brac")
    project.write_files({"north.md": NOTE})
    wait_until(lambda: "Brackenridge" in map(str, draft.suggest(cursor)))
    (project.directory / "north.md").unlink()
    assert not is_offered(project)


def test_open_buffer_overrides_its_file_until_closed(project, wait_until):
    other_draft, _ = project.write_files({"north.md": NOTE}).open_draft("We met ", "north.md")
    draft, cursor = project.open_draft("I called Quor")
    other_draft.edit(other_draft.end, other_draft.end, "Quorblex today.")
    wait_until(lambda: "Quorblex" in map(str, draft.suggest(cursor)))
    assert not is_offered(project)
    other_draft.close()
    assert (is_offered(project), is_offered(project, "Quorblex")) == (True, False)


@pytest.mark.parametrize("name", ["ignored/north.md", ".hidden/north.md", "passwords.md"])
def test_privacy_policy_applies_to_open_buffers(project, name):
    other_draft, _ = project.write_files({".gitignore": "ignored/\n"}).open_draft(NOTE, name)
    assert not is_offered(project)
    other_draft.close()


def test_nearest_and_newest_files_are_kept_over_the_limit(project, monkeypatch):
    monkeypatch.setattr(index_updater, "MAX_FILE_COUNT", 3)
    names = {"a/old.md": "Quorblex", "a/b/new.md": "Zanthoria", "a/b/old.md": "Vrundel", "c/d/new.md": "Brackenridge"}
    project.write_files({name: f"We met {word}.\n" for name, word in names.items()})
    for name in ("a/old.md", "a/b/old.md"):
        os.utime(project.directory / name, (1e9, 1e9))
    assert [word for word in names.values() if is_offered(project, word, "a/today.md")] == ["Quorblex", "Zanthoria"]
