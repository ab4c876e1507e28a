"""`foreword stats`"""

import json

import click

from foreword.cli.tables import replace_unprintable
from foreword.learning.overview import read_stats
from foreword.store.personal import get_default_store_path


@click.command("stats")
@click.option("--json", "as_json", is_flag=True, help="Print an object with today, week, total, path and bytes.")
def command(as_json: bool) -> None:
    """Show the number of keys saved, and the path of the personal store."""
    usage = read_stats(get_default_store_path())
    if as_json:
        click.echo(json.dumps(usage._asdict(), ensure_ascii=False, indent=2))
        return
    size = f"{usage.bytes / 1e6:,.2f} MB" if usage.bytes else "not made yet"
    click.echo(f"Keys saved: {usage.today:,} today, {usage.week:,} this week, {usage.total:,} in all.")
    click.echo(f"Personal store: {replace_unprintable(usage.path)} ({size}).")
