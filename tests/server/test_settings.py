"""The validation that is derived from the fields of `Settings`, and the extension's copy of it."""

import json
from dataclasses import fields
from pathlib import Path

import pytest

from foreword.config import CommonSettings
from foreword_ls.settings import RULES, Settings, parse_settings

MANIFEST_PATH = Path(__file__).parents[2] / "editors" / "vscode" / "package.json"
EXTENSION_ONLY_SETTINGS = {"languages", "serverPath"}
# The extension implements the deferred space, so it enables this setting.
EXTENSION_OVERRIDES = {"trailingSpace": {"default": True}}
PRESENTATION_KEYWORDS = {"order", "scope", "description", "markdownDescription", "enumDescriptions"}


@pytest.fixture(scope="module")
def manifest_properties():
    properties = json.loads(MANIFEST_PATH.read_bytes())["contributes"]["configuration"]["properties"]
    return {name.removeprefix("foreword."): schema for name, schema in properties.items()}


def test_manifest_declares_exactly_the_server_and_extension_settings(manifest_properties):
    assert manifest_properties.keys() == RULES.keys() | EXTENSION_ONLY_SETTINGS


@pytest.mark.parametrize("key", RULES)
def test_manifest_has_the_declared_type_default_and_limits(manifest_properties, key):
    schema = {name: value for name, value in manifest_properties[key].items() if name not in PRESENTATION_KEYWORDS}
    expected = RULES[key].schema | EXTENSION_OVERRIDES.get(key, {})
    # As JSON text, since True == 1 in Python.
    assert json.dumps(schema, sort_keys=True) == json.dumps(expected, sort_keys=True)


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ({"minChars": 1, "maxItems": 50}, Settings(min_chars=1, max_items=50)),
        ({"maxItems": 1, "display": "manual"}, Settings(max_items=1, display="manual")),
        ({"neural": False, "allowOffensive": True}, Settings(neural=False, allow_offensive=True)),
        ({"blockedWords": ["a", "b"], "words": {}}, Settings(blocked_words=("a", "b"))),
        ({"exclude": "journal/"}, Settings(exclude=("journal/",))),
        (dict.fromkeys(RULES), Settings()),
    ],
)
def test_valid_and_null_values_are_parsed_without_warnings(section, expected):
    assert parse_settings(section) == (expected, [])


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("maxItems", 0, "a whole number from 1 to 50, not 0. Using 5."),
        ("maxItems", 51, "a whole number from 1 to 50, not 51. Using 5."),
        ("minChars", True, "a whole number from 1 up, not true. Using 4."),
        ("minChars", 2.5, "a whole number from 1 up, not 2.5. Using 4."),
        ("display", ["list"], '"ghost", "list" or "manual", not ["list"]. Using "ghost".'),
        ("neural", 1, '"auto", true or false, not 1. Using "auto".'),
        ("trailingSpace", "true", 'true or false, not "true". Using false.'),
        ("models", [], 'a list of 1 or more non-blank strings, not []. Using ["auto"].'),
        ("words", "word", 'a list of non-blank strings, not "word". Using [].'),
        ("wordLists", [" "], 'a list of non-blank strings, not [" "]. Using [].'),
    ],
)
def test_invalid_value_yields_the_default_and_a_warning(key, value, expected):
    assert parse_settings({key: value}) == (Settings(), [f"The setting foreword.{key} must be {expected}"])


@pytest.mark.parametrize("key", ["learn", "exclude", "workspace"])
def test_invalid_protective_setting_disables_learning_and_the_workspace(key):
    settings, (warning,) = parse_settings({"learn": True, "workspace": True} | {key: 0})
    assert (settings.learn, settings.workspace) == (False, False)
    assert "Learning is off" in warning


def test_config_receives_every_common_setting(tmp_path):
    section = {"models": ["de"], "learn": False, "exclude": ["a/"], "words": ["b"], "wordLists": [str(tmp_path / "c")]}
    section |= {"blockedWords": ["d"], "allowOffensive": True, "minChars": 9, "trailingSpace": True, "neural": True}
    settings, _ = parse_settings(section)
    config = settings.to_config([tmp_path])
    expected = {setting.name: getattr(settings, setting.name) for setting in fields(CommonSettings)}
    assert [name for name, value in expected.items() if value == getattr(CommonSettings, name)] == []
    assert {name: getattr(config, name) for name in expected} == expected | {"word_lists": (tmp_path / "c",)}
