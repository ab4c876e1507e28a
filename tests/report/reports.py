"""Helpers that run `foreword report`, and two corpora that are small enough to count manually."""

import json

from trained_models import run_cli_ok

# the 4, cat 3, sat 2, and on, mat, cats, ran once each: 13 words in 4 sentences on 3 lines.
CATS = "The cat sat on the mat.\n\nThe cat sat. The cat!\nCats ran\n"
# the 2, and dog, sat, guys, zorblat, shit once each: 7 words in 2 sentences.
DOGS = "The dog sat, sooooo www.example.org @rex #dogs 42\nThe guys zorblat shit\n"


def write_sources(directory, texts):
    for name, text in texts.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return [directory / name for name in texts]


def run_report(directory, *arguments, stdin=None):
    """Return the parsed JSON and the HTML of the report."""
    run_cli_ok("report", *arguments, "-o", directory / "report.html", "--json", directory / "report.json", stdin=stdin)
    return json.loads((directory / "report.json").read_bytes()), (directory / "report.html").read_text("utf-8")


def get_counts(entries):
    return [(entry["text"], entry["count"]) for entry in entries]
