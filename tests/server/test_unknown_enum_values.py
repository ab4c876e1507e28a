"""The LSP specification requires a receiver to tolerate enum values that it does not know."""

import subprocess
from collections.abc import Sequence
from enum import Enum
from typing import get_args, get_origin

import attrs
import pytest
from lsprotocol import converters, types

from editor_session import Session

UNKNOWN_STRING = "unknown-value"
UNKNOWN_INTEGER = 9999
PRIMITIVE_VALUES = {bool: True, int: 1, str: "text"}


def build_value(annotation, enum_types):
    """Return JSON for `annotation` with every field present and every enum unknown. Add the enums to `enum_types`."""
    if get_origin(annotation) is Sequence:
        return [build_value(get_args(annotation)[0], enum_types)]
    if members := get_args(annotation):
        # Of a union, prefer a member that is or may contain an enum.
        member = min(members, key=lambda member: (member is type(None), member in PRIMITIVE_VALUES))
        return build_value(member, enum_types)
    if attrs.has(annotation):
        return {to_camel_case(field.name): build_value(field.type, enum_types) for field in attrs.fields(annotation)}
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        enum_types.add(annotation)
        return UNKNOWN_STRING if issubclass(annotation, str) else UNKNOWN_INTEGER
    return PRIMITIVE_VALUES.get(annotation)


def to_camel_case(name):
    first_word, *other_words = name.split("_")
    return first_word + "".join(map(str.title, other_words))


def assert_server_works(session):
    assert session.get_labels("Thank you very ")[0] == "much"
    session.send_messages({"id": "last", "method": "shutdown"}, {"method": "exit"})
    _, stderr = session.process.communicate(timeout=60)
    assert (session.process.returncode, stderr, session.messages) == (0, b"", [])


def start_session(**initialize_overrides):
    return Session({"learn": False}, initialize_overrides=initialize_overrides, stderr=subprocess.PIPE)


def test_initialize_accepts_an_unknown_value_for_every_enum_in_the_capabilities():
    converters.get_converter()  # Resolves the forward references in lsprotocol's annotations.
    enum_types = set()
    session = start_session(capabilities=build_value(types.ClientCapabilities, enum_types))
    assert enum_types >= {types.CompletionItemKind, types.SymbolKind, types.PositionEncodingKind, types.MarkupKind}
    assert session.capabilities["positionEncoding"] == "utf-16"
    assert_server_works(session)


@pytest.mark.parametrize("trace", ["compact", UNKNOWN_INTEGER])
def test_unknown_trace_value_is_accepted(trace):
    session = start_session(trace=trace)
    session.send_notification("$/setTrace", {"value": trace})
    assert_server_works(session)


def test_known_position_encoding_is_chosen_after_an_unknown_one():
    session = start_session(capabilities={"general": {"positionEncodings": [UNKNOWN_STRING, "utf-8"]}})
    assert session.capabilities["positionEncoding"] == "utf-8"
    assert_server_works(session)


def test_unknown_completion_trigger_kind_is_treated_as_explicit():
    session = start_session()
    assert session.open_buffer(text="Thank you very ").get_labels(trigger_kind=UNKNOWN_INTEGER)[0] == "much"
    assert_server_works(session)
