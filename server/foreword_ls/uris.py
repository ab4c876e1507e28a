"""Conversions from document URIs to file paths."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from pygls.uris import to_fs_path


def get_file_path(uri: str) -> Path | None:
    """Return None for an unsaved buffer, or any other URI whose scheme is not `file`."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path else None


def get_file_name(uri: str) -> str:
    return unquote(urlsplit(uri).path).rpartition("/")[2]


def get_save_path(uri: str) -> Path | None:
    """Return the file that the document at `uri` is saved to. For a notebook cell, that is the notebook."""
    scheme, _, rest = uri.partition(":")
    return get_file_path(f"file:{rest.partition('#')[0]}" if scheme == "vscode-notebook-cell" else uri)
