"""JSON Schemas for settings: booleans, integers with a minimum, enumerations and lists of strings."""

import json
import math
from dataclasses import Field
from typing import Any, Literal, get_args, get_origin

from foreword.config import is_list_field

type Schema = dict[str, Any]

_JSON_TYPES: dict[object, str] = {bool: "boolean", int: "integer", str: "string"}


def derive_schema(field: Field[Any]) -> Schema:
    """Return the type, default and limits of `field`. The limits are its metadata."""
    schema: Schema = {"default": field.default, **field.metadata}
    if is_list_field(field):
        return schema | {"type": "array", "items": {"type": "string"}, "default": list(schema["default"])}
    if get_origin(field.type) is Literal:
        choices = list(get_args(field.type))
        json_types = list(dict.fromkeys(_JSON_TYPES[type(choice)] for choice in choices))
        return schema | {"type": json_types if len(json_types) > 1 else json_types[0], "enum": choices}
    return schema | {"type": _JSON_TYPES[field.type]}


def matches_schema(value: Any, schema: Schema) -> bool:
    # The types are compared exactly, since True == 1 in Python but not in JSON.
    match schema:
        case {"enum": choices}:
            return any(type(value) is type(choice) and value == choice for choice in choices)
        case {"type": "integer"}:
            return type(value) is int and schema["minimum"] <= value <= schema.get("maximum", math.inf)
        case {"type": "array"}:
            # Lua has one table type, so Neovim may send an empty list as an empty object.
            is_list = isinstance(value, list) or value == {}
            return is_list and len(value) >= schema.get("minItems", 0) and all(map(_is_non_blank_string, value))
        case _:
            return isinstance(value, bool)


def describe_schema(schema: Schema) -> str:
    """Return a noun phrase for the values that match `schema`."""
    match schema:
        case {"enum": [*choices, last_choice]}:
            return f"{', '.join(map(json.dumps, choices))} or {json.dumps(last_choice)}"
        case {"minimum": minimum, "maximum": maximum}:
            return f"a whole number from {minimum} to {maximum}"
        case {"minimum": minimum}:
            return f"a whole number from {minimum} up"
        case {"minItems": min_count}:
            return f"a list of {min_count} or more non-blank strings"
        case {"type": "array"}:
            return "a list of non-blank strings"
        case _:
            return "true or false"


def _is_non_blank_string(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())
