"""One handler for each LSP method. Each only translates between the protocol and the library."""

from concurrent.futures import Future
from typing import Any

from lsprotocol import types

from foreword.errors import ForewordError
from foreword.learning.typed_spans import is_keystroke_sized
from foreword.text.file_kinds import can_contain_prose
from foreword.text.markup import PLAIN, detect_document_markup
from foreword.text.positions import Position, PositionEncoding
from foreword_ls import commands
from foreword_ls.clients import Client
from foreword_ls.documents import OpenDocument
from foreword_ls.message_reader import Json
from foreword_ls.params import get_field, get_position, get_trigger_kind, get_uri
from foreword_ls.protocol import ACCEPTED_METHOD, PAUSE_METHOD
from foreword_ls.results import encode_completion_list, encode_inline_completion_list
from foreword_ls.server import ForewordServer
from foreword_ls.settings import SECTION, extract_section
from foreword_ls.uris import get_file_name, get_file_path, get_save_path

_TRIGGER_CHARACTERS = [" ", "'", "’", "-", "["]
_INLINE_INVOKED = int(types.InlineCompletionTriggerKind.Invoked)


def create_server() -> ForewordServer:
    server = ForewordServer()
    for method, handler, options in (
        (types.INITIALIZE, on_initialize, None),
        (types.INITIALIZED, on_initialized, None),
        (types.WORKSPACE_DID_CHANGE_CONFIGURATION, on_did_change_configuration, None),
        (types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, on_did_change_workspace_folders, None),
        (types.SHUTDOWN, on_shutdown, None),
        (types.TEXT_DOCUMENT_DID_OPEN, on_did_open, None),
        (types.TEXT_DOCUMENT_DID_CHANGE, on_did_change, None),
        (types.TEXT_DOCUMENT_DID_SAVE, on_did_save, None),
        (types.TEXT_DOCUMENT_DID_CLOSE, on_did_close, None),
        (types.TEXT_DOCUMENT_COMPLETION, on_completion, types.CompletionOptions(_TRIGGER_CHARACTERS)),
        (types.TEXT_DOCUMENT_INLINE_COMPLETION, on_inline_completion, types.InlineCompletionOptions()),
        (ACCEPTED_METHOD, on_accepted, None),
        (PAUSE_METHOD, on_pause, None),
    ):
        server.feature(method, options)(handler)
    commands.register_commands(server)
    return server


def on_initialize(ls: ForewordServer, params: types.InitializeParams) -> None:
    encoding = ls.workspace.position_encoding or types.PositionEncodingKind.Utf16
    ls.encoding = PositionEncoding(types.PositionEncodingKind(encoding).value)
    ls.root_uri = None if params.workspace_folders else ls.workspace.root_uri
    ls.client = Client.from_params(params)
    ls.initialization_options = extract_section(params.initialization_options)
    ls.update_settings({})


def on_initialized(ls: ForewordServer, _: types.InitializedParams) -> None:
    ls.status_reporter.start_reporting()
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.did_change_configuration and workspace.did_change_configuration.dynamic_registration:
        registration = types.Registration(SECTION, types.WORKSPACE_DID_CHANGE_CONFIGURATION)
        ls.client_register_capability(types.RegistrationParams([registration]))
    _request_settings(ls)


def on_did_change_configuration(ls: ForewordServer, params: types.DidChangeConfigurationParams) -> None:
    if (section := extract_section(params.settings)) or not _request_settings(ls):
        ls.update_settings(section)


def on_did_change_workspace_folders(ls: ForewordServer, _: types.DidChangeWorkspaceFoldersParams) -> None:
    ls.apply_settings()


def on_shutdown(ls: ForewordServer, _: None) -> None:
    # Helix kills the server as soon as it receives the response.
    ls.predictor.learner.flush()


def _request_settings(ls: ForewordServer) -> bool:
    """Send workspace/configuration, and return False if the client does not support it."""

    def apply_response(response: Future[Any]) -> None:
        # A shutdown cancels the request, and an editor may respond with an error.
        if not response.cancelled() and not response.exception():
            ls.update_settings(extract_section(next(iter(response.result() or []), None)))

    workspace = ls.client_capabilities.workspace
    if not workspace or not workspace.configuration:
        return False
    request_params = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
    ls.workspace_configuration(request_params).add_done_callback(apply_response)
    return True


