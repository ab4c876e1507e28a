"""Plain tables for a terminal or a pipe."""

from collections.abc import Mapping, Sequence

import click


def replace_unprintable(text: str) -> str:
    """Replace unprintable characters, so that file names and contents cannot send escape sequences to the terminal."""
    return "".join(character if character.isprintable() or character == "\n" else "\ufffd" for character in text)


def print_table(rows: Sequence[Mapping[str, str]], text_column_count: int) -> None:
    """Print `rows` under a header of their keys. The first `text_column_count` columns align left, the rest right."""
    lines = [list(rows[0]), *([replace_unprintable(cell) for cell in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell.ljust(width) if column < text_column_count else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        click.echo("  ".join(cells).rstrip())
