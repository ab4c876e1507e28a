"""The options of a predictor. docs/settings.md describes those that are also editor settings."""

from collections.abc import Collection, Sequence
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, get_origin

from foreword.errors import ForewordError
from foreword.languages.bundle import DEFAULT_MODELS, ModelName
from foreword.store.personal import get_default_store_path


@dataclass(frozen=True)
class CommonSettings:
    """The options that are also editor settings.

    The server derives each setting's name and validation from its field. A field's metadata holds the limits that the
    server enforces, as JSON Schema keywords.
    """

    models: Sequence[ModelName] = field(default=DEFAULT_MODELS, metadata={"minItems": 1})
    learn: bool = True
    exclude: Collection[str] = ()
    words: Collection[str] = ()
    word_lists: Collection[str | Path] = ()
    blocked_words: Collection[str] = ()
    allow_offensive: bool = False
    min_chars: int = field(default=4, metadata={"minimum": 1})
    trailing_space: bool = False
    neural: Literal["auto", True, False] = False

    def __post_init__(self) -> None:
        for list_field in filter(is_list_field, fields(self)):
            value = getattr(self, list_field.name)
            # A single string is one item, not a sequence of characters.
            object.__setattr__(self, list_field.name, (value,) if isinstance(value, str | Path) else tuple(value))
        if not self.models:
            raise ForewordError("`models` must contain at least one model.")


@dataclass(frozen=True)
class Config(CommonSettings):
    workspace_folders: Collection[Path] = ()  # each is the workspace of the drafts whose path is inside it
    interactive: bool = False  # if True, a request skips the neural model when it misses the deadline
    personal_store: Path = field(default_factory=get_default_store_path)


def is_list_field(option: Field[Any]) -> bool:
    return get_origin(option.type) in (Sequence, Collection)
