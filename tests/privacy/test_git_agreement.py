"""On random trees and ignore rules, the policy agrees with `git check-ignore`."""

import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from foreword.learning.discovery import find_importable_files
from foreword.privacy.policy import is_private_file
from foreword.workspace.file_tree import FileTree
from git_repositories import create_repository, requires_git, run_git, write_files

pytestmark = requires_git

SEED_COUNT = 1000 if os.environ.get("HYPOTHESIS_PROFILE") == "thorough" else 60
DIRECTORY_NAMES = ["a", "b", "Docs", "old notes", "x.md", "é"]
FILE_NAMES = ["a.md", "b.txt", "Note.md", "ab.md", "#1.md", "!x.md", "[a].md", "my day.txt", "café.md"]
GLOBS = [
    *("*", "**", "*.md", "*.TXT", "?", "??.md", "a*", "[ab]", "[!a]*", "[a-c].*", "[[:upper:]]*", "docs", "note.md"),
    *(r"\#1.md", r"\!x.md", r"\[a\].md", r"old\ notes", "caf?.md", "caf??.md", "[a"),
]
# gitignore(5) says that `a**/b` means `a*/b`. Git 2.56 and dulwich do so, but git 2.39 lets it match `a/c/b` too.
if shutil.which("git") and tuple(map(int, re.findall(rb"\d+", subprocess.check_output(["git", "version"])))) >= (2, 56):
    GLOBS.append("a**")


def generate_path(generator):
    return "/".join([*generator.choices(DIRECTORY_NAMES, k=generator.randint(0, 3)), generator.choice(FILE_NAMES)])


def generate_pattern(generator):
    length = generator.choice([1, 1, 1, 2, 2, 3])
    parts = [generator.choice(generator.choice([DIRECTORY_NAMES, GLOBS, ["**", "*"]])) for _ in range(length - 1)]
    parts.append(generator.choice(generator.choice([DIRECTORY_NAMES, FILE_NAMES, GLOBS])))
    prefix = generator.choice(["", "", "!"]) + generator.choice(["", "", "/"])
    return prefix + "/".join(parts) + generator.choice(["", "", "", "/", " "])


def generate_rules(generator):
    line_end = generator.choice(["\n", "\r\n"])
    return line_end.join(generate_pattern(generator) for _ in range(generator.randint(1, 5))) + line_end


def generate_repository(generator, directory):
    """Return a working tree with 40 random paths, ignore files at every level, and some tracked files."""
    root = create_repository(directory, {".git/info/exclude": generate_rules(generator)})
    run_git(root, "config", "core.ignorecase", generator.choice(["true", "false", "yes"]))
    if generator.random() < 0.3:
        run_git(root, "commit", "--allow-empty", "-m", "Start")
        run_git(root, "worktree", "add", "--detach", f"{directory}-linked")
        root = Path(f"{directory}-linked")
    names = sorted({generate_path(generator) for _ in range(40)})
    write_files(root, dict.fromkeys(names, ""))
    for parent in [root, *((root / name).parent for name in generator.sample(names, 5))]:
        write_files(parent, {".gitignore": generate_rules(generator)})
    run_git(root, "add", "--force", "--", *generator.sample(names, 4))
    run_git(root, "update-index", "--index-version", generator.choice("24"))
    return root, {root / name for name in names}


def query_ignored_paths(root, paths):
    """Without --no-index, git reads the path `[a].md` as a glob, and treats it as tracked if `a.md` is."""
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=root).decode().split("\0")
    names = "".join(f"{path.relative_to(root).as_posix()}\0" for path in paths - {root / name for name in tracked})
    command = ["git", "check-ignore", "--no-index", "--stdin", "-z"]
    result = subprocess.run(command, cwd=root, input=names.encode(), capture_output=True)
    assert result.returncode in (0, 1), result.stderr
    return {root / name for name in result.stdout.decode().split("\0") if name}


@pytest.mark.parametrize("seed", range(SEED_COUNT))
def test_typing_learn_and_workspace_agree_with_git(tmp_path, home, seed):
    generator = random.Random(seed)
    if generator.random() < 0.5:
        write_files(home, {".config/git/ignore": generate_rules(generator)})
    else:
        write_files(home, {".gitconfig": "[core]\nexcludesFile = ~/ignored\n", "ignored": generate_rules(generator)})
    root, paths = generate_repository(generator, tmp_path / "outer")
    allowed = walked = paths - query_ignored_paths(root, paths)
    if generator.random() < 0.5:
        nested_root, nested_paths = generate_repository(generator, tmp_path / "inner")
        nested_allowed = nested_paths - query_ignored_paths(nested_root, nested_paths)
        target = nested_root.rename(root / "nested")
        nested_paths, nested_allowed = (
            {target / path.relative_to(nested_root) for path in group} for group in (nested_paths, nested_allowed)
        )
        paths, allowed = paths | nested_paths, allowed | nested_allowed
        walked = walked if query_ignored_paths(root, {target}) else allowed

    assert {path for path in paths if not is_private_file(path, ())} == allowed
    assert set(find_importable_files([root])[0]) == walked
    tree = FileTree(root, (), lambda: None)
    tree.load_root_policy()
    tree.scan_if_empty()
    assert set(map(Path, tree.files)) == walked
    assert set(filter(tree.allows_file, paths)) == walked
