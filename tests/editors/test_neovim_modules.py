"""The dependencies between the Neovim plugin's Lua modules."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

MODULE_DIRECTORY = Path(__file__).parents[2] / "editors" / "nvim" / "lua" / "foreword"


def find_required_modules(path):
    # A single-quoted string is a message, or a command that Neovim runs later.
    code = re.sub(r"'[^'\n]*require[^'\n]*'", "", path.read_text(encoding="utf-8"))
    return {name or "init" for name in re.findall(r'require\("foreword\.?(\w*)"\)', code)}


def test_required_modules_exist_and_form_no_cycle():
    dependencies = {path.stem: find_required_modules(path) for path in MODULE_DIRECTORY.glob("*.lua")}
    assert "buffer" in dependencies["init"]
    assert set(TopologicalSorter(dependencies).static_order()) == dependencies.keys()
