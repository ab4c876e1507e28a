"""`foreword import`."""

from pathlib import Path

import click

from foreword.cli.progress import track_progress
from foreword.cli.training_options import encoding_option, force_option, model_output_option


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@model_output_option
@force_option
@encoding_option
def command(file: Path, output: Path, force: bool, encoding: str | None) -> None:
    """Create a store from an ARPA file, such as one written by KenLM.

    FILE may be compressed, or - for standard input.
    """
    # Imported lazily: it would add 290 ms to this command's --help.
    from foreword.train.importing import import_arpa

    with track_progress():
        import_arpa(file, output, force, encoding)
