"""Benchmark every feature through each interface, with Presage and KenLM as baselines where they apply.

See docs/performance.md. Requires Linux and an otherwise idle machine.
"""

import argparse
import os
import subprocess
import sys
import time
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.table import Table

from foreword.train.options import CorpusOptions
from foreword.train.reading import read_posts, split_posts

_PARTS = ("keystrokes", "large", "languages", "start", "memory", "workspace", "repository", "commands", "training")
_TYPED_CHARACTER_COUNT = 20_000


def measure_commands(corpus: list[Path], posts: list[str], home: Path) -> dict[str, dict[str, float]]:
    """Measure the wall time of each command, on the first 100 posts and on the whole corpus."""
    small_corpus, store, arpa = home / "small.txt", home / "model.db", home / "model.arpa"
    small_corpus.write_text("\n".join(posts[:100]), "utf-8")
    results: dict[str, dict[str, float]] = {}
    for column, paths, post_count in (("small, s", [small_corpus], 100), ("large, s", corpus, len(posts))):
        notes = home / f"notes-{post_count}"
        notes.mkdir(exist_ok=True)
        for start in range(0, post_count, 20):
            (notes / f"{start}.md").write_text("\n\n".join(posts[start : start + 20]), "utf-8")
        for name, *arguments in [
            ("train", *paths, "-o", store, "--prune", "0,0,1"),
            ("info", store),
            ("predict", "I look forward ", "--model", store),
            ("export", store, "-o", arpa),
            ("import", arpa, "-o", store),
            ("eval", small_corpus, "--model", store, "--words", 1000),
            ("report", *paths, "-o", home / "report.html"),
            ("learn", notes),
            ("forget", "the"),
        ]:
            start_time = time.perf_counter()
            command = [sys.executable, "-m", "foreword.cli", name, *map(str, arguments)]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            results.setdefault(f"foreword {name}", {})[column] = time.perf_counter() - start_time
    return results


def print_results(title: str, results: dict[str, dict[str, float]]) -> None:
    table = Table(title, *next(iter(results.values())))
    for name, row in results.items():
        table.add_row(name, *(f"{value:,.2f}" for value in row.values()))
    Console().print(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="English text, one post per line")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    parser.add_argument("--kenlm", type=Path, help="the directory that contains lmplz and build_binary")
    parser.add_argument("--other-language", type=Path, help="text in a second language, one post per line")
    parser.add_argument("--neural", action="store_true", help="time the neural model too")
    options = parser.parse_args()

    # The benchmark modules use the tests' LSP client, so they are imported after its directory is on sys.path.
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    import keystrokes
    import large_repository
    import training

    import workspace

    remaining_posts = (post for piece in read_posts(options.corpus, CorpusOptions()) for post in split_posts(piece))
    posts = list(islice(remaining_posts, 20_000))
    typed_posts = posts[: "\n".join(posts).count("\n", 0, _TYPED_CHARACTER_COUNT) + 1]
    filler_posts = posts[len(typed_posts) :] or posts
    for part in options.only:
        with TemporaryDirectory(dir="/dev/shm") as home:
            os.environ |= {"XDG_DATA_HOME": home, "TMPDIR": home}
            measure = {
                "keystrokes": lambda: keystrokes.measure_interfaces(typed_posts, Path(home), options.neural),
                "large": lambda: keystrokes.measure_large_inputs(typed_posts, filler_posts),
                "languages": lambda: keystrokes.measure_two_languages(
                    typed_posts, options.other_language.read_text("utf-8").splitlines()
                ),
                "start": keystrokes.measure_startup,
                "memory": lambda: keystrokes.measure_memory_growth(filler_posts),
                "workspace": lambda: workspace.measure_large_workspace(
                    "\n\n".join(typed_posts), chain(filler_posts, remaining_posts), Path(home)
                ),
                "repository": lambda: large_repository.measure_repositories(Path(home)),
                "commands": lambda: measure_commands(options.corpus, posts, Path(home)),
                "training": lambda: {
                    name: {"": value}
                    for name, value in training.measure_training(options.corpus, options.kenlm).items()
                },
            }[part]
            if {"training": options.kenlm, "languages": options.other_language}.get(part, True):
                print_results(part, measure())


if __name__ == "__main__":
    main()
