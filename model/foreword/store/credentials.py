"""The secrets that protect the personal store's hashes. None of them is in the store's file."""

import secrets
import threading
import time
from concurrent.futures import Future
from pathlib import Path

import platformdirs
from filelock import FileLock

from foreword.io.atomic import write_atomically

_SECRET_LENGTH = 32
_SERVICE, _ACCOUNT = "foreword", "personal-store"
# A locked keyring may show a prompt that is never answered. After a refusal, saves do not retry it for a while.
KEYRING_TIMEOUT_SECONDS = 10
KEYRING_RETRY_SECONDS = 600


def get_secrets_directory() -> Path:
    return platformdirs.user_state_path("foreword-keys", appauthor=False)


def load_keys() -> list[bytes]:
    """Return the hash keys that are available now, the preferred one first. If there is none, create one."""
    keyring_key = _keyring.load_key()
    file_key = _load_secret_file("key", create=keyring_key is None)
    return [key for key in (keyring_key, file_key) if key]


def load_pepper(*, create: bool) -> bytes | None:
    """Return the secret of the words' digests. It is a file, so that suggestions can honour Forget without the key."""
    return _load_secret_file("pepper", create)


def _load_secret_file(name: str, create: bool) -> bytes | None:
    path = get_secrets_directory() / name
    if create and not path.exists():
        with _lock_secrets():
            if not path.exists():
                with write_atomically(path) as temporary_path:
                    temporary_path.chmod(0o600)
                    temporary_path.write_bytes(secrets.token_bytes(_SECRET_LENGTH))
    return path.read_bytes() if path.exists() else None


def _lock_secrets() -> FileLock:
    """Return a lock that keeps two editors that start together from each creating a secret."""
    directory = get_secrets_directory()
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(directory / "lock", mode=0o600)


class _KeyringClient:
    """Queries the system's credential store on a separate thread, and caches the key for the process's lifetime."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._request: Future[bytes | None] | None = None
        self._request_time = 0.0

    def load_key(self) -> bytes | None:
        """Return None if the credential store is missing, is locked or times out."""
        with self._lock:
            has_failed = self._request and self._request.done() and not self._request.result()
            if not self._request or (has_failed and time.monotonic() - self._request_time > KEYRING_RETRY_SECONDS):
                self._request, self._request_time = Future(), time.monotonic()
                threading.Thread(target=_fetch_keyring_key, args=[self._request], daemon=True).start()
            request, deadline = self._request, self._request_time + KEYRING_TIMEOUT_SECONDS
        try:
            return request.result(max(deadline - time.monotonic(), 0))
        except TimeoutError:
            return None


def _fetch_keyring_key(result: Future[bytes | None]) -> None:
    try:
        import keyring  # slow to import, and no suggestion needs it

        if not (text := keyring.get_password(_SERVICE, _ACCOUNT)):
            with FileLock(get_secrets_directory() / "keyring.lock", mode=0o600):
                if not keyring.get_password(_SERVICE, _ACCOUNT):
                    keyring.set_password(_SERVICE, _ACCOUNT, secrets.token_hex(_SECRET_LENGTH))
            # keyring's null backend accepts a password and stores nothing.
            text = keyring.get_password(_SERVICE, _ACCOUNT)
        result.set_result(bytes.fromhex(text) if text else None)
    except Exception:  # Each backend raises the errors of its own library.
        result.set_result(None)


_keyring = _KeyringClient()
