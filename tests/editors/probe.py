"""The client of the test extension in `vscode_probe`, which reports when no edit is in transit."""

import json
import socket
import zipfile
from pathlib import Path

from editors.harness import TIMEOUT, wait_until

SOURCE_DIRECTORY = Path(__file__).with_name("vscode_probe")


def package_probe(directory):
    """Write the extension's .vsix file in `directory`, and return its path."""
    path = directory / "probe.vsix"
    with zipfile.ZipFile(path, "w") as archive:
        for source in SOURCE_DIRECTORY.iterdir():
            archive.write(source, f"extension/{source.name}")
    return path


def read_idle_state(home):
    """Wait until Foreword has handled every earlier event of the page, and the page every resulting edit.

    `home` is VS Code's home directory. Return `isSavePending` (the active tab is dirty, or a save is running) and
    the window's `manualSaveCount`.
    """
    port_file = home / "probe-port"
    port = int(wait_until(lambda: port_file.exists() and port_file.read_text()))
    with socket.create_connection(("127.0.0.1", port), TIMEOUT) as connection, connection.makefile() as response:
        return json.load(response)
