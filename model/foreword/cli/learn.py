"""`foreword learn`"""

from collections.abc import Iterator
from pathlib import Path

import click

from foreword.cli.progress import track_progress
from foreword.cli.tables import replace_unprintable
from foreword.cli.training_options import encoding_option, field_option
from foreword.io.read_log import ReadLog
from foreword.learning.discovery import find_importable_files
from foreword.learning.file_import import import_files
from foreword.store.personal import QuarantinedError, get_default_store_path


@click.command("learn")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path), metavar="PATH...")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Files to exclude, in addition to private files.")
@field_option
@encoding_option
def command(paths: tuple[Path, ...], exclude: tuple[str, ...], fields: tuple[str, ...], encoding: str | None) -> None:
    """Add prose that you wrote, from files or directories, to the personal store."""
    log = ReadLog()
    files, skipped = find_importable_files(paths, exclude, log)
    with track_progress() as progress:

        def iter_files_with_progress() -> Iterator[Path]:
            for index, file in enumerate(files):
                progress("Learning", index, len(files))
                yield file

        try:
            result = import_files(get_default_store_path(), iter_files_with_progress(), exclude, fields, encoding, log)
        except QuarantinedError as error:
            click.echo(error, err=True)
            result = import_files(get_default_store_path(), iter_files_with_progress(), exclude, fields, encoding, log)
    result.left_out |= skipped
    for line in [*([str(log)] if log.skipped or log.detections else []), *result.details]:
        click.echo(replace_unprintable(line), err=True)
    click.echo(result)
    if result.faults or result.is_empty or result.is_store_full:
        raise SystemExit(1)
