"""A keyring backend whose one password is in a file. A file beside it locks the keyring, or makes it hang."""

import os
import time
from pathlib import Path

from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked


class FileKeyring(KeyringBackend):
    priority = 1

    def get_password(self, service, username):
        path = self._open_keyring()
        return path.read_text() if path.exists() else None

    def set_password(self, service, username, password):
        self._open_keyring().write_text(password)

    def _open_keyring(self):
        directory = Path(os.environ["FILE_KEYRING_DIRECTORY"])
        while (directory / "hanging").exists():
            (directory / "asked").touch()
            time.sleep(0.05)
        if (directory / "locked").exists():
            raise KeyringLocked
        return directory / "password"
