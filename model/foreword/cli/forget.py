"""`foreword forget`"""

import click

from foreword.learning.forgetting import forget_texts
from foreword.store.personal import get_default_store_path


@click.command("forget")
@click.argument("words", nargs=-1)
@click.option("--all", "erase_all", is_flag=True, help="Erase everything that was learned.")
def command(words: tuple[str, ...], erase_all: bool) -> None:
    """Erase WORDS from the personal store, and overwrite their bytes on disk."""
    if bool(words) == erase_all:
        raise click.UsageError("Give either some words or --all.")
    click.echo(forget_texts(get_default_store_path(), words or None))
