"""Options shared by the commands that run the predictor."""

import click

from foreword.text.markup import Syntax

model_option = click.option(
    "--model",
    "-m",
    "models",
    multiple=True,
    default=["auto"],
    show_default=True,
    metavar="MODEL",
    help="auto, a language code or a store path. Can be repeated.",
)
neural_option = click.option("--neural", is_flag=True, help="Also use the neural model (see `foreword download`).")
syntax_option = click.option(
    "--syntax",
    type=click.Choice(list(map(str, Syntax))),
    default=str(Syntax.PLAIN),
    show_default=True,
    help="The markup of the text. Only its prose is completed.",
)
markdown_option = click.option("--markdown", is_flag=True, help="Short for --syntax markdown.")
