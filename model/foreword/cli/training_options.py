"""The options shared by the commands that read a corpus."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from foreword.cli.tables import replace_unprintable
from foreword.errors import ForewordError
from foreword.io.read_log import ReadLog
from foreword.train.options import CorpusOptions, Layout, Resources

type Command = Callable[..., None]
_BLOCK_LIST = "foreword.block_list"

corpus_paths_argument = click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True)
)
# `check_output` validates whether an existing file can be read or replaced.
output_path_type = click.Path(path_type=Path, readable=False, allow_dash=True)
model_output_option = click.option(
    "-o", "--output", required=True, type=output_path_type, metavar="MODEL", help="The store to write."
)
force_option = click.option(
    "--force", is_flag=True, help="Overwrite a file that is not a previous output of this type."
)


def parse_size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT])(?:i?B)?", text.strip(), re.IGNORECASE)
    if not match:
        raise ValueError(f"{text!r} is not a size, such as 500M or 2G.")
    return int(float(match[1]) * (1 << 10 * ("KMGT".index(match[2].upper()) + 1)))


def parse_counts(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"\d+(, ?\d+)*", text):
        raise ValueError(f"{text!r} is not a list of counts, such as 0,0,1.")
    return tuple(map(int, text.split(",")))


def parse_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding, such as utf-8, cp1250 or mac-roman.") from None
    return name


@contextmanager
def log_reads() -> Iterator[ReadLog]:
    """Yield a `ReadLog`, and print it on success. On `ForewordError`, print it if skipped files may be the cause."""
    log = ReadLog()
    try:
        yield log
    except ForewordError:
        if log.skipped:
            click.echo(replace_unprintable(str(log)), err=True)
        raise
    click.echo(replace_unprintable(str(log)), err=True)


def _read_block_list(context: click.Context, parameter: click.Parameter, path: Path | None) -> frozenset[str]:
    if path is None:
        return frozenset()
    # Imported lazily: it would add 130 ms to each command's --help.
    from foreword.train.reading import read_word_list

    context.meta[_BLOCK_LIST] = path
    return read_word_list(path)


def _group_options(name: str, group: type[Any], *options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Return a decorator that adds `options`, and passes their values as one `group` in the argument `name`."""

    def decorate_command(command: Command) -> Command:
        @wraps(command)
        def call_with_group(**arguments: Any) -> None:
            values = {field.name: arguments.pop(field.name) for field in fields(group)}
            command(**arguments, **{name: group(**values)})

        decorated: Command = call_with_group
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate_command


layout_option = click.option(
    "--layout",
    type=click.Choice(Layout, case_sensitive=False),
    help="One post per line, hard-wrapped paragraphs, or Markdown.  [default: markdown for .md files, else lines]",
)
field_option = click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="NAME",
    help="JSON field or CSV column to read. Can be repeated.  [default: detected]",
)
encoding_option = click.option(
    "--encoding",
    type=parse_encoding,
    metavar="NAME",
    help="Input encoding, such as cp1250.  [default: detected per file]",
)

corpus_options = _group_options(
    "corpus",
    CorpusOptions,
    layout_option,
    field_option,
    encoding_option,
    click.option(
        "--tokenized", is_flag=True, help="Read pre-tokenized text: one sentence per line, tokens between spaces."
    ),
    click.option(
        "--sample", default=1.0, metavar="SHARE", help="Fraction of the posts or paragraphs to use, such as 0.1."
    ),
    click.option("--seed", default=0, show_default=True, help="Random seed."),
    click.option(
        "--min-count",
        default=1,
        type=click.IntRange(1),
        metavar="N",
        help="Count words seen fewer than N times as unknown.",
    ),
    click.option(
        "--block-list",
        "blocked_words",
        type=click.Path(path_type=Path, dir_okay=False),
        callback=_read_block_list,
        help="Count the words in this file, one per line, as unknown.",
    ),
)


def format_corpus_arguments(corpus: CorpusOptions) -> list[str]:
    """Return the command-line arguments that reproduce `corpus` in another command."""
    values = [
        ("--layout", corpus.layout),
        *(("--field", field) for field in corpus.fields),
        ("--encoding", corpus.encoding),
        ("--sample", corpus.sample if corpus.sample < 1 else None),
        ("--seed", corpus.seed if corpus.sample < 1 else None),
        ("--min-count", corpus.min_count if corpus.min_count > 1 else None),
        ("--block-list", click.get_current_context().meta.get(_BLOCK_LIST)),
    ]
    arguments = [str(part) for pair in values if pair[1] is not None for part in pair]
    return arguments + ["--tokenized"] * corpus.tokenized


resource_options = _group_options(
    "resources",
    Resources,
    click.option(
        "--memory",
        type=parse_size,
        metavar="SIZE",
        help="Memory limit for all processes together.  [default: 256M per worker, at least 1G]",
    ),
    click.option(
        "--workers", type=click.IntRange(1), metavar="N", help="Number of worker processes.  [default: one per core]"
    ),
    click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
    click.option(
        "--work-folder",
        type=click.Path(path_type=Path, file_okay=False, exists=True),
        help="Directory for temporary files; a cluster must share it.  [default: the output's, or the current one]",
    ),
)
