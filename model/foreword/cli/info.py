"""`foreword info`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from foreword.cli.tables import replace_unprintable


@click.command("info")
@click.argument("model")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, with an entry for each store.")
def command(model: str, as_json: bool) -> None:
    """Describe a store, or the stores of a language such as `en`."""
    # The store modules are imported lazily: they would add 100 ms to this command's --help.
    from foreword.languages.bundle import resolve_model_paths

    stores = [_read_store_info(path) for path in resolve_model_paths(model)]
    click.echo(json.dumps(stores, indent=2) if as_json else "\n\n".join(map(_format_store_info, stores)))


def _read_store_info(path: Path) -> dict[str, Any]:
    from foreword.store.reader import Store

    with Store(path) as store:
        contents = {"ngrams": store.ngram_counts, "counts": store.vocabulary.counts is not None}
        return {"path": str(path), "bytes": path.stat().st_size, **contents, **asdict(store.metadata)} | {
            "side_tables": sorted(store.side_tables)
        }


def _format_store_info(info: dict[str, Any]) -> str:
    size, ngrams = info["bytes"], info["ngrams"]
    rows = {
        "size": f"{size / 1e6:,.1f} MB, {size / max(sum(ngrams), 1):,.2f} bytes an n-gram",
        "order": info["order"],
        "smoothing": info["smoothing"],
        "probabilities": info["probabilities"],
        "raw counts": info["counts"],
        **{f"{order}-grams": count for order, count in enumerate(ngrams, 1)},
        "side tables": info["side_tables"],
    }
    details = info["details"] if isinstance(info["details"], dict) else {}
    visible_rows = [(name, value) for name, value in [*rows.items(), *details.items()] if value not in (None, [], {})]
    lines = [info["path"], *(f"  {name.replace('_', ' '):<15} {_format_value(value)}" for name, value in visible_rows)]
    return "\n".join(map(replace_unprintable, lines))


def _format_value(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3g}"
        case list():
            return ("; " if any(isinstance(item, list | dict) for item in value) else ", ").join(
                map(_format_value, value)
            )
        case dict():
            return ", ".join(f"{name} {_format_value(item)}" for name, item in value.items())
    return str(value)
