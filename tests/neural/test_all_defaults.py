"""The recommended configuration in a real server: the workspace, learning and the neural model together."""

import random
import shutil
import time
from pathlib import Path

import pytest

from editor_session import Session

pytestmark = pytest.mark.neural

DOCS = Path(__file__).parents[2] / "docs"
ABBREVIATED = "Pack a tool, e.g. a spade. E.g. this one. I.e. the long one, i.e. ours. Ask a Ph.D. in the U.S. first.\n"
EXCERPT_COUNT, EXCERPT_LENGTH = 8, 120
PAUSE_SECONDS = 1


@pytest.fixture
def session(real_model, tmp_path, wait_until):
    shutil.copytree(DOCS, tmp_path, dirs_exist_ok=True)
    for name in ("spade.md", "rake.md"):
        (tmp_path / name).write_text(f"# The {name}\n\nZorblatt has {name}. {ABBREVIATED}", "utf-8")
    with Session({"neural": "auto", "trailingSpace": True}, root=tmp_path) as session:
        probe = session.open_buffer(tmp_path / "probe.md", "Ask Zorbl")
        wait_until(lambda: "Zorblatt" in probe.get_labels() and session.statuses[-1]["state"] == "on")
        yield session
    assert session.messages == []
    assert session.statuses[-1]["state"] == "on"


def test_typing_real_documents_gets_no_error_reply(session, tmp_path):
    """`Session` raises for an error reply. Each excerpt is typed at the end of the text, or in its middle."""
    generator, ghost_count = random.Random(0), 0
    excerpts = [("", ABBREVIATED + "It is e.g. in it, even I", "")]
    for path in generator.sample(sorted(DOCS.glob("*.md")), EXCERPT_COUNT):
        text = path.read_text("utf-8")
        start = generator.randrange(len(text) - EXCERPT_LENGTH)
        end = start + EXCERPT_LENGTH
        excerpts.append((text[:start], text[start:end], generator.choice(["", text[end:]])))
    for index, (before, keys, after) in enumerate(excerpts):
        buffer = session.open_buffer(tmp_path / f"new-{index}.md", before)
        buffer.send_changes({"range": {"start": buffer.cursor, "end": buffer.cursor}, "text": after})
        for key in keys:
            ghost = buffer.insert_text(key).get_ghost_text()
            assert ghost is None or ghost.strip()
            ghost_count += ghost is not None
            buffer.get_items()
        buffer.save().close()
    assert ghost_count > 0


def test_full_context_is_read_after_a_jump(session, tmp_path, wait_until):
    """The answer depends on the start of the text, which is outside the short context."""
    filler = " ".join(f"Item {number} is on shelf {number * 7}." for number in range(36))
    text = f"I grew up in Paris and went to school there.\n\n{filler}\n\nMy native language is "
    buffer = session.open_buffer(tmp_path / "note.md", text)

    def is_suggested_after_pause():
        time.sleep(PAUSE_SECONDS)
        return buffer.get_labels()[0] == "French"

    assert buffer.get_labels()[0] != "French"
    wait_until(is_suggested_after_pause)
