"""The privacy rules, through a real server: a marker word must not reach the disk, while ordinary prose does."""

import os

import pytest

from editor_session import Session

SENTENCE = "We asked Quorblex about it.\n"


def assert_private(store, session):
    session.open_buffer("/notes/control.txt").type_text("Ordinary sentences arrive.\n").save()
    session.close()
    assert store.count_documents("sentences") == 1
    assert not store.has_trace_of("quorblex")


def test_private_files_are_not_learned(store):
    session = Session({"exclude": ["journal/", "*.draft.md", "${workspaceFolder}/hr/**"]}, root=store.path.parents[1])
    for name in [
        "untitled:Untitled-1",
        "/dev/shm/pass.Ab3xZ/1-bank.txt",
        "/tmp/gopass-edit123/entry.txt",
        "/home/a/.password-store/bank.txt",
        "/home/a/.ssh/notes.txt",
        "/notes/diary.md.gpg",
        "/notes/diary.age",
        "/notes/Private/day.md",
        "/notes/github-token.txt",
        "/notes/bank logins.md",
        "/notes/Passwords.txt",
        "/notes/myApiKeys.md",
        "/notes/recovery-codes.txt",
        "/notes/.env",
        "/notes/server.log",
        "/notes/Journal/2027/day.md",
        "/notes/plan.draft.md",
        store.path.parents[1] / "hr" / "review.md",
    ]:
        session.open_buffer(name).type_text(SENTENCE).save()
    session.open_buffer("/notes/script.py", language="python").type_text(f"# {SENTENCE}").save()
    session.open_buffer("/notes/never-saved.txt").type_text(SENTENCE).close()
    session.open_buffer("/notes/armour.txt", "-----BEGIN PGP MESSAGE-----\n\n").type_text(SENTENCE).save()
    assert_private(store, session)


def test_code_and_secret_lines_are_not_learned(store):
    session = Session()
    for index, text in enumerate(
        [
            "```\nquorblex\n```\n",
            "Run `quorblex` now.\n",
            "---\nauthor: Quorblex\n---\n",
            "See [this](quorblex).\n",
            "It is here <!-- quorblex --> today.\n",
            "Try quorblex42 or quorblex!x or my+quorblex or quorblex&co or 7-quorblex now.\n",
            "password: quorblex\n",
            "- **Wifi Password** = correct quorblex staple\n",
            "Passphrase:\n\nquorblex\n",
            "| API key | quorblex |\n",
            "The password for the shed is quorblex.\n",
            "> We asked Quorblex about it.\n",
            "## Wi-Fi password\n\nquorblex\n",
            "| Site | Password |\n|---|---|\n| bank | otter |\n| shop | quorblex |\n",
            "Recovery phrase:\n\n1. otter\n2. lantern\n3. quorblex\n",
            "If you come while we are away, the password is\nquorblex, as before.\n",
        ]
    ):
        session.open_buffer(f"/notes/{index}.md").type_text(text).save()
    session.open_buffer("/notes/pasted.txt").type_text("It is ").insert_text("otter-quorblex-brass-lantern").type_text(
        " now."
    ).save()
    session.open_buffer("/notes/value-typed-later.txt", "password: ").type_text("quorblex\n").save()
    session.open_buffer("/notes/addresses.md").type_text(
        "See https://example.com/mirabellow or mirabellow@example.com."
    ).save()
    assert_private(store, session)
    assert not store.count_documents("mirabellow")


