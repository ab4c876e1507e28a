import pytest

from marked_text import MarkedDraft

CLOSING = "Best regards,\nIngrid Halvorsen\nFernhill Systems"
BODIES = [
    "The ferry timetable changes in May, and the harbour office will send the new one to every crew.",
    "We have ordered twelve crates of paint for the north pier. They should arrive before the holidays.",
    "Please remember that the canteen closes early on Friday, because the kitchen is being inspected.",
]
OPENING = "Thank you for the drawings of the crane.\n\n"


def open_note(project, ending, text):
    project.write_files({f"{index}.md": f"{body}\n\n{ending}\n" for index, body in enumerate(BODIES)})
    writer = MarkedDraft(project.predictor, f"{text}▮")
    writer.draft, _ = project.update_config(trailing_space=True).open_draft(text)
    return writer


@pytest.mark.parametrize("typed", ["Best", "Best "])
@pytest.mark.parametrize("requests_each_key", [True, False])
def test_closing_takes_one_accept_after_its_first_word(project, typed, requests_each_key):
    writer = open_note(project, CLOSING, OPENING)
    for key in typed:
        writer.type_keys(key)
        if requests_each_key:
            writer.get_ghost_text()
    assert typed + writer.get_ghost_text() == CLOSING


def test_passage_continues_after_an_accept_across_its_comma_and_line_break(project):
    writer = open_note(project, CLOSING, OPENING + "Best re")
    assert "regards" in [suggestion.text for suggestion in writer.draft.suggest(writer.cursor)]
    assert writer.type_keys("gards").get_ghost_text() == CLOSING.removeprefix("Best regards")


@pytest.mark.parametrize("task", ["- [ ] Call the dentist", "1. [x] Call the dentist", "TODO Call the dentist"])
def test_old_task_is_not_offered_as_the_next_line(project, task):
    writer = open_note(project, f"Things that are left to do today\n{task}", OPENING + "Things that are le")
    assert writer.get_ghost_text() == "ft to do today"


@pytest.mark.parametrize("closing", ["Cheers,\nIngrid Halvorsen", "Thanks again for everything,\nKari Moe"])
@pytest.mark.parametrize("first_burst_length", [1, 2, 3, 6])
def test_any_closing_is_offered_after_its_first_word(project, closing, first_burst_length):
    writer = open_note(project, closing, OPENING)
    writer.type_keys(closing[:first_burst_length]).get_ghost_text()
    assert writer.type_keys(closing[first_burst_length:6]).get_ghost_text() == closing[6:]
