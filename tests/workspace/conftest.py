import re
from dataclasses import replace

import pytest

from foreword import Predictor
from foreword.text.positions import Position
from git_repositories import write_files


class Project:
    """A directory of files, and a predictor with that directory as its workspace."""

    def __init__(self, directory, predictor):
        self.directory, self.predictor = directory, predictor

    def write_files(self, files):
        write_files(self.directory, files)
        return self

    def update_config(self, **options):
        self.predictor.configure(replace(self.predictor.config, **options))
        return self

    def open_draft(self, text, name="today.md", syntax="markdown"):
        """Wait for indexing, and return a draft and its cursor, which is at ▮ or else at the end of `text`."""
        before, _, after = text.partition("▮")
        draft = self.predictor.open(before + after, syntax, path=self.directory / name)
        self.predictor.workspace.wait()
        return draft, Position(before.count("\n"), len(before.rpartition("\n")[2]))

    def get_completions(self, text, name="today.md", syntax="markdown"):
        """Return the non-whitespace chunk before the cursor as it would be after accepting each list item."""
        draft, cursor = self.open_draft(text, name, syntax)
        chunk = re.split(r"\s", text.partition("▮")[0])[-1]
        suggestions = draft.suggest(cursor)
        draft.close()
        return [chunk[: max(len(chunk) - len(item.typed), 0)] + item.text for item in suggestions]

    def get_ghost_text(self, text, name="today.md", syntax="markdown"):
        """Return the text that accepting the inline suggestion would insert."""
        draft, cursor = self.open_draft(text, name, syntax)
        ghost = draft.ghost(cursor)
        draft.close()
        return ghost.text.removeprefix(ghost.typed) if ghost else ""


@pytest.fixture(scope="session")
def shared_predictor():
    with Predictor(learn=False) as predictor:
        yield predictor


@pytest.fixture
def project(shared_predictor, tmp_path):
    directory, defaults = tmp_path / "project", shared_predictor.config
    directory.mkdir()
    yield Project(directory, shared_predictor).update_config(workspace_folders=[directory])
    shared_predictor.configure(defaults)
