"""pygls's protocol, without its copy of each document, and with a fast path for the messages of a keystroke."""

import json
import threading
import time
from enum import Enum, EnumType
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError, JsonRpcInvalidParams, JsonRpcRequestCancelled
from pygls.protocol import LanguageServerProtocol

from foreword_ls.message_reader import Json

ACCEPTED_METHOD = "foreword/accepted"
PAUSE_METHOD = "foreword/pause"

# pygls takes longer to structure and dispatch a message than the library takes to predict, so these methods bypass it.
# Their handlers receive `params` as raw JSON, and those of requests return the result as JSON text.
_RAW_JSON_METHODS = frozenset(
    {
        types.TEXT_DOCUMENT_DID_OPEN,
        types.TEXT_DOCUMENT_DID_CHANGE,
        types.TEXT_DOCUMENT_DID_SAVE,
        types.TEXT_DOCUMENT_DID_CLOSE,
        types.TEXT_DOCUMENT_COMPLETION,
        types.TEXT_DOCUMENT_INLINE_COMPLETION,
        ACCEPTED_METHOD,
        PAUSE_METHOD,
    }
)


def _structure_enum(value: Any, enum_type: type[Enum]) -> Any:
    """Keep an unknown `value` as it is. The LSP specification requires tolerating it, but lsprotocol rejects it."""
    try:
        return enum_type(value)
    except ValueError:
        return value


class ForewordProtocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.message_lock = threading.Lock()  # held while a message is handled, to exclude background work
        self.last_message_time = 0.0
        # One hook for `Enum` would lose to the hooks for `str` and `int`, which these enums also inherit from.
        for lsp_type in types.ALL_TYPES_MAP.values():
            if isinstance(lsp_type, EnumType):
                self._converter.register_structure_hook(lsp_type, _structure_enum)

    def dispatch_message(self, message: Json, is_cancelled: bool) -> None:
        """Handle `message`. A request that fails gets an error response before its exception is raised."""
        self.last_message_time = time.monotonic()
        method = str(message.get("method"))
        with self.message_lock:
            if method not in _RAW_JSON_METHODS:
                self.handle_message(self._structure_or_reject(message))
            elif "id" not in message:
                self.fm.features[method](message.get("params"))
            elif is_cancelled:
                self._send_error(message, JsonRpcRequestCancelled())
            else:
                self._handle_raw_request(message)

    def _structure_or_reject(self, message: Json) -> Any:
        try:
            return self.structure_message(message)
        except JsonRpcException:
            # pygls would leave the request without a response.
            if "method" in message and "id" in message:
                self._send_error(message, JsonRpcInvalidParams())
            raise

    def _handle_raw_request(self, request: Json) -> None:
        try:
            result_json = self.fm.features[request["method"]](request.get("params"))
        except Exception as error:
            self._send_error(request, error if isinstance(error, JsonRpcException) else JsonRpcInternalError())
            raise
        self._send_raw_response(request["id"], "result", result_json or "null")

    def _send_error(self, request: Json, error: JsonRpcException) -> None:
        self._send_raw_response(request["id"], "error", json.dumps({"code": error.code, "message": error.message}))

    def _send_raw_response(self, request_id: object, member_name: str, member_json: str) -> None:
        """`member_json` must be ASCII, so that its length in characters is its length in bytes."""
        assert self.writer
        id_json = request_id if type(request_id) is int else json.dumps(request_id)
        body = f'{{"jsonrpc":"2.0","id":{id_json},"{member_name}":{member_json}}}'
        self.writer.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode("ascii"))
