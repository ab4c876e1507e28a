"""The `foreword` command line."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from foreword import __version__, blas
from foreword.cli.tables import replace_unprintable
from foreword.errors import ForewordError

# Each module defines a click command named `command`, and is imported on first use.
_MODULE_BY_COMMAND = {
    "predict": "predict",
    "try": "try_it",
    "train": "train",
    "import": "import_arpa",
    "export": "export",
    "info": "info",
    "eval": "evaluate",
    "sweep": "sweep",
    "report": "report",
    "learn": "learn",
    "learned": "learned",
    "forget": "forget",
    "stats": "stats",
    "download": "download",
}
# On Windows, click expands wildcards and variables in every argument, which would corrupt text and patterns.
_PATH_ONLY_COMMANDS = frozenset({"train", "eval", "sweep", "report"})
_OUT_OF_MEMORY = "The memory ran out. Use a smaller input, or a lower --memory if the command has that option."


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_BY_COMMAND)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_BY_COMMAND:
            return None
        command: click.Command = import_module(f"{__name__}.{_MODULE_BY_COMMAND[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ForewordError as error:
            raise click.ClickException(replace_unprintable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException(_OUT_OF_MEMORY) from error
        except click.UsageError as error:
            raise click.UsageError(replace_unprintable(error.format_message()), error.ctx) from error


@click.group(cls=_LazyGroup, name="foreword")
@click.version_option(__version__, message="%(prog)s %(version)s")
def foreword() -> None:
    """Predictive text for people who write prose in a code editor."""


def main() -> None:
    blas.default_to_one_thread()
    # Windows encodes redirected output in a code page that lacks most scripts.
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    foreword(windows_expand_args=not _PATH_ONLY_COMMANDS.isdisjoint(sys.argv[1:2]))