def test_only_typed_text_is_learned(store):
    session = Session()
    session.open_buffer("/notes/opened.txt", SENTENCE).type_text("More words.\n").save()
    session.open_buffer("/notes/pasted.txt").type_text("Before ").insert_text(SENTENCE).type_text("after.\n").save()
    reloaded = session.open_buffer("/notes/reloaded.txt").type_text("Short.\n")
    reloaded.send_changes({"text": "Quorblex"})
    reloaded.save()
    session.open_buffer("/notes/finished-word.txt", "We asked Quor").type_text("blex about it.\n").save()
    start = {"line": 0, "character": 0}
    many_edits = session.open_buffer("/notes/reloaded-in-pieces.txt").type_text("Short.\n")
    many_edits.send_changes(
        *({"range": {"start": start, "end": start}, "text": f"{word} "} for word in SENTENCE.split())
    )
    many_edits.save()
    session.open_buffer("/notes/reply.eml", f"> {SENTENCE}\n", "mail").type_text("Agreed.\n").save()
    assert_private(store, session)
    assert store.find_stored_words("more before after agreed blex") == {"more", "before", "after", "agreed"}


def test_text_typed_while_learning_is_disabled_is_never_learned(store):
    session = Session({"learn": False})
    buffer = session.open_buffer().type_text(SENTENCE).save()
    session.get_labels("a ")
    assert not store.path.parent.exists()
    session.update_settings(learn=True)
    buffer.save()
    assert_private(store, session)


def test_invalid_privacy_setting_disables_learning(store):
    with Session() as session:
        for index, settings in enumerate(
            [
                {"learn": "false"},
                {"learn": 0},
                {"exclude": ["journal/", ""]},
                {"exclude": [3]},
                {"exclude": {"a": True}},
            ]
        ):
            session.update_settings(**settings)
            session.open_buffer(f"/notes/{index}.txt").type_text(SENTENCE).save()
            session.get_labels("a ")
            assert "Learning is off" in session.messages[index]
        session.update_settings(exclude="journal/")
        session.open_buffer("/notes/journal/day.txt").type_text(SENTENCE).save()
        assert_private(store, session)
    assert len(session.messages) == 5


def test_exclude_applies_to_every_workspace_root(store, tmp_path):
    first, second = tmp_path / "notes [old] {a,b}", tmp_path / "second"
    session = Session({"exclude": ["${workspaceFolder}/h*"]}, root=first)
    session.open_buffer(first / "hr" / "a.md").type_text(SENTENCE).save()
    added = [{"uri": directory.as_uri(), "name": directory.name} for directory in (first, second)]
    session.send_notification("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": []}})
    session.open_buffer(first / "hr" / "b.md").type_text(SENTENCE).save()
    session.open_buffer(second / "hr" / "c.md").type_text(SENTENCE).save()
    session.open_buffer(tmp_path / "hr" / "d.md").type_text("Elsewhere.").save()
    assert_private(store, session)
    assert store.count_documents("elsewhere") == 1


def test_repeated_saves_and_renames_count_as_one_document(store):
    with Session() as session:
        first = session.open_buffer("/notes/first.txt").type_text(SENTENCE * 2)
        for _ in range(100):
            first.type_text(" ").save()
        session.open_buffer("/notes/saved-as.txt", SENTENCE * 2).type_text("More.\n").save()
    assert store.count_documents("quorblex") == 1
    assert not any(map(store.contains_text, ["quorblex", "asked"]))
    with Session() as session:
        assert "Quorblex" not in session.get_labels("We asked Quor")
        session.open_buffer("/notes/second.txt").type_text("Then ").insert_text("Quorblex").type_text(" left.\n").save()
    with Session() as session:
        assert session.get_labels("Ask quor")[0] == "Quorblex"
        session.update_settings(learn=False)
        assert "Quorblex" not in session.get_labels("Ask quor")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_store_is_owner_only_and_contains_no_file_names(store, wait_until):
    with Session() as session:
        session.open_buffer("/notes/mirabellow.txt").type_text(SENTENCE).save()
        wait_until(lambda: session.get_labels("a ") and store.count_documents("quorblex"))
        assert {path.stat().st_mode & 0o077 for path in [store.path.parent, *store.path.parent.iterdir()]} == {0}
    assert not store.contains_text("mirabellow")
