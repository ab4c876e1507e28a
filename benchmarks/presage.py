"""Presage from Debian's `presage` package, called in process through its C API."""

import ctypes
import ctypes.util
from pathlib import Path

_TEXT_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)
_SYSTEM_CONFIGURATION = Path("/etc/presage.xml")
_CONTEXT_BYTES = 1000


def is_installed() -> bool:
    return _SYSTEM_CONFIGURATION.exists() and ctypes.util.find_library("presage") is not None


class Presage:
    def __init__(self, home: Path) -> None:
        """Presage writes its user model to `home`, which should be on a RAM disk to exclude disk latency."""
        configuration = home / "presage.xml"
        configuration.write_text(_SYSTEM_CONFIGURATION.read_text().replace("${HOME}/.presage", str(home)))
        self._library = ctypes.CDLL(ctypes.util.find_library("presage"))
        self._before = ctypes.create_string_buffer(_CONTEXT_BYTES + 1)
        self._after = ctypes.create_string_buffer(1)
        self._get_text_before = _TEXT_CALLBACK(lambda _: ctypes.addressof(self._before))
        self._get_text_after = _TEXT_CALLBACK(lambda _: ctypes.addressof(self._after))
        self._session = ctypes.c_void_p()
        arguments = (
            self._get_text_before,
            None,
            self._get_text_after,
            None,
            bytes(configuration),
            ctypes.byref(self._session),
        )
        if self._library.presage_new_with_config(*arguments):
            raise RuntimeError(f"presage_new_with_config failed for {configuration}")

    def start_document(self) -> None:
        self._before.value = b""

    def press_key(self, key: str) -> None:
        self._before.value = (self._before.value + key.encode("ascii", "ignore"))[-_CONTEXT_BYTES:]
        words = ctypes.POINTER(ctypes.c_char_p)()
        if not self._library.presage_predict(self._session, ctypes.byref(words)):
            self._library.presage_free_string_array(words)
