"""Renders a Jinja template, with autoescaping, to an output file."""

from pathlib import Path

import jinja2

from foreword import __version__
from foreword.io.outputs import open_output

_MISSING = "–"


def write_page(template: str, path: Path, **values: object) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=_format_number, percent=_format_percent, size=format_size)
    html = environment.get_template(template).render(version=__version__, **values)
    with open_output(path) as file:
        file.write(html)


def _format_number(value: float | None, decimals: int = 0) -> str:
    return _MISSING if value is None else f"{value:,.{decimals}f}"


def _format_percent(share: float, decimals: int = 1) -> str:
    resolution = 10.0**-decimals
    return f"<{resolution:.{decimals}f}%" if 0 < 100 * share < resolution / 2 else f"{share:.{decimals}%}"


def format_size(size: int | None) -> str:
    if size is None:
        return _MISSING
    for unit, scale in [("GB", 1e9), ("MB", 1e6), ("kB", 1e3)]:
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size} B"
