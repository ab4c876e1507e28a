"""`foreword try`"""

import sys

import click

from foreword.cli.options import markdown_option, model_option, neural_option, syntax_option
from foreword.errors import ForewordError
from foreword.session.predictor import Predictor
from foreword.text.markup import Syntax


@click.command("try")
@model_option
@neural_option
@click.option("-n", "count", type=click.IntRange(1, 9), default=5, show_default=True, help="Number of suggestions.")
@syntax_option
@markdown_option
def command(models: tuple[str, ...], neural: bool, count: int, syntax: str, markdown: bool) -> None:
    """Type with suggestions in the terminal.

    Nothing that you type here is saved or learned.
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ForewordError("`foreword try` needs a terminal. In a script or a pipe, use `foreword predict`.")
    # Imported lazily: prompt_toolkit would add 190 ms to `foreword --help`.
    from foreword.cli.terminal_editor import KEY_HELP, TerminalEditor

    with Predictor(models, neural=neural, interactive=True, trailing_space=True) as predictor:
        editor = TerminalEditor(predictor.open(syntax=Syntax.MARKDOWN if markdown else syntax), count)
        click.secho(f"{KEY_HELP}\n", dim=True)
        editor.run()
