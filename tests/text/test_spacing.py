import pytest

from foreword.text.spacing import is_deferred_space, should_defer_space, should_insert_deferred_space


@pytest.mark.parametrize(
    ("accepted_text", "expected"),
    [("word", True), (", and", True), ("e.g.", True), ("word ", False), ("word\n", False), ("", False)],
)
def test_accept_defers_space_unless_it_ends_with_whitespace(accepted_text, expected):
    assert should_defer_space(accepted_text) is expected


def test_only_letters_and_digits_insert_deferred_space():
    assert list(filter(should_insert_deferred_space, "aЯé7 _.,('\n")) == list("aЯé7")


@pytest.mark.parametrize(
    ("marked_text", "expected"),
    [
        ("one▮ two", True),
        ("one▮ 2", True),
        ("one▮ (two)", False),
        ("one▮  two", False),
        ("one ▮ two", False),
        ("one▮\ntwo", False),
        ("one▮ ", False),
        ("one▮", False),
        ("▮ two", False),
    ],
)
def test_deferred_space_lies_between_accept_and_letter_or_digit(marked_text, expected):
    assert is_deferred_space(marked_text.replace("▮", ""), marked_text.index("▮")) is expected
