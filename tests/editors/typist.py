"""Typing scenarios that must produce the same text in every editor.

An editor has `write(keys)`, which types at 15 ms a key or faster, `accept()`, `accept_word()`, and
`wait_for_ghost_text(text)`, which returns the ghost text that follows `text`.
"""

import random
import re

from editors.harness import LONG_SENTENCE, wait_until_equal

PHRASES = [
    "our lighthouse keeper polishes brass lanterns nightly",
    "señor Müller prefers voilà crème brûlée",
    "grandmother doesn't whisper secrets anymore",
    "seven sailors mended tattered canvas yesterday",
]
SEPARATORS = [" ", ", ", "; ", ": ", ".\n\nThen ", "! Then ", "\nand "]
PHRASE_TEMPLATES = ["{}"] * 6 + ['"{}"', "*{}*"]
# Ghost text always shows after two letters of a long word, unless the word starts a phrase.
GHOST_TEXT_TRIGGER = re.compile(r" \w\w(?=\w{4})")

# The text typed before an accept of "whelks", the keys typed after it, and the expected line.
KEYS_AFTER_ACCEPT = [
    ("", "today", "{} today"),
    ("", "7 days", "{} 7 days"),
    ("", " today", "{} today"),
    ("", "  today", "{}  today"),
    ("", ", today", "{}, today"),
    ("", " , today", "{} , today"),
    ("", "...", "{}..."),
    ("", "'ll do", "{}'ll do"),
    ("", "\ntoday", "{}\ntoday"),
    ("", " + more", "{} + more"),
    ("", ' "fresh"', '{} "fresh"'),
    ("", " --force", "{} --force"),
    ("", " .gitignore", "{} .gitignore"),
    ("", r"~\cite{x}", r"{}~\cite{{x}}"),
    ("", "[^1]", "{}[^1]"),
    ('"Fresh! ', '" he said', '"Fresh! {}" he said'),
    ("**Fresh! ", "** today", "**Fresh! {}** today"),
]

# A line with the cursor at "|", and the word that Add the Word and Block the Word take there.
JOINED_WORDS = [
    ("Ask Okonkwo-Sza|bo today", "Okonkwo-Szabo"),
    ("Send an _e|-mail_ now", "e-mail"),
    ("Ask '|O'Brien' today", "O'Brien"),
    ("We use Node.js|. It works", "Node.js"),
    ("Wait--Zoë’s-caf|é...then", "Zoë’s-café"),
]
# Text that ends in a misspelling, and its correction.
MISSPELLINGS = [
    ("We will recieve", "receive"),
    ("It is very omportant", "important"),
    ("It is on teh", "the"),
    ("It is not nesesary", "necessary"),
]


def accept_and_type(editor, before, keys):
    editor.write(f"{before}Every harbour sells wh")
    assert editor.wait_for_ghost_text("sells wh") == "elks"
    editor.accept()
    editor.write(keys)


def accept_whole_sentence(editor, separator):
    """Accept one ghost text after another, and type only `separator` (a space or nothing) after each."""
    editor.write(text := "Seven sailors men")
    accept_count = 0
    while len(text) < len(LONG_SENTENCE) - 1:
        text += editor.wait_for_ghost_text(text) + separator
        editor.accept()
        editor.write(separator)
        wait_until_equal(editor.get_text, text)
        accept_count += 1
    assert (text.rstrip(". "), accept_count > 1) == (LONG_SENTENCE.rstrip("."), True)


def generate_target_text(rng, word_count):
    """Return a text of at least `word_count` words, and the offsets in it at which ghost text always shows."""
    text, trigger_offsets = "Then ", []
    while len(text.split()) < word_count:
        phrase = rng.choice(PHRASES)
        text += rng.choice(PHRASE_TEMPLATES).format(phrase)
        start = text.rindex(phrase)
        trigger_offsets += [start + match.end() for match in GHOST_TEXT_TRIGGER.finditer(phrase)]
        text += rng.choice([" ", rng.choice(SEPARATORS)])
    return f"{text}goodbye.", trigger_offsets


def simulate_touch_typist(editor, seed, word_count=300):
    """Type a random text, accepting some of the ghost text, and return the text that the editor must now have."""
    rng = random.Random(seed)
    text, trigger_offsets = generate_target_text(rng, word_count)
    cursor, actions = 0, []
    for offset in trigger_offsets:
        if offset <= cursor or rng.random() < 0.3:
            continue
        editor.write(text[cursor:offset])
        ghost_text, cursor = editor.wait_for_ghost_text(text[:offset]), offset
        word = re.match(r"[\w']*", ghost_text)[0]
        assert text.startswith(word, offset), f"{ghost_text!r} after {text[:offset]!r}"
        if typed_length := rng.choice([0, 0, 1, len(word) - 1]):
            editor.write(word[:typed_length])
            ghost_text, word, cursor = ghost_text[typed_length:], word[typed_length:], offset + typed_length
            actions.append("type prefix")
        if text.startswith(ghost_text, cursor) and rng.random() < 0.7:
            editor.accept()
            cursor += len(ghost_text)
            if re.match(r" \w", text[cursor:]):
                types_space = actions.count("type space") <= actions.count("omit space")
                cursor += not types_space
                actions.append("type space" if types_space else "omit space")
            else:
                actions.append("type punctuation")
        else:
            editor.accept_word()
            cursor += len(word)
            actions.append("accept word")
    editor.write(text[cursor:])
    assert len(set(actions)) == 5, f"word_count={word_count} is too low to cover every action: {set(actions)}"
    return text
