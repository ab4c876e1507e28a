"""`foreword train`."""

from pathlib import Path

import click

from foreword.cli.progress import track_progress
from foreword.cli.training_options import (
    corpus_options,
    corpus_paths_argument,
    force_option,
    log_reads,
    model_output_option,
    parse_counts,
    resource_options,
)
from foreword.train.options import CorpusOptions, ModelOptions, Resources, Smoothing, TrainingOptions


@click.command("train")
@corpus_paths_argument
@model_output_option
@force_option
@click.option("--order", default=ModelOptions.order, show_default=True, help="Maximum n-gram length, 1 to 5.")
@click.option(
    "--smoothing",
    type=click.Choice([method.value for method in Smoothing]),
    default=ModelOptions.smoothing.value,
    show_default=True,
    help="Smoothing method.",
)
@click.option(
    "--prune",
    default="0",
    type=parse_counts,
    metavar="C,C,...",
    help="Drop n-grams seen at most C times, by order. The last C applies to all higher orders.",
)
@click.option("--best-followers", type=int, metavar="K", help="Keep only the best K followers of each context.")
@click.option("--keep-counts", is_flag=True, help="Store raw counts too, for export as CSV.")
@corpus_options
@resource_options
def command(
    paths: tuple[Path, ...],
    output: Path,
    force: bool,
    order: int,
    smoothing: str,
    prune: tuple[int, ...],
    best_followers: int | None,
    keep_counts: bool,
    corpus: CorpusOptions,
    resources: Resources,
) -> None:
    """Train a model on text.

    PATHS are text, Markdown, HTML, .docx, JSONL or CSV files, directories, archives, or - for standard input.
    """
    # Imported lazily: it would add 350 ms to this command's --help.
    from foreword.train.training import train

    model = ModelOptions(order, Smoothing(smoothing), prune, best_followers, keep_counts)
    with log_reads() as log, track_progress() as progress:
        train(paths, output, TrainingOptions(corpus, model, resources), progress, force, log)
