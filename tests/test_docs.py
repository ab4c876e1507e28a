"""The docs, the code and the extension's manifest agree."""

import json
import re
from pathlib import Path

import click
import pytest

from foreword.cli import foreword
from foreword_ls.handlers import create_server
from foreword_ls.settings import RULES, Settings

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
MANIFEST = json.loads((ROOT / "editors/vscode/package.json").read_bytes())["contributes"]
DEFAULTS = {key: json.loads(json.dumps(getattr(Settings, rule.field))) for key, rule in RULES.items()}
COMMANDS = {name: foreword.get_command(None, name) for name in foreword.list_commands(None)}


def get_page(name):
    return PAGES[ROOT / "docs" / name]


def test_settings_page_lists_each_setting_with_its_default():
    rows = re.findall(r"^\| `(\w+)` \| `([^`]+)` \|", get_page("settings.md"), re.MULTILINE)
    assert {key: json.loads(default) for key, default in rows} == DEFAULTS


def test_extension_defaults_match_and_its_settings_are_documented():
    properties = {
        key.removeprefix("foreword."): value for key, value in MANIFEST["configuration"]["properties"].items()
    }
    assert {key: properties[key]["default"] for key in DEFAULTS} == DEFAULTS | {"trailingSpace": True}
    assert [key for key in properties.keys() - DEFAULTS if f"`foreword.{key}`" not in get_page("vscode.md")] == []


def test_editor_commands_are_documented():
    assert set(re.findall(r"`(foreword-ls\.\w+)`", get_page("settings.md"))) == set(
        create_server().protocol.fm.commands
    )
    assert [
        command["title"]
        for command in MANIFEST["commands"]
        if command["title"].rstrip("….") not in get_page("vscode.md")
    ] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_cli_command_and_its_options_are_documented(name):
    (link,) = re.findall(rf"^\| `foreword {name}\b.*\]\(([\w-]+\.md)", get_page("commands.md"), re.MULTILINE)
    manual = (
        get_page(link) + get_page("commands.md") + (get_page("training.md") if "training.md" in get_page(link) else "")
    )
    options = [parameter.opts for parameter in COMMANDS[name].params if isinstance(parameter, click.Option)]
    assert [flags for flags in options if not any(re.search(rf"{flag}\b", manual) for flag in flags)] == []


def test_link_targets_exist_and_readme_lists_every_page():
    for path, text in PAGES.items():
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
        targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
        assert [target for target in targets if not (path.parent / target).exists()] == [], path.name
    assert [path.name for path in list(PAGES)[1:] if f"(docs/{path.name})" not in PAGES[ROOT / "README.md"]] == []
