"""`foreword download`"""

from contextlib import closing, suppress
from pathlib import Path

import click

from foreword.cli.progress import track_progress
from foreword.errors import ForewordError
from foreword.neural.client import NeuralModel
from foreword.neural.installation import find_missing_libraries, get_model_directory, require_libraries, require_model
from foreword.neural.libraries import install_libraries
from foreword.neural.manifest import SIZES, Manifest
from foreword.neural.messages import Prompt
from foreword.neural.proxies import is_socks_library_missing, normalize_socks_variables

# Editors display these lines as the download progress.
_PROGRESS_INTERVAL_SECONDS = 1


@click.command("download")
@click.argument("directory", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", type=click.Choice(list(SIZES)), help="Model size.  [default: the installed size, or small]")
@click.option("--check", is_flag=True, help="Only verify the installation. Exit with status 1 if it is incomplete.")
@click.option("--install", is_flag=True, help="First install any missing libraries into this environment.")
def command(directory: Path | None, size: str | None, check: bool, install: bool) -> None:
    """Download and prepare the neural model.

    The small model is SmolLM2-135M (270 MB from Hugging Face), and the large one is SmolLM2-360M (725 MB). Installing
    one replaces the other. To install offline, pass a DIRECTORY that contains the model's config.json, tokenizer.json
    and model.safetensors.
    """
    if directory and check:
        raise click.UsageError("--check verifies the installed model, and cannot be combined with DIRECTORY.")
    if directory and size:
        raise click.UsageError("DIRECTORY determines the model size, and cannot be combined with --size.")
    if check and install:
        raise click.UsageError("--check is read-only, and cannot be combined with --install.")
    if check:
        _verify_model(size)
        return
    normalize_socks_variables()
    if install and (find_missing_libraries() or is_socks_library_missing()):
        click.echo("Installing the libraries", err=True)
        with track_progress():
            install_libraries()
    if not directory:
        with suppress(ForewordError):
            size = size or Manifest.read(get_model_directory()).size
            _verify_model(size)
            return
    require_libraries()
    if not directory and is_socks_library_missing():
        raise ForewordError("A SOCKS proxy needs the socksio library. Run `foreword download --install`.")
    # Requires the optional `neural` extra, which --install may have just installed.
    from foreword.neural.preparation import prepare_model

    with track_progress(_PROGRESS_INTERVAL_SECONDS) as progress:
        prepare_model(get_model_directory(), directory or size or "small", progress)
    _print_ready_message(Manifest.read(get_model_directory()).size)


def _verify_model(size: str | None) -> None:
    """Load the model as the server does and run one request. Raise `ForewordError` if it fails or is not `size`."""
    with closing(NeuralModel(require_model(), list)) as model:
        if size not in (None, model.manifest.size):
            raise ForewordError(
                f"The neural model is the {model.manifest.size} one. Run `foreword download --size {size}`."
            )
        model.predict_separators(Prompt("Ready"))
    _print_ready_message(model.manifest.size)


def _print_ready_message(size: str) -> None:
    click.echo(f"The {size} neural model is ready in {get_model_directory()}.")
