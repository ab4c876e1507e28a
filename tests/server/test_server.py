import subprocess

import psutil
import pytest

from editor_session import RequestError, Session
from foreword.text.document import MAX_DOCUMENT_LENGTH
from foreword.text.markup.markdown import MAX_NESTING_COLUMNS
from foreword.train.options import TrainingOptions
from foreword.train.training import train_on_posts
from trained_models import generate_text


@pytest.fixture(scope="module")
def session():
    with Session({"learn": False}) as session:
        yield session


@pytest.fixture
def limited_session():
    """A server whose resource limits are 600 MB of data and 60 s of CPU time."""
    with Session({"learn": False}) as session:
        if psutil.LINUX:
            for resource, limit in [(psutil.RLIMIT_DATA, 600 << 20), (psutil.RLIMIT_CPU, 60)]:
                psutil.Process(session.process.pid).rlimit(resource, (limit, limit))
        yield session


def train_model(path, sentence):
    train_on_posts([generate_text(50) + f"{sentence}\n" * 20], path, TrainingOptions())


@pytest.mark.parametrize(("encoding", "start"), [("utf-8", 15), ("utf-16", 12), ("utf-32", 11)])
def test_item_range_covers_the_prefix_in_each_position_encoding(encoding, start):
    with Session({"learn": False}, encoding=encoding) as session:
        buffer = session.open_buffer(text="one\r\ntwo\fthree\u2028four\n").type_text("😋 é, Happy birthd")
        item = buffer.get_items()[0]
        assert session.capabilities["positionEncoding"] == encoding
    expected_range = {"start": {"line": 2, "character": start}, "end": {"line": 2, "character": start + 6}}
    assert item["textEdit"] == {"range": expected_range, "newText": "birthday"}


def test_sort_text_and_filter_text_preserve_order_and_corrections(session):
    items = session.open_buffer(text="I beleiv").get_items()
    assert [item["sortText"] for item in items] == sorted({item["sortText"] for item in items})
    assert items[0]["label"] == "believe"
    assert all(item["filterText"].startswith("beleiv") and item["filterText"] != "beleiv" for item in items)


def test_display_setting_controls_automatic_suggestions():
    with Session({"learn": False}) as session:
        buffer = session.open_buffer(text="Thank you very ")
        assert (buffer.get_ghost_text(), buffer.get_labels(trigger_kind=2), buffer.get_labels()[0]) == (
            "much",
            [],
            "much",
        )
        session.update_settings(display="list", maxItems=2)
        assert (buffer.get_ghost_text(), buffer.get_labels(trigger_kind=2)[0], len(buffer.get_labels())) == (
            None,
            "much",
            2,
        )
        session.update_settings(display="manual")
        assert (buffer.get_ghost_text(), buffer.get_labels(trigger_kind=2), buffer.get_labels()[0]) == (
            None,
            [],
            "much",
        )
        session.update_settings(trailingSpace=True)
        assert buffer.get_ghost_text() == "much"
        session.update_settings(display="list")
        assert buffer.type_text("much. ").get_labels(trigger_kind=2) == []
    with Session({"learn": False}, inline=False) as session:
        assert session.open_buffer(text="Thank you very ").get_labels(trigger_kind=2)[0] == "much"


def test_ghost_text_is_disabled_in_non_prose_files(session):
    assert session.open_buffer("/notes/app.log", "Thank you very ").get_ghost_text() is None
    assert session.open_buffer("untitled:Untitled-1", "Thank you very ").get_ghost_text() == "much"


def test_word_settings_apply_to_open_documents():
    with Session({"learn": False}) as session:
        polite, offensive = (
            session.open_buffer("/a.txt", "Thank you very "),
            session.open_buffer("/b.txt", "That is bullsh"),
        )
        assert ("much" in polite.get_labels(), "bullshit" in offensive.get_labels()) == (True, False)
        session.update_settings(blockedWords=["Much"], allowOffensive=True)
        assert ("much" in polite.get_labels(), "bullshit" in offensive.get_labels()) == (False, True)


