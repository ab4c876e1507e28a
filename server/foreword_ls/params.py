"""Validated access to the `params` of the messages that handlers receive as raw JSON."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from foreword.text.positions import Position
from foreword_ls.message_reader import Json


def get_field[Value](parent: Any, name: str, expected_type: type[Value]) -> Value:
    """Return the required field `name` of the JSON object `parent`."""
    if type(parent) is dict and type(value := parent.get(name)) is expected_type:
        return value
    raise JsonRpcInvalidParams(f"The field {name} is missing, or is not of type {expected_type.__name__}.")


def get_uri(params: Json) -> str:
    return get_field(get_field(params, "textDocument", dict), "uri", str)


def get_position(parent: Any, name: str) -> Position:
    position = get_field(parent, name, dict)
    return Position(get_field(position, "line", int), get_field(position, "character", int))


def get_trigger_kind(params: Json) -> object:
    """Return the trigger kind of a completion or inline completion request, or None if the client omits it."""
    context = params.get("context")
    return context.get("triggerKind") if context else None
