"""Per-editor behaviour that deviates from the LSP specification."""

from dataclasses import dataclass

from lsprotocol import types

_INVOKED = int(types.CompletionTriggerKind.Invoked)
_TRIGGER_CHARACTER = int(types.CompletionTriggerKind.TriggerCharacter)

# These send the same context kind for a typed letter and for an explicit completion request.
_CLIENTS_INVOKING_WHILE_TYPING = ("helix", "eglot", "sublime text")
# This declares the inline completion capability even if it is not configured to display any.
_CLIENT_ALWAYS_DECLARING_INLINE_COMPLETION = "neovim"


@dataclass(slots=True)
class Client:
    name: str = ""
    shows_ghost_text: bool = False
    # Whether the last edit ended inside a word, and no completion request has arrived since.
    _has_pending_keystroke: bool = False

    @classmethod
    def from_params(cls, params: types.InitializeParams) -> Client:
        name = params.client_info.name.lower() if params.client_info else ""
        capabilities = params.capabilities.text_document
        declares_ghost_text = capabilities is not None and capabilities.inline_completion is not None
        return cls(name, declares_ghost_text and name != _CLIENT_ALWAYS_DECLARING_INLINE_COMPLETION)

    def record_edit(self, text: str) -> None:
        self._has_pending_keystroke = text[-1:].isalnum()

    def is_automatic_request(self, trigger_kind: object) -> bool:
        """Return whether typing triggered a completion request. A repeat with no edit in between is explicit."""
        follows_keystroke, self._has_pending_keystroke = self._has_pending_keystroke, False
        if trigger_kind is None or trigger_kind == _INVOKED:
            return follows_keystroke and self.name.startswith(_CLIENTS_INVOKING_WHILE_TYPING)
        return trigger_kind == _TRIGGER_CHARACTER
