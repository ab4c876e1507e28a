"""`foreword learned`"""

import json

import click

from foreword.cli.tables import replace_unprintable
from foreword.learning.overview import list_learned_entries
from foreword.store.personal import get_default_store_path


@click.command("learned")
@click.argument("prefix", default="")
@click.option("--json", "as_json", is_flag=True, help="Print a list of objects with text, kind and count.")
def command(prefix: str, as_json: bool) -> None:
    """List the words and passages in the personal store that can be suggested.

    With PREFIX, list only the entries in which a word starts with it.
    """
    entries = list_learned_entries(get_default_store_path(), prefix)
    if as_json:
        click.echo(json.dumps([entry.to_json() for entry in entries], ensure_ascii=False, indent=2))
    elif entries:
        click.echo("\n".join(replace_unprintable(entry.text.replace("\n", "⏎").expandtabs()) for entry in entries))
    else:
        click.echo(
            f"Nothing{' like that' * bool(prefix)} is offered from "
            f"{replace_unprintable(str(get_default_store_path()))}.",
            err=True,
        )
