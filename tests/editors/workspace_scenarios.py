"""Scenarios for closings and references, which must produce the same text in every editor. See `editors.typist`."""

from editors.harness import wait_until, wait_until_equal

OPENING = "We received the drawings.\n\n"
# The ghost text of the second closing is a single word at first, and has to grow.
CLOSINGS = [
    "Best regards,\nIngrid Halvorsen\nFernhill Systems",
    "Thanks again for everything,\nKari Moe\nQuayside Works",
]
FILES = {
    "refs.bib": "@article{halvorsen2019tides,\n  title = {Tides},\n  year = 2019\n}\n",
    "ferry.md": f"The ferry timetable changes in May, so raise `max_retry_count` for every crew.\n\n{CLOSINGS[0]}\n",
    "paint.md": f"We have ordered twelve crates of paint. On a bad day, `max_retry_count` is three.\n\n{CLOSINGS[0]}\n",
    "operation-log.md": f"Please remember that the canteen closes early on Friday.\n\n{CLOSINGS[0]}\n",
    "boat.md": f"One boat sank near the old pier in June.\n\n{CLOSINGS[1]}\n",
    "crane.md": f"Our crane needs a new cable before winter.\n\n{CLOSINGS[1]}\n",
    "storm.md": f"A storm kept all hands ashore last week.\n\n{CLOSINGS[1]}\n",
}
# The text before the cursor, the closing delimiter after it, the ghost text, and keys that must get no deferred space.
# Inline code is completed word by word, so a letter or digit there does start a new word.
REFERENCES = [
    ("Raise `max_ret", "`", "ry_count", "_2"),
    ("See [the log](oper", ")", "ation-log.md", "x"),
    ("As shown [@hal", "]", "vorsen2019tides", "2"),
]


def write_workspace_files(directory):
    for name, text in FILES.items():
        (directory / name).write_text(text)


def wait_until_indexed(editor):
    """The workspace is read in the background."""
    for name in ("Fernhill", "Quayside"):
        wait_until(lambda name=name: name in editor.request_list(f"Ask {name[:-2]}"))


def accept_closing(editor, closing, is_slow):
    """Type the first word of `closing`, and accept once. A slow typist waits for ghost text from its third letter."""
    first_word = closing.split()[0]
    editor.write(OPENING + first_word[:3])
    for index in range(3, len(first_word)):
        if is_slow:
            editor.wait_for_ghost_text(first_word[:index])
        editor.write(first_word[index])
    wait_until_equal(editor.get_ghost_text, closing.removeprefix(first_word))
    editor.accept()
    wait_until_equal(editor.get_text, OPENING + closing)


def accept_reference(editor, before, closer, ghost_text, keys):
    """Accept a reference, continue it with `keys`, and return the expected text."""
    wait_until_equal(editor.get_ghost_text, ghost_text)
    editor.accept()
    editor.write(keys)
    return f"{before}{ghost_text}{keys}{closer}"
