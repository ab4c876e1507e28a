import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.neural.prompt import build_diff_preamble, compress_prompt


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Run:\n\n```sh\nmake all\n```\n\nThen ", "Run:\n\n```\n...\n```\n\nThen "),
        ("the rest of a listing\n~~~\nThen ", "Then "),
        ("See [the guide](https://example.org/a/b#c), or https://example.org/x. ", "See [the guide](#), or URL. "),
        ('A {{< note kind="x" >}}cat<img src="cat.png">. ', "A cat. "),
        ("| a      | b |\n|--------|---|\n    - `x` ", "| a | b |\n|---|---|\n    - `x` "),
    ],
)
def test_code_blocks_urls_and_padding_are_removed(text, expected):
    assert compress_prompt(text) == expected


def test_diff_preamble_has_only_file_names_and_changed_lines():
    diff = "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n kept\n-    old = 1\n+    new = 2\n+)\n"
    assert build_diff_preamble(diff) == "a.py\n-old = 1\n+new = 2\n\nCommit message:"
    assert len(build_diff_preamble(diff * 1000)) < 1000


FRAGMENTS = ["word ", "Word. ", "\n", "\n```\ncode\n```\n", "[a](b) ", "https://a.b/c ", "<img a> ", "`c` ", "| --- "]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join)


@given(texts, texts)
def test_appending_text_preserves_the_prompt_prefix(before, appended):
    assert compress_prompt(before + appended).startswith(compress_prompt(before).rstrip(" "))
