"""Files that are similar to the text have more weight, and a context may extend into the previous sentence."""

from pathlib import Path
from random import Random

import pytest

from foreword.text.markup import PLAIN
from foreword.workspace.file_content import parse_content
from foreword.workspace.index import WorkspaceIndex
from foreword.workspace.view import WorkspaceView

TOPICS = {"anchor": "The ship lay in the harbour at low tide.", "saddle": "The horse stood in the stable all night."}


def generate_note(seed, *sentences):
    """Return `sentences` with enough random words between them that no other note is a near-duplicate."""
    choose = Random(seed).choices
    fillers = (" ".join("".join(choose("abcdefgh", k=5)) for _ in range(30)) + "." for _ in sentences)
    return "".join(f"{filler}\n\n{sentence}\n\n" for filler, sentence in zip(fillers, sentences, strict=True))


@pytest.mark.parametrize(("word", "other"), [("anchor", "saddle"), ("saddle", "anchor")])
def test_successors_from_similar_files_rank_higher(project, word, other):
    files = {f"{key}{n}.md": (TOPICS[key], f"Then check your {key} again.") for key in TOPICS for n in range(3)}
    project.write_files({name: generate_note(name, *sentences) for name, sentences in files.items()})
    draft, cursor = project.open_draft(f"{TOPICS[word]} It was late. Now check your ")
    probabilities = {item.text: item.probability for item in draft.suggest(cursor, 20)}
    assert probabilities[word] > 1.5 * probabilities[other]


@pytest.mark.parametrize(("file_count", "is_weighted"), [(1, False), (2, True)])
def test_trigrams_in_only_one_file_do_not_affect_weights(file_count, is_weighted):
    index = WorkspaceIndex(lambda: None)
    for number in range(3):
        text = generate_note(number, TOPICS["anchor" if number < file_count else "saddle"])
        index.add_file(str(number), parse_content(text, PLAIN, lambda: None))
    index.publish_snapshot()
    tokens = "the ship lay in the harbour".split()
    weights = WorkspaceView(index.snapshot, Path("new")).similarity.compute_weights(tokens, len(tokens))
    assert (weights.max() > weights.min()) == is_weighted


def test_heading_is_context_for_the_next_sentence(project):
    sections = ["## Symptoms\n\nRequests {}.", "## Remedy\n\nRestart {}."]
    endings = ["now", "twice", "slowly", "again"]
    project.write_files({f"{end}.md": generate_note(end, *(text.format(end) for text in sections)) for end in endings})
    assert [project.get_completions(f"## {name}\n\n")[0] for name in ("Symptoms", "Remedy")] == ["Requests", "Restart"]
