"""`foreword export`."""

from pathlib import Path

import click

from foreword.cli.progress import track_progress
from foreword.cli.training_options import force_option, output_path_type
from foreword.errors import ForewordError


@click.command("export")
@click.argument("model")
@click.option(
    "-o",
    "--output",
    required=True,
    type=output_path_type,
    metavar="FILE",
    help="Output file, gzipped if it ends in .gz. Use - for standard output.",
)
@force_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["arpa", "csv"]),
    help="[default: csv for a .csv file, otherwise arpa]",
)
def command(model: str, output: Path, force: bool, output_format: str | None) -> None:
    """Write a store as ARPA or CSV."""
    # Imported lazily: they would add 230 ms to this command's --help.
    from foreword.languages.bundle import resolve_model_paths
    from foreword.train.exporting import export_arpa, export_csv

    path, *other_paths = resolve_model_paths(model)
    if other_paths:
        raise ForewordError(
            f"{model} is a mixture. Export one of its stores: {', '.join(map(str, [path, *other_paths]))}"
        )
    is_csv = output_format == "csv" if output_format else output.name.lower().removesuffix(".gz").endswith(".csv")
    with track_progress():
        (export_csv if is_csv else export_arpa)(path, output, force)
