"""`foreword predict`, as scripts use it."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from foreword.cli import foreword
from trained_models import run_cli_error, run_cli_ok


def test_predict_prints_words_or_json():
    assert CliRunner().invoke(foreword, ["predict", "Thank you very ", "-n", "1"]).output == "much\n"
    suggestions = json.loads(CliRunner().invoke(foreword, ["predict", "Thank you very m", "--json"]).output)
    assert [(each["text"], each["typed"]) for each in suggestions][:1] == [("much", "m")]
    assert 0.5 < suggestions[0]["probability"] <= 1
    missing = CliRunner().invoke(foreword, ["predict", "a ", "--model", "nowhere.db"])
    assert (missing.exit_code, "nowhere.db does not exist" in missing.output) == (1, True)


@pytest.mark.parametrize("text", ["- Thank you very ", "-- Thank you very ", "-5 is cold. Thank you very "])
def test_text_may_start_with_a_dash(text):
    assert run_cli_ok("predict", text, "-n", 1) == run_cli_ok("predict", "-n", 1, text) == "much\n"


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_is_read_from_standard_input(ending, encoding):
    assert run_cli_ok("predict", "-", "-n", 1, stdin=f"Café.\nThank you very {ending}".encode(encoding)) == "much\n"


@pytest.mark.parametrize(
    ("option", "code"), [(["--markdown"], "```\n"), (["--syntax", "latex"], "\\begin{verbatim}\n")]
)
def test_only_the_prose_of_a_markup_is_completed(option, code):
    assert run_cli_ok("predict", "Thank you very ", "-n", 1, *option) == "much\n"
    assert run_cli_ok("predict", f"{code}Thank you very ", "-n", 1) == "much\n"
    assert run_cli_ok("predict", f"{code}Thank you very ", *option) == ""


def test_ghost_option_prints_ghost_text_or_nothing():
    assert [run_cli_ok("predict", "--ghost", text) for text in ("It took approxim", "It was a ")] == [
        "approximately\n",
        "",
    ]


def test_each_line_is_answered_before_the_next_is_sent():
    command = [sys.executable, "-m", "foreword.cli", "predict", "-", "--lines", "-n", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        responses = []
        for text in ("Thank you very ", "www.inform", "I look forward "):
            print(text, file=process.stdin, flush=True)
            responses.append(process.stdout.readline().split())
    assert [(response[:1], len(response)) for response in responses] == [(["much"], 2), ([], 0), (["to"], 2)]
    assert "Give - for TEXT" in run_cli_error("predict", "--lines", "some text")
