"""An in-memory index of the other prose files in a workspace directory. See docs/workspace.md."""
