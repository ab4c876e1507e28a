"""Installs the `neural` extra into the running environment, for `foreword download --install`."""

import importlib
import importlib.metadata
import platform
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec

from foreword.errors import ForewordError

_EXTRA = re.compile(r"""(.+); extra == ['"]neural['"]""")
# The messages of pip and uv for a package that has no build for this Python version or platform.
_NO_BUILD = re.compile(
    r"(?:No matching distribution|no (?:usable )?wheels|a source distribution or wheel).*", re.IGNORECASE
)
_NETWORK_ERROR = re.compile(r"Retrying|Failed to fetch|Could not fetch|certificate", re.IGNORECASE)
_PLATFORMS = "Python 3.14, on 64-bit Windows, on Linux with glibc, and on macOS 14 or later with Apple silicon"
_MAX_QUOTED_LINE_COUNT = 6


def install_libraries() -> None:
    """Install the extra's requirements, but only in a virtual environment. Foreword itself is not reinstalled."""
    if sys.prefix == sys.base_prefix:
        raise ForewordError(
            f"{sys.executable} is not in a virtual environment, so nothing was installed. "
            'Install Foreword\'s `neural` extra there yourself: `pip install ".[neural]"` in its source directory.'
        )
    requirements = [match[1] for line in importlib.metadata.requires("foreword") or [] if (match := _EXTRA.match(line))]
    command = [*_get_install_command(), "--only-binary", ":all:", *requirements]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise ForewordError(_format_install_error(result.stderr))
    importlib.invalidate_caches()


def _get_install_command() -> list[str]:
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", sys.executable]
    if find_spec("pip"):
        return [sys.executable, "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input"]
    raise ForewordError(f"{sys.executable} has no pip, and uv is not on PATH. Install either one, and try again.")


def _format_install_error(output: str) -> str:
    output_tail = "\n".join(output.strip().splitlines()[-_MAX_QUOTED_LINE_COUNT:])
    if "Missing dependencies for SOCKS" in output:
        advice = "pip cannot use a SOCKS proxy without PySocks. Install uv, which can, and try again."
    elif _NETWORK_ERROR.search(output):
        advice = "Check the network and your proxy settings, and try again."
    elif _NO_BUILD.search(" ".join(output.split())):
        environment = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
        advice = f"They have no build for {environment}. The model needs {_PLATFORMS}. Foreword works without it."
    else:
        advice = "Fix the error that the installer reports, and try again."
    return f"The neural model's libraries could not be installed. {advice}\n{output_tail}"
