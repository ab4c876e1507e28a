"""The constants and metadata of the model store format. See docs/store-format.md."""

from dataclasses import dataclass, field
from typing import Any

from foreword.io.signatures import APPLICATION_ID as APPLICATION_ID

FORMAT_VERSION = 1
MAX_ORDER = 5
ABBREVIATIONS_TABLE = "abbreviations"  # side table of the words whose period does not end a sentence
OFFENSIVE_TABLE = "offensive"  # side table of the inflections of blocklisted words


@dataclass(frozen=True)
class StoreMetadata:
    order: int
    smoothing: str
    probabilities: bool = True  # whether the scores after each context add up to one
    details: dict[str, Any] = field(default_factory=dict)  # how the store was built; `foreword info` prints it
