"""`python -m foreword.languages DIRECTORY NAME`: the subprocess that builds a file of the language cache."""

import gc
import json
import sys
from pathlib import Path

from foreword.errors import ForewordError
from foreword.languages.cache import IDENTIFIER_TABLE, LanguageCache
from foreword.languages.codes import ENGLISH
from foreword.languages.guess import guess_language
from foreword.languages.identify import LanguageIdentifier, build_table
from foreword.languages.stores import build_interim_store, build_store


def build_cache_files(cache: LanguageCache, name: str) -> None:
    if name == IDENTIFIER_TABLE:
        samples, candidates = json.load(sys.stdin) or ([], [])
        if (code := guess_language(samples, candidates)) and code != ENGLISH:
            build_interim_store(code, cache.get_interim_path(code))
        build_table(cache.get_path(IDENTIFIER_TABLE))
        identifier = LanguageIdentifier(cache.get_path(IDENTIFIER_TABLE))
        name = identifier.choose_language(samples, ENGLISH, candidates=candidates)
    for path, build_file in ((cache.get_interim_path(name), build_interim_store), (cache.get_path(name), build_store)):
        if name != ENGLISH and not path.exists():
            build_file(name, path)


if __name__ == "__main__":
    gc.disable()  # the build creates no reference cycles, and collection would take a quarter of its time
    try:
        build_cache_files(LanguageCache(Path(sys.argv[1])), sys.argv[2])
    except ForewordError as error:
        sys.exit(str(error))
