import re

import pytest

from foreword import ForewordError, Syntax
from foreword.text.blocks import normalize_line_endings
from foreword.text.markup import COMMIT, MARKDOWN, PLAIN, resolve_markup
from foreword.text.tokens import END, tokenize


def extract_sentences(text, markup):
    prose = markup.extract_prose(normalize_line_endings(text))
    assert len(prose) == len(normalize_line_endings(text))
    tokens = tokenize(prose)
    return [sentence.strip() for sentence in " ".join(tokens).split(END) if sentence.strip()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Title\nSome *very* __bold__ ~~old~~ text", ["Title", "Some very bold old text"]),
        ("hard\nwrapped\n\nnext", ["hard wrapped", "next"]),
        ("> quoted\n> lines\n\n- [x] one\n- two\n\n    more", ["quoted lines", "one", "two", "more"]),
        ("| a cell | another |\n|---|---|\n| third | fourth |", ["a cell", "another", "third", "fourth"]),
        ("run `make it` or $x^2$ now", ["run <code> or <code> now"]),
        ("costs $5 or $6", ["costs <num> or <num>"]),
        ("before\n\n```\nhidden\n\nhidden\n```\nafter", ["before", "after"]),
        ("- item\n  ~~~\n  hidden\n\nafter", ["item", "after"]),
        ("text\n\n    hidden\n", ["text"]),
        ("$$\nhidden\n$$\n\nafter", ["<code>", "after"]),
        ("---\ntitle: hidden\n\nmore: hidden\n---\nafter", ["after"]),
        ("\ufeff+++\ntitle = 'hidden'\n+++\nafter", ["after"]),
        ("---\n\nafter a rule", ["after a rule"]),
        ('[shown](hidden "hidden") ![alt](hidden) [shown][hidden] note[^hidden]', ["shown alt shown note"]),
        ("[hidden]: hidden\n\nafter", ["after"]),
        ('a <span class="hidden">tag</span> <!-- hidden --> <code>hidden</code>', ["a tag <code>"]),
        ("<details>\n<summary>shown</summary>\n</details>", ["shown"]),
        ("<!--\nhidden\n\nhidden\n-->\nafter", ["after"]),
        ("{{< hidden hidden >}} text {% hidden %}", ["<code> text <code>"]),
        ("!!! note\n\n    shown here", ["shown here"]),
        ("caf&eacute; \\*starred\\*", ["café starred"]),
        ("open `hidden hidden", ["open <code>"]),
        ("open [shown](hidden hidden", ["open shown"]),
        ('open <a href="hidden', ["open"]),
        ("```\nhidden", []),
    ],
)
@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
def test_markdown_prose_is_extracted(text, expected, line_ending):
    assert extract_sentences(text.replace("\n", line_ending), MARKDOWN) == expected


@pytest.mark.parametrize(
    ("opening", "closing"), [("```", "```"), ("<!--", "-->"), ("---", "---"), ("<pre>", "</pre>"), ("````md", "````")]
)
def test_long_masked_region_stays_masked_across_blocks(opening, closing):
    text = f"{opening}\n" + "hidden: words\n\n" * 500 + f"{closing}\n\nafter"
    assert [s for s in extract_sentences(text, MARKDOWN) if set(s.split()) != {"<code>"}] == ["after"]


def test_long_list_item_stays_prose_across_blocks():
    assert extract_sentences("1. first\n\n" + "    more words\n\n" * 500, MARKDOWN) == ["first"] + ["more words"] * 500


@pytest.mark.parametrize("indent", ["    ", "\t"])
@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_long_outline_stays_prose_across_blocks(indent, separator):
    outline = separator.join(f"{indent * (number % 7)}- a point" for number in range(1000))
    assert extract_sentences(outline, MARKDOWN) == ["a point"] * 1000


@pytest.mark.parametrize("markup", [PLAIN, MARKDOWN])
@pytest.mark.parametrize("space", [" ", "\n"])
def test_block_boundary_does_not_end_a_sentence(markup, space):
    assert extract_sentences(f"word{space}" * 5000, markup) == [" ".join(["word"] * 5000)]


def test_plain_text_is_split_at_blank_lines_and_bullets():
    text = "hard\nwrapped\n\nnext\n- a bullet\n2. another `some code`\n\n    indented"
    assert extract_sentences(text, PLAIN) == ["hard wrapped", "next", "a bullet", "another <code>", "indented"]


def test_commit_message_excludes_comments_and_diff():
    text = "Fix it\n# hidden\n\nBecause\n# ------------------------ >8 ------------------------\n" + "hidden\n\n" * 400
    assert extract_sentences(text, COMMIT) == ["Fix it", "Because"]


def test_words_keep_their_offsets():
    text = "# Café\n-\tone `x` *two*\n\n\t[три](url) &amp; 😋 four\n"
    words = re.finditer(r"\w+", MARKDOWN.extract_prose(text))
    assert [text[word.start() : word.end()] for word in words] == ["Café", "one", "two", "три", "four"]


def test_markup_is_resolved_by_name():
    assert resolve_markup("markdown") is resolve_markup(Syntax.MARKDOWN) is MARKDOWN
    with pytest.raises(ForewordError, match=r"no syntax 'md'\. Choose from plain, markdown"):
        resolve_markup("md")
