"""Passages from earlier documents, and the commands that show what is learned."""

import json
from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from editor_session import Session
from foreword import Predictor
from foreword.learning.passages import join_passages
from foreword.store.personal_file import open_writer
from foreword.store.personal_reader import PassageLink
from trained_models import run_cli

BODIES = ["The invoice is attached.", "We will ship on Monday.", "Thanks for the quick reply.", "Noon suits me well."]
CLOSING = "Kind regards,\nThe Platform Team\nFernhill Systems, 14 Mill Lane, Leeds LS1 4AB\nanna@example.com"


def write_mails(directory, closings):
    for index, (body, closing) in enumerate(zip(BODIES, closings, strict=False)):
        (directory / f"{index}.txt").write_text(f"{body}\n\n{closing}\n")
    return directory


def test_passage_is_suggested_after_three_documents(store):
    with Session() as session:
        for index, body in enumerate(BODIES[:3]):
            assert "Fernhill" not in (session.open_buffer("/notes/new.txt", "Yes.\n\nKind reg").get_ghost_text() or "")
            assert not store.contains_text("14 Mill Lane")
            session.open_buffer(f"/notes/{index}.txt").type_text(
                f"{body}\n\n{CLOSING}\nDoor PIN: 4471\n"
            ).save().close()
            session.execute_command("stats")
        new = session.open_buffer("/notes/new.txt", "Yes.\n\nKind reg")
        assert new.get_ghost_text() == CLOSING.removeprefix("Kind ")
        assert not store.contains_text("4471")
        session.execute_command("forget", "Fernhill")
        assert new.get_ghost_text() == "regards,\nThe Platform Team"
        assert not store.has_trace_of("fernhill")
        assert not store.contains_text("LS1 4AB")


def test_words_and_passages_are_listed_and_can_be_forgotten(store, tmp_path):
    assert "Nothing is offered" in run_cli("learned").output
    with Predictor() as predictor:
        assert predictor.learn(write_mails(tmp_path, [CLOSING] * 3)).taught == 3
    assert run_cli("learned", "plat").output.splitlines() == [CLOSING.replace("\n", "⏎"), "Platform"]
    assert json.loads(run_cli("learned", "--json", "LS1").output) == [{"text": CLOSING, "kind": "passage", "count": 3}]
    assert "invoice" not in run_cli("learned").output
    with Session() as session:
        (passage,) = session.execute_command("learned", "14")
        assert session.execute_command("forget", passage["text"]).startswith("Forgot 1 passage in")
        assert {entry["kind"] for entry in session.execute_command("learned")} == {"word"}
    assert not store.contains_text("14 Mill Lane")


def test_sentence_count_is_divided_among_successors():
    sentence_links = [
        PassageLink("", "", sentence, count) for sentence, count in {"Best,": 10, "Anna": 5, "Team": 3}.items()
    ]
    passages = join_passages(
        [*sentence_links, PassageLink("Best,", "\n", "Anna", 5), PassageLink("Best,", "\n", "Team", 3)]
    )
    assert {passage.text: passage.document_count for passage in passages} == {
        "Best,": 2,
        "Best,\nAnna": 5,
        "Best,\nTeam": 3,
    }


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.sampled_from("abcde"), st.integers(3, 9))))
def test_every_sentence_is_in_a_passage_for_any_link_graph(pairs):
    links = [PassageLink(previous, " ", sentence, count) for previous, sentence, count in pairs]
    passages = join_passages([*links, *(PassageLink("", "", sentence, 9) for sentence in "abcde")])
    assert {sentence for passage in passages for sentence in passage.text.split()} == set("abcde")


def test_stats_count_the_keys_that_accepts_saved(store):
    def accept_completion(session):
        buffer = session.open_buffer(text="Thank you for your considera")
        assert "consideration" in buffer.get_labels()
        buffer.insert_text("tion").type_text(" today").insert_text(" pasted")

    with Session({"learn": False}) as session:
        accept_completion(session)
    assert run_cli("stats").output.splitlines()[1] == f"Personal store: {store.path} (not made yet)."
    with open_writer(store.path, date.today() - timedelta(7)) as writer:
        writer.add_keys_saved(100)
    with Session() as session:
        accept_completion(session)
        assert session.execute_command("stats")["today"] == 3
        session.send_notification("foreword/accepted", {"characters": 6})
    assert run_cli("stats").output.splitlines()[0] == "Keys saved: 8 today, 8 this week, 108 in all."
    assert json.loads(run_cli("stats", "--json").output)["bytes"] == store.path.stat().st_size
    assert store.occurrences == []
