"""The `foreword` section of the editor's settings. See docs/settings.md."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NamedTuple

from foreword.config import CommonSettings, Config
from foreword.languages.bundle import is_bundled
from foreword_ls.schemas import Schema, derive_schema, describe_schema, matches_schema

SECTION = "foreword"
_WORKSPACE_FOLDER_VARIABLE = "${workspaceFolder}"
_WORKSPACE_VARIABLE_PATTERN = re.compile(r"\$\{workspace(?:Folder|Root)(?::[^}]*)?\}")
_MAX_QUOTED_VALUE_LENGTH = 80

# The defaults of these settings exclude nothing, so an invalid value applies `_FAIL_CLOSED_VALUES` instead.
_PROTECTIVE_SETTINGS = ("learn", "exclude", "workspace")
_FAIL_CLOSED_VALUES = {"learn": False, "workspace": False}
_FAIL_CLOSED_MESSAGE = "Learning is off, and no other file is read, until it is fixed"


@dataclass(frozen=True)
class Settings(CommonSettings):
    """Every editor setting: the inherited fields, and those that only the server uses."""

    display: Literal["ghost", "list", "manual"] = "ghost"
    max_items: int = field(default=5, metadata={"minimum": 1, "maximum": 50})
    workspace: bool = True
    neural: Literal["auto", True, False] = "auto"  # overrides the library's default

    def to_config(self, workspace_folders: Sequence[Path]) -> Config:
        """Return the predictor's options, with paths resolved against `workspace_folders`."""
        roots = workspace_folders or [Path.cwd()]
        options = {option.name: getattr(self, option.name) for option in fields(CommonSettings)}
        options |= {
            "models": [name if is_bundled(name) else _expand_path(name, roots[0]) for name in self.models],
            "word_lists": [_expand_path(path, roots[0]) for path in self.word_lists],
            "exclude": list(self._expand_exclude_patterns(roots)),
        }
        return Config(**options, workspace_folders=workspace_folders if self.workspace else (), interactive=True)

    def _expand_exclude_patterns(self, roots: Sequence[Path]) -> Iterator[str]:
        for pattern in self.exclude:
            if not _WORKSPACE_VARIABLE_PATTERN.search(pattern):
                yield pattern
                continue
            # Imported on demand: it would add 7 ms to the start-up.
            from foreword.privacy.paths import convert_to_pattern

            for root in dict.fromkeys([*roots, *map(Path.resolve, roots)]):
                yield convert_to_pattern(root).join(_WORKSPACE_VARIABLE_PATTERN.split(pattern))


def _expand_path(path: str | Path, root: Path) -> Path:
    return root / os.path.expanduser(str(path).replace(_WORKSPACE_FOLDER_VARIABLE, str(root)))


def _to_camel_case(name: str) -> str:
    first_word, *other_words = name.split("_")
    return first_word + "".join(map(str.capitalize, other_words))


class Rule(NamedTuple):
    field: str  # of `Settings`
    schema: Schema


# The validation rule for each key of the section.
RULES = {_to_camel_case(setting.name): Rule(setting.name, derive_schema(setting)) for setting in fields(Settings)}


def extract_section(payload: Any) -> dict[str, Any]:
    """Return the known settings in `payload`, whether or not they are nested under `SECTION`."""
    section = payload.get(SECTION, payload) if isinstance(payload, dict) else None
    return {key: value for key, value in section.items() if key in RULES} if isinstance(section, dict) else {}


def parse_settings(section: Mapping[str, Any]) -> tuple[Settings, list[str]]:
    """Return the settings, and a warning for each invalid value. A null or invalid value yields the default."""
    values: dict[str, Any] = {}
    overrides: dict[str, Any] = {}
    warnings = []
    for key, value in section.items():
        if key == "exclude" and isinstance(value, str):
            value = [value]
        if matches_schema(value, RULES[key].schema):
            values[RULES[key].field] = value
        elif value is not None:
            warnings.append(_format_warning(key, value))
            if key in _PROTECTIVE_SETTINGS:
                overrides = _FAIL_CLOSED_VALUES
    return Settings(**values | overrides), warnings


def _format_warning(key: str, value: Any) -> str:
    schema = RULES[key].schema
    quoted_value = json.dumps(value, ensure_ascii=False)[:_MAX_QUOTED_VALUE_LENGTH]
    fallback = _FAIL_CLOSED_MESSAGE if key in _PROTECTIVE_SETTINGS else f"Using {json.dumps(schema['default'])}"
    return f"The setting {SECTION}.{key} must be {describe_schema(schema)}, not {quoted_value}. {fallback}."
