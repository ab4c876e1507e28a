"""The framing, parsing and formatting that the server does without pygls."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editor_session import Session
from foreword.completion.suggestion import Suggestion
from foreword.text.positions import Position, PositionEncoding
from foreword_ls.message_reader import MessageReader
from foreword_ls.results import encode_completion_list, encode_inline_completion_list


def read_messages(data):
    read_descriptor, write_descriptor = os.pipe()
    os.write(write_descriptor, data)
    os.close(write_descriptor)
    try:
        return list(MessageReader(read_descriptor))
    finally:
        os.close(read_descriptor)


def frame_body(body, headers=b"Content-Length: %d"):
    return headers % len(body) + b"\r\n\r\n" + body


@pytest.mark.parametrize(
    "headers",
    [
        b"Content-Length: %d",
        b"content-length:%d",
        b"Content-Length: %d\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8",
        b"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\nContent-Length: %d",
    ],
)
def test_reader_accepts_any_header_order_and_case(headers):
    data = frame_body(' \n{"text": "é😋\\ud83d"}\n'.encode(), headers)
    assert read_messages(2 * data) == 2 * [{"text": "é😋\ud83d"}]


@pytest.mark.parametrize("body", [b"", b"[]", b"3", b"{not json", b'{"text": "\xff"}'])
def test_reader_drops_a_body_that_is_not_a_json_object(body):
    assert read_messages(frame_body(body) + frame_body(b'{"id": 1}')) == [{"id": 1}]


@given(st.text(st.sampled_from('a "\\{}\n\x00é😋\ud83d'), min_size=1))
def test_results_are_ascii_json_for_any_text(suffix):
    text = f"😋{suffix}"
    arguments = [Suggestion(text, "😋", 1.0, "é")], Position(3, 10), PositionEncoding.UTF16
    expected_range = {"start": {"line": 3, "character": 8}, "end": {"line": 3, "character": 11}}
    expected_item = {"label": text.strip(), "kind": 1, "sortText": "000", "filterText": text}
    expected_item["textEdit"] = {"range": expected_range, "newText": text}

    completion_list = json.loads(encode_completion_list(*arguments).encode("ascii"))
    assert completion_list == {"isIncomplete": True, "items": [expected_item]}
    inline_list = json.loads(encode_inline_completion_list(*arguments).encode("ascii"))
    assert inline_list == {"items": [{"insertText": text, "range": expected_range}]}


def test_response_repeats_an_integer_or_string_request_id():
    with Session({"learn": False}) as session:
        session.get_labels("I ")  # Consumes the server's start-up messages.
        params = {"textDocument": {"uri": "file:///not/open.txt"}, "position": {"line": 0, "character": 0}}
        for request_id in [0, "7", 'é"']:
            session.send_messages({"id": request_id, "method": "textDocument/completion", "params": params})
            expected = {"jsonrpc": "2.0", "id": request_id, "result": {"isIncomplete": True, "items": []}}
            assert session.read_message() == expected
