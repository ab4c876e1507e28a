import pytest

from foreword.store.personal import get_default_store_path
from git_repositories import isolate_home
from personal_store import StoreFile


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return isolate_home(monkeypatch, tmp_path / "home")


@pytest.fixture
def store():
    return StoreFile(get_default_store_path())
