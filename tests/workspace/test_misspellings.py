import pytest

from trained_models import WORDS

PASSAGE = "Please tell the front desk if you did not recieve the parcel that we sent on Monday."


@pytest.mark.parametrize(
    ("earlier", "typed", "expected"),
    [
        ("The acomodation was fine.", "I liked the aco", "accommodation"),
        ("Seperate them. Seperate them all.", "Sep", "Separate"),
        ("We definately won. They definately lost. It definately hurt.", "We defin", "definitely"),
        ("We met in Febuary.", "It ends in Feb", "February"),
        ("The goverment fell.", "Ask the goverment", "government"),
    ],
)
@pytest.mark.parametrize("is_in_document", [True, False])
def test_misspelling_gives_way_to_its_word(project, earlier, typed, expected, is_in_document):
    project.write_files({} if is_in_document else {"a.md": earlier, "b.md": f"Later on. {earlier}"})
    text = f"{earlier} {typed}" if is_in_document else typed
    completions, ghost_word = project.get_completions(text), typed.split()[-1] + project.get_ghost_text(text)
    assert expected in completions
    assert not {*completions, ghost_word.split()[0]} - {typed.split()[-1]} & set(earlier.replace(".", "").split())


def test_passage_ends_before_a_misspelling(project):
    # Files that are nearly the same count as one, so each has text of its own.
    notes = {name: " ".join(f"{name} owes {word}." for word in WORDS[:40]) for name in ("Ann", "Bob", "Eve")}
    project.write_files({f"{name}.md": f"{text}\n\n{PASSAGE}\n" for name, text in notes.items()})
    ghost = project.get_ghost_text("Please tell the front desk if y")
    assert ghost.startswith("ou did not")
    assert "recieve" not in ghost


@pytest.mark.parametrize("word", ["Danyel", "Flickr", "revset", "kubelet", "resharding", "gitattributes"])
def test_names_and_jargon_are_offered(project, word):
    project.write_files({"a.md": f"We use the {word} here. Ask the {word} too.", "b.md": f"It has no {word} yet."})
    assert word in project.get_completions(f"Check the {word[:4]}")


def test_word_in_the_writers_words_is_no_misspelling(project):
    project.update_config(words=["Recieve Records"])
    assert "recieve" in project.get_completions("I did not recieve it. I did not rec")


def test_correction_needs_the_first_letters_of_a_word_that_one_file_has(project):
    project.write_files({"a.md": "We met Zorbalinski and Quillfeather.", "b.md": "Then came Quillfeather."})
    assert "Quillfeather" in project.get_completions("Ask Qiullfeather")
    assert "Zorbalinski" in project.get_completions("Ask Zorbalinsky")
    assert "Zorbalinski" not in project.get_completions("Ask Zrobalinski")
