import pytest

from foreword.languages.cache import IDENTIFIER_TABLE, LanguageCache


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """An empty language cache, for tests that inspect or damage it."""
    for variable in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / "cache"))
    return LanguageCache()


@pytest.fixture(scope="session")
def table_path():
    return LanguageCache().wait_for_file(IDENTIFIER_TABLE)
