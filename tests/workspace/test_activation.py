"""`Workspace.activate_document`, which the session calls before each request."""

from pathlib import Path


def test_view_is_the_same_object_until_the_index_changes(project):
    draft, _ = project.write_files({"north.md": "We visit Brackenridge in May.\n"}).open_draft("I called ")
    workspace, path = project.predictor.workspace, project.directory / "today.md"
    view = workspace.activate_document(path)
    assert view.get_word_index("brackenridge") is not None
    draft.edit(draft.end, draft.end, "them")
    assert workspace.activate_document(path) is view
    assert workspace.activate_document(Path(str(path))) is view

    project.write_files({"south.md": "We met Quorblex there.\n"})
    workspace.wait()
    assert view.get_word_index("quorblex") is None
    assert workspace.activate_document(path).get_word_index("quorblex") is not None
    draft.close()


def test_document_outside_the_workspace_has_no_view(project, tmp_path):
    draft, _ = project.write_files({"north.md": "We visit Brackenridge in May.\n"}).open_draft("I called ")
    assert project.predictor.workspace.activate_document(tmp_path / "outside.md") is None
    draft.close()