def test_settings_are_requested_after_an_empty_change_notification():
    with Session({"learn": False}) as session:
        session.settings = {"maxItems": 2}
        session.send_notification("workspace/didChangeConfiguration", {"settings": None})
        session.get_labels("")  # the client responds to workspace/configuration during this request
        assert len(session.get_labels("I ")) == 2


def test_invalid_setting_warns_once_and_uses_the_default():
    with Session({"learn": False, "maxItems": "ten", "display": ["list"], "unknown": 1}) as session:
        session.update_settings(**session.settings)
        assert [len(session.get_labels("I ")) for _ in range(2)] == [5, 5]
        assert len(session.messages) == 2
        assert 'foreword.maxItems must be a whole number from 1 to 50, not "ten". Using 5.' in session.messages[0]


@pytest.mark.parametrize("name", ["own.db", "${workspaceFolder}/own.db", "~/own.db"])
def test_models_setting_applies_immediately(tmp_path, monkeypatch, name):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    train_model(tmp_path / "own.db", "Thank you very kindly")
    with Session({"learn": False}, root=tmp_path) as session:
        buffer = session.open_buffer(text="Thank you very ")
        assert buffer.get_labels()[0] == "much"
        session.update_settings(models=[name])
        assert (buffer.get_labels()[0], session.messages) == ("kindly", [])


def test_missing_store_is_reported_once_and_loaded_when_created_or_replaced(tmp_path):
    train_model(tmp_path / "good.db", "Thank you very warmly")
    with Session({"learn": False, "models": ["good.db", "late.db"]}, root=tmp_path) as session:
        buffer = session.open_buffer(text="Thank you very ")
        assert [buffer.get_labels()[0] for _ in range(2)] == ["warmly", "warmly"]
        assert len(session.messages) == 1
        assert "late.db does not exist" in session.messages[0]
        train_model(tmp_path / "late.db", "Thank you very kindly")
        assert "kindly" in buffer.get_labels()
        train_model(tmp_path / "late.db", "Thank you very politely")
        assert {"kindly", "politely"} & set(buffer.get_labels()) == {"politely"}


def test_bundled_model_is_the_fallback_when_no_store_opens(tmp_path):
    with Session({"learn": False, "models": [str(tmp_path)]}) as session:
        assert session.get_labels("Thank you very ")[0] == "much"
        assert "is not a file" in session.messages[0]


def test_invalid_requests_get_error_responses_and_the_server_continues(session):
    params = {"textDocument": {"uri": "file:///never/opened.txt"}, "position": {"line": 0, "character": 0}}
    assert session.send_request("textDocument/completion", params)["items"] == []
    session.send_notification("textDocument/didChange", params | {"contentChanges": [{"text": "x"}]})
    session.send_notification("textDocument/didOpen", {"textDocument": 3})
    for method, invalid_params, expected_code in [
        ("textDocument/completion", {"position": "here"}, -32602),
        ("workspace/executeCommand", {"command": 1, "arguments": 2}, -32602),
        ("textDocument/hover", params, -32601),
    ]:
        with pytest.raises(RequestError) as error_info:
            session.send_request(method, invalid_params)
        assert error_info.value.args[0] == expected_code
    session.process.stdin.write(b"Content-Length: 9\r\n\r\n{not json")
    assert session.get_labels("Thank you very ")[0] == "much"


def test_out_of_range_position_is_clamped(session):
    buffer = session.open_buffer(text="See you tomor")
    buffer.line, buffer.column = 7, 99
    expected_range = {"start": {"line": 0, "character": 8}, "end": {"line": 0, "character": 13}}
    assert buffer.get_items()[0]["textEdit"]["range"] == expected_range


def test_change_without_a_range_replaces_the_document(session):
    buffer = session.open_buffer(text="Something else.")
    buffer.send_changes({"text": "Thank you very "})
    assert buffer.get_labels()[0] == "much"


