"""Each installation method gives a Foreword that works outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from editor_session import Session

pytestmark = pytest.mark.packaging

ROOT = Path(__file__).parents[2]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def run_command(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A git repository with a snapshot of the working tree, including uncommitted files."""
    directory = tmp_path_factory.mktemp("clone")
    for name in run_command("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, directory / name)
    git = ["git", "-C", directory, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Snapshot"]):
        run_command(*git, *step)
    return directory


@pytest.fixture(scope="module")
def packages(clone, tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    run_command(sys.executable, "-m", "build", "--outdir", dist, clone)
    return {"wheel": next(dist.glob("*.whl")), "sdist": next(dist.glob("*.tar.gz")), "git": f"git+{clone.as_uri()}"}


def test_wheel_contains_model_notices_and_does_not_exceed_40_megabytes(packages):
    names = zipfile.ZipFile(packages["wheel"]).namelist()
    assert {"foreword/data/NOTICES.md", "foreword/data/licences/pocketsphinx.txt"} <= set(names)
    assert {name.partition("/")[0] for name in names if ".dist-info" not in name} == {"foreword", "foreword_ls"}
    assert packages["wheel"].stat().st_size <= 40_000_000


@pytest.mark.parametrize("installer", ["pip", "uv tool"])
@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_installed_cli_and_server_return_suggestions(packages, kind, installer, tmp_path):
    scripts = tmp_path / "environment" / SCRIPTS
    if installer == "pip":
        run_command(sys.executable, "-m", "venv", scripts.parent)
        run_command(scripts / "python", "-m", "pip", "install", "--no-compile", packages[kind])
    else:
        uv_environment = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(scripts)}
        run_command(
            sys.executable,
            "-m",
            "uv",
            "tool",
            "install",
            "--python",
            sys.executable,
            packages[kind],
            env=os.environ | uv_environment,
        )
    assert run_command(scripts / "foreword", "predict", "Thank you very ", "-n", 1, cwd=tmp_path) == "much\n"
    with Session(command=[scripts / "foreword-ls"], cwd=tmp_path) as session:
        assert session.open_buffer(text="Thank you very ").get_ghost_text() == "much"


@pytest.mark.skipif(os.name == "nt", reason="the README's commands are for a POSIX shell")
def test_readme_commands_succeed(clone, tmp_path):
    blocks = re.findall(r"```(\w+)\n(.*?)```", (clone / "README.md").read_text("utf-8"), re.DOTALL)
    (install,) = (text for _, text in blocks if "pip install . " in text)
    assert run_command("sh", "-ec", install, cwd=clone).splitlines()[-5] == "to"

    shutil.copytree(clone / "docs", tmp_path / "notes", ignore=shutil.ignore_patterns("images"))
    search_path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    (usage_example,) = (text for _, text in blocks if "foreword train" in text)
    run_command("sh", "-ec", usage_example, cwd=tmp_path, env=os.environ | search_path)
    assert {"mine.db", "report.html"} <= {path.name for path in tmp_path.iterdir()}
    (python,) = (text for language, text in blocks if language == "python")
    assert run_command(clone / ".venv/bin/python", "-c", python, cwd=tmp_path).split()[0] == "to"
