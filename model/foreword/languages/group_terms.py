"""Each language's terms for groups of people, and the English word classes that occur around them."""

import json
import tomllib
from functools import cache
from pathlib import Path

CURATED_TERMS_FILE = Path(__file__).parents[1] / "data" / "group-terms.toml"
EXTRACTED_TERMS_FILE = CURATED_TERMS_FILE.with_name("group-terms-extracted.json")


@cache
def load_group_terms(code: str) -> dict[str, str]:
    """Map each folded term of the language `code` to the name of its list. Curated lists take precedence."""
    tables = json.loads(EXTRACTED_TERMS_FILE.read_bytes()), tomllib.loads(CURATED_TERMS_FILE.read_text("utf-8"))
    return {word: name for table in tables for name, words in table.get(code, {}).items() for word in words.split()}
