"""Overwrite rules and cleanup of the commands, tested in real processes."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from trained_models import generate_text, load_model, run_cli_ok

FOREWORD = [sys.executable, "-m", "foreword.cli"]
SMALL_SWEEP = "sweep a.txt --order 1 --smoothing laplace --words 5"
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions, limits or file names")


def run_foreword(arguments, **options):
    arguments = arguments.split() if isinstance(arguments, str) else arguments
    return subprocess.run([*FOREWORD, *arguments], capture_output=True, timeout=300, **options)


def read_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def list_work_directories():
    return list(Path().glob(".foreword-*"))


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    for seed, name in enumerate(["a.txt", "b.txt", "corpus/diary"]):
        Path(name).write_text(generate_text(100, seed))
    run_cli_ok("train", "a.txt", "-o", "m1.db")
    shutil.copy("m1.db", "m2.db")
    shutil.copy(Path(__file__).parent / "store/samples/personal-1.db", "personal.db")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("report --json a.txt b.txt -o r.html", "a.txt: it exists, and is not a corpus report's JSON"),
        ("report -o a.txt b.txt", "a.txt: it exists, and is not a corpus report"),
        ("sweep -o a.txt b.txt", "a.txt: it exists, and is not a sweep's page"),
        ("export -o m1.db m2.db", "m1.db: it exists, and is not an ARPA file"),
        ("train corpus -o corpus/diary", "diary: it exists, and is not a model store"),
        ("train corpus -o personal.db", "personal.db: it exists, and is not a model store"),
        ("import m1.db -o m1.db", "m1.db: it is also an input"),
        ("train a.txt -o -", "cannot be written to standard output"),
    ],
)
def test_unrelated_file_is_not_overwritten(arguments, message):
    before = read_files()
    result = run_foreword(arguments)
    assert (result.returncode, read_files()) == (1, before)
    assert message in result.stderr.decode()


@pytest.mark.parametrize(
    "arguments",
    [
        "train a.txt -o out",
        "export m1.db -o out",
        "export m1.db --format csv -o out.gz",
        "report a.txt --language pl -o out",
        "report a.txt --language pl -o - --json out",
        f"{SMALL_SWEEP} -o out",
    ],
)
def test_force_is_required_only_for_unrelated_file(arguments):
    output = Path(arguments.split()[-1])
    output.write_bytes(b"a diary")
    output.chmod(0o640)
    mode = output.stat().st_mode
    run_cli_ok(*arguments.split(), "--force")
    first_inode = output.stat().st_ino
    run_cli_ok(*arguments.split())
    assert output.read_bytes() != b"a diary"
    assert output.stat().st_ino != first_inode
    assert output.stat().st_mode == mode


@posix_only
def test_new_file_permissions_follow_umask():
    run_foreword("train a.txt -o new.db", umask=0o027, check=True)
    assert stat.S_IMODE(Path("new.db").stat().st_mode) == 0o640


def test_a_dash_is_standard_output():
    run_cli_ok("export", "m1.db", "-o", "m1.arpa")
    before = read_files()
    assert run_foreword("export m1.db -o -").stdout == Path("m1.arpa").read_bytes()
    assert run_cli_ok(*SMALL_SWEEP.split(), "-o", "-").endswith("</html>")
    assert read_files() == before


def test_work_directory_is_removed_only_after_its_process_dies(wait_until):
    Path(".foreword-notes").mkdir()
    Path(".foreword-notes/mine").touch()
    with subprocess.Popen([*FOREWORD, "train", "-", "-o", "m1.db", "--workers", "1"], stdin=subprocess.PIPE) as process:
        process.stdin.write(generate_text(100).encode() * 500)
        process.stdin.flush()
        wait_until(lambda: list(Path().glob(".foreword-*/*.text")))
        run_foreword("export m2.db -o m2.csv", check=True)
        process.kill()
    assert list(Path().glob(".foreword-*/*.text"))
    run_foreword("train b.txt -o m2.db", check=True)
    assert list_work_directories() == [Path(".foreword-notes")]
    assert load_model(Path("m1.db")).scores


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_out_of_memory_reports_error():
    Path("large.txt").write_text(generate_text(2000) * 100)
    # The limit is set after the imports, whose size depends on the machine.
    program = """
import resource, psutil, foreword.train.training, foreword.cli
limit = psutil.Process().memory_info().vms + 30_000_000
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
foreword.cli.main()
"""
    command = [sys.executable, "-c", program, "train", "large.txt", "-o", "m1.db", "--workers", "1"]
    assert subprocess.run(command, capture_output=True).stderr.startswith(b"Error: The memory ran out")
    assert not list_work_directories()


@posix_only
@pytest.mark.parametrize("arguments", ["train NAME -o m1.db", "info NAME", "info m1.db NAME"])
def test_control_characters_in_file_name_are_replaced(arguments):
    result = run_foreword([part.replace("NAME", "a\x1b]0;title\x07.txt") for part in arguments.split()])
    assert "a\ufffd]0;title\ufffd.txt" in result.stderr.decode()
