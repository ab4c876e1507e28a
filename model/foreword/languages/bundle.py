"""Language bundles: the model files that the names in the `models` setting refer to."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from foreword.languages import codes
from foreword.languages.cache import LanguageCache, is_interim

DATA_DIRECTORY = Path(__file__).parents[1] / "data"
AUTO = "auto"
DEFAULT_MODELS = (AUTO,)
# The English stores contain rare stray words of many other languages.
_ENGLISH_KNOWN_WORD_THRESHOLD = 5e-7

type ModelName = str | Path


@dataclass(frozen=True)
class Bundle:
    """The model files of one language. Its skip-grams and vectors use the word ids of its stores."""

    stores: Mapping[Path, float]  # each store's initial mixture weight; the language's own stores come first
    language: str | None = None  # None if the bundle has only the user's stores
    skip_grams: Path | None = None
    vectors: Path | None = None
    cached_store: Path | None = None  # the key of `stores` that is in the language cache

    @property
    def is_interim(self) -> bool:
        """Whether the bundle uses an interim store while the full one is being built."""
        return self.cached_store is not None and is_interim(self.cached_store)

    @property
    def can_be_english(self) -> bool:
        """Whether English-only components apply. The user's own stores are of an unknown language."""
        return self.language in (codes.ENGLISH, None)

    @property
    def known_word_threshold(self) -> float:
        """A word belongs to the bundle's language if its frequency in the stores is greater than this."""
        return _ENGLISH_KNOWN_WORD_THRESHOLD if self.language == codes.ENGLISH else 0.0


ENGLISH_BUNDLE = Bundle(
    {
        DATA_DIRECTORY / "en-broad.db": 0.58,
        DATA_DIRECTORY / "en-general.db": 0.25,
        DATA_DIRECTORY / "en-technical.db": 0.17,
    },
    codes.ENGLISH,
    DATA_DIRECTORY / "en-skip-grams.db",
    DATA_DIRECTORY / "en-vectors.npz",
)


def is_bundled(name: ModelName) -> bool:
    """Return whether `name` is `auto` or a language code, as opposed to a path."""
    return name == AUTO or codes.resolve_language_code(name) is not None


def resolve_languages(names: Sequence[ModelName]) -> list[str]:
    """Return the language codes in `names`, in order. `auto` expands to English followed by all other languages."""
    all_codes = [codes.ENGLISH, *codes.LANGUAGES]
    named_codes = (
        code for name in names for code in (all_codes if name == AUTO else [codes.resolve_language_code(name)])
    )
    return list(dict.fromkeys(filter(None, named_codes)))


def resolve_model_paths(name: ModelName) -> Mapping[Path, float]:
    """Return the stores for `name`, with weights that sum to 1. Builds a language's store if it is not cached."""
    code = next(iter(resolve_languages([name])), None)
    cached_store = LanguageCache().wait_for_file(code) if code and code != codes.ENGLISH else None
    return build_bundle([name], code, cached_store).stores


def build_bundle(names: Sequence[ModelName], language: str | None, cached_store: Path | None = None) -> Bundle:
    """Return the bundle of `language`, extended with the user's stores in `names`.

    Each user store has the same weight as the language's own stores together.
    """
    cached_bundle = Bundle({cached_store: 1.0}, language, cached_store=cached_store) if cached_store else Bundle({})
    bundle = ENGLISH_BUNDLE if language == codes.ENGLISH else cached_bundle
    return replace(bundle, stores={**bundle.stores, **dict.fromkeys(_get_user_store_paths(names), 1.0)})


def get_file_stamps(names: Sequence[ModelName]) -> list[object]:
    """Return a value that changes whenever a user store in `names` changes. Bundled files never change."""
    stamps: list[object] = []
    for path in _get_user_store_paths(names):
        try:
            status = path.stat()
            stamps.append((status.st_ino, status.st_size, status.st_mtime_ns))
        except OSError, ValueError:
            stamps.append(None)
    return stamps


def _get_user_store_paths(names: Sequence[ModelName]) -> list[Path]:
    return [Path(os.path.expanduser(name)) for name in names if not is_bundled(name)]
