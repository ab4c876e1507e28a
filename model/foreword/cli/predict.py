"""`foreword predict`"""

import json
import re
import sys
from collections.abc import Iterator

import click

from foreword.cli.options import markdown_option, model_option, neural_option, syntax_option
from foreword.cli.training_options import encoding_option
from foreword.completion.suggestion import Suggestion
from foreword.io.decoding import decode_text
from foreword.session.predictor import Predictor
from foreword.text.markup import Syntax

# No option name contains whitespace, so an argument that matches is text, such as a list item.
_DASHED_TEXT = re.compile(r"-(?!m|-model=).*\s", re.DOTALL)


class _TextCommand(click.Command):
    """Accepts a TEXT argument that starts with a dash."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" not in args and (texts := list(filter(_DASHED_TEXT.match, args))):
            args = [*(argument for argument in args if argument not in texts), "--", *texts]
        return super().parse_args(ctx, args)


@click.command("predict", cls=_TextCommand)
@click.argument("text")
@model_option
@neural_option
@click.option("-n", "count", type=click.IntRange(1, 1000), default=5, show_default=True, help="Number of suggestions.")
@syntax_option
@markdown_option
@click.option("--ghost", is_flag=True, help="Print the ghost text, if any, instead of the list.")
@click.option("--lines", is_flag=True, help="Stream one line of output for each line of standard input.")
@encoding_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with probabilities.")
def command(
    text: str,
    models: tuple[str, ...],
    neural: bool,
    count: int,
    syntax: str,
    markdown: bool,
    ghost: bool,
    lines: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Suggest words for the end of TEXT, best first. With - for TEXT, read it from standard input.

    End TEXT with a space for the next word; otherwise its last word is completed.
    """
    if lines and text != "-":
        raise click.UsageError("--lines reads standard input. Give - for TEXT.")
    syntax = Syntax.MARKDOWN if markdown else syntax
    with Predictor(models, neural=neural) as predictor:
        for input_text in _read_standard_input(lines, encoding) if text == "-" else [text]:
            suggestions = (
                [predictor.ghost(input_text, syntax)] if ghost else predictor.suggest(input_text, count, syntax)
            )
            _print_suggestions(list(filter(None, suggestions)), lines, as_json)


def _read_standard_input(by_line: bool, encoding: str | None) -> Iterator[str]:
    """Yield standard input, whole or by line, without the final newline that `echo` or an editor appends."""
    # A single line is too short for encoding detection.
    encoding = encoding or ("utf-8" if by_line else None)
    for data in sys.stdin.buffer if by_line else [sys.stdin.buffer.read()]:
        yield decode_text(data, "Standard input", encoding).removesuffix("\n")


def _print_suggestions(suggestions: list[Suggestion], on_one_line: bool, as_json: bool) -> None:
    if as_json:
        rows = [
            {"text": suggestion.text, "typed": suggestion.typed, "probability": suggestion.probability}
            for suggestion in suggestions
        ]
        click.echo(json.dumps(rows, ensure_ascii=False))
    elif on_one_line:
        click.echo("\t".join(" ".join(suggestion.text.split()) for suggestion in suggestions))
    elif suggestions:
        click.echo("\n".join(suggestion.text.strip() for suggestion in suggestions))
