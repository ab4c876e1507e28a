"""Compare Foreword's prose detection with the format's reference parser.

On each line of each file, one word is replaced by a unique marker of the same length. COMMAND runs in a directory of
these copies, and must write HTML files there. The HTML shows which lines are prose and which are code.
"""

import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from string import ascii_lowercase

import click
from selectolax.lexbor import LexborHTMLParser

from foreword.io.decoding import decode_text
from foreword.text.markup import Markup, resolve_markup
from foreword.text.tokens import tokenize

# MDX and Typst keywords are excluded, because replacing one would cause a syntax error.
WORD = re.compile(r"(?<!\S)(?!import|export|return|context|include)[a-z]{6,20}(?=[,.]?(?!\S))")
MARK = re.compile(r"zq[a-z]{4}")
CODE = "pre, code, kbd, samp, tt, math, script, style, .math, .sig, .literal, .stemblock"


def mark_lines(path: Path, marks: Iterator[str], line_by_mark: dict[str, str]) -> str:
    rng, marked_lines = random.Random(0), []
    for line_number, line in enumerate(decode_text(path.read_bytes(), str(path)).split("\n"), 1):
        if words := list(WORD.finditer(line)):
            word, mark = rng.choice(words), next(marks)
            line_by_mark[mark] = f"{path}:{line_number}: [{word[0]}] {line}"
            line = line[: word.start()] + mark + line[word.start() + len(mark) :]
        marked_lines.append(line)
    return "\n".join(marked_lines)


def find_prose_marks(markup: Markup, text: str) -> set[str]:
    return set(MARK.findall(" ".join(tokenize(markup.extract_prose(text)))))


@click.command(help=__doc__)
@click.argument("syntax")
@click.argument("command")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--show", default=0, help="Number of misclassified lines to print.")
def main(syntax: str, command: str, paths: tuple[Path, ...], show: int) -> None:
    markup = resolve_markup(syntax)
    marks = ("zq" + "".join(letters) for letters in permutations(ascii_lowercase, 4))
    line_by_mark: dict[str, str] = {}
    detected_prose, expected_prose, expected_code = set(), set(), set()
    with tempfile.TemporaryDirectory() as directory:
        for index, path in enumerate(paths):
            text = mark_lines(path, marks, line_by_mark)
            detected_prose |= find_prose_marks(markup, text)
            Path(directory, f"{index}{markup.suffixes[0]}").write_text(text, "utf-8")
        subprocess.run(command, shell=True, cwd=directory, check=False, stdout=subprocess.DEVNULL)
        for page in Path(directory).rglob("*.html"):
            html = LexborHTMLParser(page.read_bytes())
            expected_code.update(MARK.findall(" ".join(element.text() for element in html.css(CODE))))
            expected_prose.update(MARK.findall(html.text()))
    expected_prose -= expected_code
    for kind, expected, misclassified in (
        ("prose", expected_prose, expected_prose - detected_prose),
        ("code", expected_code, expected_code & detected_prose),
    ):
        share = len(expected & detected_prose) / max(len(expected), 1)
        print(f"{share:.2%} of {len(expected):,} lines of {kind} are treated as prose, in {len(paths)} files")
        for mark in sorted(random.Random(0).sample(sorted(misclassified), min(show, len(misclassified)))):
            print(f"  {line_by_mark[mark][:200]}")


if __name__ == "__main__":
    main()
