"""`foreword eval`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from foreword.cli.options import model_option, neural_option
from foreword.cli.progress import track_progress
from foreword.cli.tables import print_table
from foreword.cli.training_options import corpus_paths_argument, encoding_option, field_option, layout_option, log_reads
from foreword.train.options import CorpusOptions, Layout

if TYPE_CHECKING:
    from foreword.analysis.evaluation import Metrics
    from foreword.analysis.touch_typist import GhostMetrics


@click.command("eval")
@corpus_paths_argument
@model_option
@neural_option
@click.option("--learned", is_flag=True, help="Also use the personal store, read-only.")
@click.option(
    "--workspace",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Also use the files in this directory, except the one being typed.",
)
@layout_option
@field_option
@encoding_option
@click.option(
    "--words", default=6000, show_default=True, type=click.IntRange(1), help="Number of words to type per path."
)
@click.option("--ghost/--no-ghost", default=True, show_default=True, help="Measure ghost text in a second pass.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object, with an entry for each path.")
def command(
    paths: tuple[Path, ...],
    models: tuple[str, ...],
    neural: bool,
    learned: bool,
    workspace: Path | None,
    layout: Layout | None,
    fields: tuple[str, ...],
    encoding: str | None,
    words: int,
    ghost: bool,
    as_json: bool,
) -> None:
    """Measure a model by typing text into the predictor.

    Prints one row for each of PATHS (a file, directory or archive). The personal store is never written.
    """
    # Imported lazily: they would add 330 ms to this command's --help.
    from foreword.analysis.evaluation import evaluate_paths
    from foreword.config import Config

    config = Config(models, learn=learned, neural=neural, workspace_folders=[workspace.resolve()] if workspace else [])
    options = CorpusOptions(layout=layout, fields=fields, encoding=encoding)
    with log_reads() as log, track_progress() as progress:
        results = evaluate_paths(paths, config, words, options, progress, log, ghost)
    if as_json:
        click.echo(json.dumps({name: asdict(metrics) for name, metrics in results.items()}, indent=2))
    else:
        rows = [
            {"input": name, "words": f"{metrics.words:,}"} | format_metric_cells(metrics)
            for name, metrics in results.items()
        ]
        print_table(rows, text_column_count=1)
        if ghost_rows := [
            {"ghost text": name} | _format_ghost_cells(metrics.ghost)
            for name, metrics in results.items()
            if metrics.ghost
        ]:
            click.echo()
            print_table(ghost_rows, text_column_count=1)


def _format_ghost_cells(metrics: GhostMetrics) -> dict[str, str]:
    return {"saved %": f"{metrics.keys_saved:.1f}", "taken": f"{metrics.taken:.1f}", "wasted": f"{metrics.wasted:.1f}"}


def format_metric_cells(metrics: Metrics) -> dict[str, str]:
    return {
        "top-1 %": f"{metrics.top1:.1f}",
        "top-3 %": f"{metrics.top3:.1f}",
        "saved %": f"{metrics.keys_saved:.1f}",
        "unknown %": f"{metrics.unknown:.1f}",
        "perplexity": "-" if metrics.perplexity is None else f"{metrics.perplexity:,.1f}",
        "p50 ms": f"{metrics.p50_ms:.2f}",
        "p99 ms": f"{metrics.p99_ms:.2f}",
    }
