import subprocess

import pytest
from playwright.sync_api import sync_playwright

from editors.harness import (
    FOREST_CORPUS,
    HARBOUR_CORPUS,
    PATH,
    PUNCTUATED_TITLE,
    SCRIPTS_DIRECTORY,
    create_repository,
    require_program,
)
from editors.neovim import Neovim
from editors.typist import PHRASES, SEPARATORS
from editors.vscode import launch_vscode
from foreword.store.personal import get_default_store_path
from personal_store import StoreFile


@pytest.fixture(scope="session", autouse=True)
def disable_keyring():
    """No server opens the developer's credential store."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        yield


@pytest.fixture(autouse=True)
def isolate_state_directory(tmp_path_factory, monkeypatch):
    """Without a credential store, a server keeps the personal store's key under XDG_STATE_HOME."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state-home")))


def train_model(directory, text):
    corpus, model = directory / "corpus.txt", directory / "model.db"
    corpus.write_text(text, encoding="utf-8")
    subprocess.run([SCRIPTS_DIRECTORY / "foreword", "train", corpus, "-o", model], check=True, capture_output=True)
    return str(model)


@pytest.fixture(scope="session")
def harbour_model(tmp_path_factory):
    return train_model(tmp_path_factory.mktemp("harbours"), HARBOUR_CORPUS)


@pytest.fixture(scope="session")
def forest_model(tmp_path_factory):
    return train_model(tmp_path_factory.mktemp("forests"), FOREST_CORPUS)


@pytest.fixture(scope="session")
def phrase_model(tmp_path_factory):
    """A model that predicts the words within each of `PHRASES`, but not the next phrase."""
    pairs = [f"Then {first}{separator}{second}." for first in PHRASES for second in PHRASES for separator in SEPARATORS]
    return train_model(tmp_path_factory.mktemp("phrases"), "\n\n".join(pairs * 3))


@pytest.fixture
def unconfigured_neovim(tmp_path, monkeypatch):
    """Neovim before the plugin's `setup` is called."""
    monkeypatch.setenv("PATH", PATH)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    editor = Neovim(tmp_path)
    yield editor
    editor.close()


@pytest.fixture(scope="module")
def window(browser, tmp_path_factory):
    """VS Code on a fresh profile, in a git repository, with its server running."""
    directory = tmp_path_factory.mktemp("vscode")
    create_repository(directory / "workspace")
    (directory / "workspace" / f"{PUNCTUATED_TITLE}.md").touch()
    with launch_vscode(browser, directory) as editor:
        editor.open_served("start.txt")
        yield editor


@pytest.fixture
def store():
    """The personal store of a server that inherits the test's environment, as Neovim's does."""
    return StoreFile(get_default_store_path())


@pytest.fixture
def window_store(window, monkeypatch):
    return window.share_store(monkeypatch)


@pytest.fixture(scope="module")
def browser():
    """Module-scoped, since Playwright holds this thread's event loop, which other tests need."""
    chromium = require_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