def test_cancelled_request_gets_a_cancellation_error(session):
    params = {"textDocument": {"uri": session.open_buffer(text="I ").uri}, "position": {"line": 0, "character": 2}}
    request = {"id": "late", "method": "textDocument/completion", "params": params}
    session.send_messages(request, {"method": "$/cancelRequest", "params": {"id": "late"}})
    with pytest.raises(RequestError) as error_info:
        session.read_response()
    assert error_info.value.args[0] == -32800


def test_oversized_document_warns_once_and_other_documents_are_served(limited_session):
    huge_buffer = limited_session.open_buffer("/notes/huge.txt", "a " * (MAX_DOCUMENT_LENGTH // 2 + 1))
    assert [huge_buffer.type_text("b").get_labels() for _ in range(2)] == [[], []]
    assert limited_session.get_labels("Thank you very ")[0] == "much"
    assert len(limited_session.messages) == 1
    assert "huge.txt" in limited_session.messages[0]


def test_single_line_is_served_up_to_the_document_length_limit(limited_session):
    buffer = limited_session.open_buffer(
        "/notes/line.md", "Some words. " * (MAX_DOCUMENT_LENGTH // 12 - 2) + "See you tomor"
    )
    assert (buffer.get_labels()[0], limited_session.messages) == ("tomorrow", [])
    assert [buffer.insert_text("row and then some more ").get_labels() for _ in range(2)] == [[], []]
    assert len(limited_session.messages) == 1


@pytest.mark.parametrize("indent", ["  ", "    ", "\t"])
def test_nested_list_is_served_up_to_the_nesting_limit_and_then_warns_once(limited_session, indent):
    def open_nested_list(depth):
        items = "".join(f"{indent * level}- An item of the list.\n\n" for level in range(depth))
        return limited_session.open_buffer(f"/notes/{depth}.md", f"{items}{indent * depth}- See you tomor")

    depth = MAX_NESTING_COLUMNS // len(indent.expandtabs(4))
    assert (open_nested_list(depth - 1).get_labels()[0], limited_session.messages) == ("tomorrow", [])
    assert [open_nested_list(level_count).get_labels() for level_count in (depth, 10 * depth)] == [[], []]
    assert limited_session.get_labels("Thank you very ")[0] == "much"
    assert len(limited_session.messages) == 1
    assert f"limit of {MAX_NESTING_COLUMNS} columns" in limited_session.messages[0]


@pytest.mark.parametrize(
    "text",
    ["> " * 50_000, "- " * 50_000, "[" * 100_000, "*a " * 50_000, "a" * 200_000, "`" * 100_000, "<a " * 50_000],
    ids=lambda text: text[:3],
)
def test_pathological_markdown_stays_within_resource_limits(limited_session, text):
    assert limited_session.open_buffer("/notes/odd.md", f"{text}\n\nSee you tomor").get_labels()[:1] in (
        ["tomorrow"],
        [],
    )
    assert limited_session.get_labels("Thank you very ")[0] == "much"


def test_large_document_is_indexed_while_the_server_is_idle(session, wait_until):
    buffer = session.open_buffer(
        "/notes/big.md", "We met Mirabellow.\n\n" + "Some other words.\n\n" * 30_000 + "Ask Mirabe"
    )
    wait_until(lambda: buffer.get_labels()[:1] == ["Mirabellow"])


def test_server_exits_at_end_of_input_and_logs_no_document_text():
    session = Session({"learn": False}, stderr=subprocess.PIPE)
    buffer = session.open_buffer(text="Mirabellow ")
    buffer.send_changes({"text": "Mirabellow", "range": "Mirabellow"})
    session.send_notification("workspace/didChangeWorkspaceFolders", {"event": "Mirabellow"})
    buffer.get_labels()
    output, log = session.process.communicate(timeout=60)
    assert (session.process.returncode, output) == (0, b"")
    assert b"A message failed" in log
    assert b"Mirabellow" not in log
