"""Reads and buffers the editor's messages, so that a request can detect that it is cancelled or superseded."""

import json
import os
import select
import sys
from collections import deque
from collections.abc import Iterator
from typing import Any

from lsprotocol import types

if sys.platform == "win32":
    import _winapi
    import msvcrt

type Json = dict[str, Any]

_READ_SIZE = 1 << 16
_HEADERS_END = b"\r\n\r\n"
# Faster than `json.loads`, which detects the encoding and scans for whitespace on each call.
_parse_json = json.JSONDecoder().raw_decode


class MessageReader:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._buffer = bytearray()
        self._messages: deque[Json] = deque()
        self._cancelled_ids: list[object] = []

    def __iter__(self) -> Iterator[Json]:
        """Yield messages until the end of the input."""
        while data := os.read(self._descriptor, _READ_SIZE):
            self._buffer += data
            self._decode_messages()
            while self._messages:
                yield self._messages.popleft()
            self._cancelled_ids.clear()

    def is_cancelled(self, request_id: object) -> bool:
        return request_id in self._cancelled_ids

    def has_pending_input(self) -> bool:
        """Return whether all or part of another message has arrived after the current one."""
        return bool(self._messages or self._buffer) or _is_readable(self._descriptor)

    def _decode_messages(self) -> None:
        """Queue each complete message in the buffer. Drop any that is not a JSON object: it has no id to respond to."""
        buffer = self._buffer
        while buffer and (headers_length := buffer.find(_HEADERS_END)) >= 0:
            start = headers_length + len(_HEADERS_END)
            end = start + _parse_content_length(buffer[:headers_length])
            if end > len(buffer):
                return
            try:
                message, _ = _parse_json(buffer[start:end].decode("utf-8", "surrogatepass").lstrip())
                if message.get("method") == types.CANCEL_REQUEST:
                    self._cancelled_ids.append(message["params"]["id"])
                self._messages.append(message)
            except ValueError, AttributeError, KeyError, TypeError, RecursionError:
                pass
            del buffer[:end]


def _parse_content_length(headers: bytearray) -> int:
    """Return 0 if the header is missing or invalid."""
    # Most clients send only this header, in exactly this form.
    if (value := headers.removeprefix(b"Content-Length: ")).isdigit():
        return int(value)
    value = headers.lower().partition(b"content-length:")[2].partition(b"\r")[0].strip()
    return int(value) if value.isdigit() else 0


def _is_readable(descriptor: int) -> bool:
    if sys.platform == "win32":  # where `select` accepts only sockets
        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor), 0)[0])
        except OSError:
            return False
    return bool(select.select([descriptor], [], [], 0)[0])
