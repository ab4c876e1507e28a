"""Constants and helpers that the tests of all editors share."""

import os
import shutil
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
SCRIPTS_DIRECTORY = Path(sysconfig.get_path("scripts"))
PATH = os.pathsep.join([str(SCRIPTS_DIRECTORY), os.environ["PATH"]])
TIMEOUT = 120
DOWNLOAD_TIMEOUT = 600

LONG_SENTENCE = (
    "Seven sailors mended tattered canvas while gulls circled above rusty cranes and tugs pushed heavy barges "
    "past sleepy warehouses toward open water."
)
# Two corpora so small and repetitive that a model of either has one clear prediction.
HARBOUR_CORPUS = "\n\n".join(
    ["Our lighthouse keeper polishes brass lanterns nightly."] * 200
    + ["Señor Müller prefers voilà crème brûlée."] * 200
    + ["Grandmother doesn't whisper secrets anymore."] * 200
    + [LONG_SENTENCE] * 200
    + ["Every harbour sells whelks."] * 400
    + ["Every harbour sells anchors."] * 200
    + ["Every harbour sells maps."] * 100
)
FOREST_CORPUS = "\n\n".join(["Our lighthouse overlooks ancient pine forests."] * 200)
LIST_ORDER = ["whelks", "anchors", "maps"]
SIGNATURE = "With kind regards from all of us,\n  Dr. Ada Brackenridge (Harbour Office)\n- Quay 12, Port Ellen"
PUNCTUATED_TITLE = "Node.js v2.0. Q&A, $5 + tax! (draft) notes"
TWO_SIGNATURES = f"{SIGNATURE}\n\nThat is one.\n\n{SIGNATURE}\n\nThat is two.\n\n"


def require_dependency(dependency, reason):
    """Return `dependency` if it is truthy. Otherwise skip the test with `reason`, or fail it in CI."""
    if not dependency:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{reason}; run .ci/editors")
    return dependency


def require_program(name):
    return require_dependency(shutil.which(name, path=PATH), f"{name} is not installed")


def create_repository(directory):
    """Create a git repository with one note in `directory`."""
    subprocess.run(["git", "init", "--quiet", directory], check=True)
    (directory / "Tide tables.md").write_text("High water comes twice a day.\n")


def write_notes(directory, word):
    """Write two different notes that contain `word`, which is enough for the personal store to offer it."""
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "monday.md").write_text(f"We met the {word} today.\n")
    (directory / "friday.md").write_text(f"Ask about the {word} tomorrow.\n")


def wait_until(read, check=bool, timeout=TIMEOUT):
    """Poll `read` until its value passes `check`, and return that value."""
    deadline = time.monotonic() + timeout
    while not check(value := read()):
        assert time.monotonic() < deadline, f"Timed out after {timeout} s; the last value was {value!r}"
        time.sleep(0.02)
    return value


def wait_until_equal(read, expected, timeout=TIMEOUT):
    return wait_until(read, lambda value: value == expected, timeout)


def wait_until_contains(read, part):
    return wait_until(read, lambda value: part in value)
