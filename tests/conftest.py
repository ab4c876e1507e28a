import os
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

WAIT_TIMEOUT_SECONDS = 60

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    """Isolate each test from the real personal store and its key."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    home = tmp_path_factory.mktemp("data-home")
    for variable in ("XDG_DATA_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(home))
    return home


@pytest.fixture(autouse=True, scope="session")
def cache_home(tmp_path_factory):
    """Isolate the tests from the real language cache, but keep the download caches of other tools."""
    real_cache_home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    with pytest.MonkeyPatch.context() as patch:
        for variable, name in {"HF_HOME": "huggingface", "PIP_CACHE_DIR": "pip", "UV_CACHE_DIR": "uv"}.items():
            patch.setenv(variable, os.environ.get(variable, str(real_cache_home / name)))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache-home")))
        yield


@pytest.fixture
def wait_until():
    """Return a function that polls `condition` until it is true, and fails the test after a timeout."""

    def poll_condition(condition):
        deadline = time.monotonic() + WAIT_TIMEOUT_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"The condition was still false after {WAIT_TIMEOUT_SECONDS} s."
            time.sleep(0.1)

    return poll_condition
