"""`foreword sweep`."""

import json
import shlex
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from foreword.analysis.report import require_report_extra
from foreword.cli.evaluate import format_metric_cells
from foreword.cli.progress import track_progress
from foreword.cli.tables import print_table, replace_unprintable
from foreword.cli.training_options import (
    corpus_options,
    corpus_paths_argument,
    force_option,
    format_corpus_arguments,
    log_reads,
    output_path_type,
    parse_counts,
    resource_options,
)
from foreword.errors import ForewordError
from foreword.train.options import CorpusOptions, Grid, Resources, Smoothing

if TYPE_CHECKING:
    from foreword.analysis.sweep import SweepRow


@click.command("sweep")
@corpus_paths_argument
@click.option("--order", "orders", multiple=True, type=int, metavar="N", help="N-gram order to try.  [default: 1 to 5]")
@click.option(
    "--smoothing",
    "smoothings",
    multiple=True,
    type=click.Choice([method.value for method in Smoothing]),
    help="Smoothing method to try.  [default: all]",
)
@click.option(
    "--prune",
    "prunes",
    multiple=True,
    type=parse_counts,
    metavar="C,C,...",
    help="Pruning thresholds to try.  [default: 0 and 0,0,1]",
)
@click.option(
    "--words", default=3000, show_default=True, type=click.IntRange(1), help="Number of words to type per model."
)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, with an entry for each model.")
@click.option(
    "-o",
    "--output",
    type=output_path_type,
    metavar="FILE.html",
    help="Also write an HTML page with plots. Use - for standard output.",
)
@force_option
@corpus_options
@resource_options
def command(
    paths: tuple[Path, ...],
    orders: tuple[int, ...],
    smoothings: tuple[str, ...],
    prunes: tuple[tuple[int, ...], ...],
    words: int,
    as_json: bool,
    output: Path | None,
    force: bool,
    corpus: CorpusOptions,
    resources: Resources,
) -> None:
    """Compare models by order, smoothing and pruning.

    The posts in PATHS are split into 80% for training, 10% for validation and 10% for testing.
    Repeat --order, --smoothing and --prune to try several values.
    """
    # Imported lazily: they would add 450 ms to this command's --help. `sweep_page` needs the `report` extra.
    from foreword.analysis.sweep import run_sweep, select_recommended_row
    from foreword.io.outputs import STANDARD_OUTPUT, OutputKind, check_output

    grid = Grid(orders or Grid.orders, tuple(map(Smoothing, smoothings)) or Grid.smoothings, prunes or Grid.prunes)
    if output:
        require_report_extra()
        check_output(output, OutputKind.SWEEP, paths, force)
    if as_json and output == STANDARD_OUTPUT:
        raise ForewordError("Cannot write both the page and the JSON to standard output. Pass a file path to --output.")
    with log_reads() as log, track_progress() as progress:
        rows = run_sweep(paths, grid, words, corpus, resources, progress, log)
    recommended_row = select_recommended_row(rows)
    options = ["-o", "model.db", *recommended_row.train_options, *format_corpus_arguments(corpus)]
    if output:
        from foreword.analysis.report.sweep_page import write_sweep_page

        # The page may be shared, so it omits the corpus paths.
        write_sweep_page(rows, _format_command_line(["foreword", "train", "CORPUS", *options]), output)
    if as_json:
        click.echo(json.dumps([asdict(row) for row in rows], indent=2))
    elif output != STANDARD_OUTPUT:
        _print_rows(rows, recommended_row)
        click.echo(replace_unprintable(f"\n{_format_command_line(['foreword', 'train', *map(str, paths), *options])}"))


def _print_rows(rows: list[SweepRow], recommended_row: SweepRow) -> None:
    gap_cells = [{"behind best": f"{row.behind_best:.1f}{_format_margin(row.margin)}"} for row in rows]
    cells = [
        _format_model_cells(row) | format_metric_cells(row.validation) | gap
        for row, gap in zip(rows, gap_cells, strict=True)
    ]
    print_table(cells, text_column_count=3)
    assert recommended_row.test, "run_sweep sets `test` on the recommended row"
    saved_cell = {
        "saved %": f"{recommended_row.test.keys_saved:.1f}{_format_margin(recommended_row.test.keys_saved_margin)}"
    }
    click.echo("\nThe smallest model within the margin of the best, on the test posts:")
    print_table(
        [_format_model_cells(recommended_row) | format_metric_cells(recommended_row.test) | saved_cell],
        text_column_count=3,
    )


def _format_margin(margin: float | None) -> str:
    return "" if margin is None else f" ±{margin:.1f}"


def _format_command_line(arguments: list[str]) -> str:
    return subprocess.list2cmdline(arguments) if sys.platform == "win32" else shlex.join(arguments)


def _format_model_cells(row: SweepRow) -> dict[str, str]:
    return {
        "order": str(row.order),
        "smoothing": row.smoothing,
        "prune": ",".join(map(str, row.prune)),
        "n-grams": f"{row.ngrams:,}",
        "MB": f"{row.bytes / 1e6:.1f}",
    }