def on_did_open(ls: ForewordServer, params: Json) -> None:
    item = get_field(params, "textDocument", dict)
    uri, language, text = (get_field(item, name, str) for name in ("uri", "languageId", "text"))
    ls.documents.pop(uri, None)
    markup = detect_document_markup(language, get_file_name(uri))
    try:
        draft = ls.predictor.open(text, markup or PLAIN, ls.encoding, get_file_path(uri))
    except ForewordError as error:
        raise _create_document_error(uri, error) from error
    is_code = markup is not None and markup.is_code
    # An unknown language is served as plain text, but never learned from: it may be code.
    is_learnable = markup is not None and not is_code
    document = ls.documents[uri] = OpenDocument(draft, is_code or can_contain_prose(get_file_name(uri)), is_learnable)
    ls.rename_tracker.detect_rename(document, ls.documents)


def on_did_change(ls: ForewordServer, params: Json) -> None:
    uri = get_uri(params)
    if not (document := ls.documents.get(uri)):
        return
    changes = get_field(params, "contentChanges", list)
    texts = [get_field(change, "text", str) for change in changes]
    ls.client.record_edit("".join(texts))
    document.draft.learning.announce_edits(texts)
    try:
        for change, text in zip(changes, texts, strict=True):
            if edit_range := change.get("range"):
                document.draft.edit(get_position(edit_range, "start"), get_position(edit_range, "end"), text)
            else:
                document.draft.reload(text)
    except ForewordError as error:
        ls.documents.pop(uri).draft.close()
        raise _create_document_error(uri, error) from error
    if not all(map(is_keystroke_sized, texts)):
        ls.rename_tracker.detect_rename(document, ls.documents)


def _create_document_error(uri: str, error: ForewordError) -> ForewordError:
    return ForewordError(f"No suggestions in {get_file_name(uri)} until it is opened again. {error}")


def on_did_save(ls: ForewordServer, params: Json) -> None:
    uri = get_uri(params)
    if (document := ls.documents.get(uri)) and document.is_learnable and (path := get_save_path(uri)):
        document.draft.saved(path)


def on_did_close(ls: ForewordServer, params: Json) -> None:
    uri = get_uri(params)
    if document := ls.documents.pop(uri, None):
        document.draft.close()
        ls.rename_tracker.record_close(uri, document)


def on_completion(ls: ForewordServer, params: Json) -> str:
    document, cursor = _get_document_and_cursor(ls, params)
    is_automatic = ls.client.is_automatic_request(get_trigger_kind(params))
    if not document or (is_automatic and (ls.settings.display == "manual" or not document.is_prose)):
        return encode_completion_list([], cursor, ls.encoding)
    if is_automatic and ls.shows_ghost_text:
        # Ghost text covers everything except note titles.
        suggestions = document.draft.suggest_titles(cursor, ls.settings.max_items)
    else:
        suggestions = document.draft.suggest(cursor, ls.settings.max_items, is_automatic=is_automatic)
    document.draft.learning.record_shown([suggestion.text for suggestion in suggestions])
    return encode_completion_list(suggestions, cursor, ls.encoding)


def on_inline_completion(ls: ForewordServer, params: Json) -> str:
    document, cursor = _get_document_and_cursor(ls, params)
    ls.client.shows_ghost_text = True
    is_invoked = get_trigger_kind(params) == _INLINE_INVOKED
    if not document or not (is_invoked or (document.is_prose and ls.settings.display == "ghost")):
        return encode_inline_completion_list([], cursor, ls.encoding)
    if is_invoked:
        suggestions = document.draft.suggest_inline(cursor, ls.settings.max_items)
    else:
        suggestions = [ghost] if (ghost := document.draft.ghost(cursor)) else []
    document.draft.learning.record_shown([suggestion.text for suggestion in suggestions])
    return encode_inline_completion_list(suggestions, cursor, ls.encoding)


def on_accepted(ls: ForewordServer, params: Json) -> None:
    """Record an accept in an editor that inserts the text one character at a time, which looks like typing."""
    ls.predictor.learner.record_accept(get_field(params, "characters", int))


def on_pause(ls: ForewordServer, params: Json) -> None:
    """Stop or resume learning in one open document."""
    if document := ls.documents.get(get_uri(params)):
        document.draft.learning.is_paused = get_field(params, "isPaused", bool)


def _get_document_and_cursor(ls: ForewordServer, params: Json) -> tuple[OpenDocument | None, Position]:
    ls.reload_changed_models()
    cursor = get_position(params, "position")
    if not (document := ls.documents.get(get_uri(params))):
        return None, cursor
    ls.indexer.schedule_draft(document.draft)
    return document, document.draft.clamp_position(cursor)
