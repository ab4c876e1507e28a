"""After any edits, a document yields the same tokens as a new document, and as its text parsed in one block."""

import os
import random

import pytest

from foreword.text import blocks
from foreword.text.document import Document
from foreword.text.markup import MARKUPS, detect_document_markup
from foreword.text.positions import Position, PositionEncoding
from foreword.text.tokens import END, tokenize

ROUND_COUNT = 3000 if os.environ.get("HYPOTHESIS_PROFILE") == "thorough" else 60
COMMON_FRAGMENTS = [
    "word",
    "Some words ",
    "more. ",
    "é😋 ",
    " ",
    "  ",
    "    ",
    "\t",
    "\n",
    "\n",
    "\n",
    "\n\n",
    "\n\n",
    "\n\n",
    "- ",
    "`",
]
MARKDOWN_FRAGMENTS = "```¦```\n¦~~~\n¦1. ¦> ¦# ¦---\n¦$$¦$$\n¦$¦\\(¦\\)¦%%¦[[¦]]¦[a](¦)¦**¦<b>¦:::¦[a]: ¦|¦\\"
FRAGMENTS_BY_MARKUP = {
    "plain": "1. ¦> ",
    "markdown": MARKDOWN_FRAGMENTS
    + "¦<!--¦-->¦<div>\n¦<pre>¦</pre>¦<kbd>¦!!! note\n¦[^1]: ¦|---|\n¦===\n¦:   ¦{% comment %}",
    "mdx": MARKDOWN_FRAGMENTS + "¦import ¦export {¦{¦}¦<Tab¦>¦</Tab>¦/*¦*/",
    "commit": "# ¦; ¦JJ: ¦# --- >8 ---\n",
    "mail": "To: ¦Subject: ¦> ¦diff --git \n¦+¦Content-Type: a; boundary=b\n¦--b\n",
    "latex": "{¦}¦[¦]¦$¦$$¦\\[¦\\]¦%¦\\¦\\cite{¦\\emph{¦\\section{¦\\def\\a{¦\\begin{verbatim}¦\\end{verbatim}¦\\mine{",
    "rst": "::¦::\n\n¦.. ¦.. note:: ¦.. code::\n¦``¦:ref:`¦>>> ¦====\n¦:a: ¦ <a>`_",
    "asciidoc": "----\n¦====\n¦....\n¦--\n¦[source]\n¦= ¦// ¦:: ¦+¦<<¦>>¦link:a[¦]¦:a: ",
    "org": "* ¦#+begin_src\n¦#+end_src\n¦:PROPERTIES:\n¦:END:\n¦: ¦~¦=¦[[¦][¦]]¦$¦\\[\n¦\\]",
    "typst": '#let ¦#f(¦#f[¦(¦)¦[¦]¦{¦}¦$¦$ ¦"¦```¦/*¦*/¦// ¦= ¦@a',
    "python": '# ¦# ¦"""¦"""\n¦"¦def f():\n¦x = (¦)¦>>> ¦```',
    "rust": '// ¦/// ¦/* ¦*/¦"¦fn f() {¦}¦```',
    "typescript": '// ¦/** ¦*/¦"a"¦${¦{¦}¦x = ',
}


def split_sentences(tokens):
    return [sentence.split() for sentence in " ".join(tokens).split(END) if sentence.strip()]


def parse_all_blocks(document):
    document.edit(Position(0, 0), Position(0, 0), "")
    document.parse_stale_blocks(len(document.blocks))
    return split_sentences(token for block in document.blocks for token in block.counts)


@pytest.mark.parametrize("name", FRAGMENTS_BY_MARKUP)
def test_edited_document_parses_like_a_new_one(name, monkeypatch):
    monkeypatch.setattr(blocks, "TARGET_BLOCK_LENGTH", 12)
    markup = {markup.name: markup for markup in MARKUPS}.get(name) or detect_document_markup(name, "")
    fragments, encoding = COMMON_FRAGMENTS + FRAGMENTS_BY_MARKUP[name].split("¦"), PositionEncoding.UTF32
    for seed in range(ROUND_COUNT):
        generator = random.Random(seed)
        text = "".join(generator.choices(fragments, k=40))
        edited = Document(text, markup, encoding, lambda _, prose: prose.tokens)
        for _ in range(6):
            start = generator.randint(0, len(text))
            end, inserted = (
                start + generator.choice([0, 1, 8]),
                "".join(generator.choices(fragments, k=generator.randint(0, 3))),
            )
            first, last = (encoding.advance_position(Position(0, 0), text[:offset]) for offset in (start, end))
            edited.edit(first, last, inserted)
            edited.parse_around(edited.get_cursor(first))
            text = text[:start] + inserted + text[end:]
        assert len(markup.extract_prose(text)) == len(text), text
        expected = parse_all_blocks(Document(text, markup, encoding, lambda _, prose: prose.tokens))
        assert parse_all_blocks(edited) == expected == split_sentences(tokenize(markup.mask_block(text)[0])), text


def test_every_markup_has_fragments():
    assert {markup.name for markup in MARKUPS} <= FRAGMENTS_BY_MARKUP.keys()
