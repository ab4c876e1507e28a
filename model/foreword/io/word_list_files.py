"""Readers for word list files: plain lists, cSpell dictionaries and Hunspell dictionaries."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from foreword.errors import ForewordError
from foreword.io.decoding import decode_text
from foreword.io.input_files import open_file, split_compression, translate_read_errors

MAX_WORD_LIST_SIZE = 5_000_000

# A `#` that belongs to a name is kept: C#.
_COMMENT = re.compile(r"(?:^|\s)#.*")
_COMPOUND_MARKERS = re.compile(r"^[*+]|\*$|(?<!\+)\+$")
# Unless some line starts with a marker, the `+` that ends a capitalized name is a part of it: Disney+.
_LEADING_MARKER = re.compile(r"^[*+~!]", re.M)
_NAME_WITH_PLUS = re.compile(r".*[A-Z].*\+")
_HUNSPELL_COUNT = re.compile(r"\A\s*\d+(?!\S).*")
_HUNSPELL_FIELDS = re.compile(r"\t| +(?:\w\w:|#)")
_HUNSPELL_FLAG_SEPARATOR = re.compile(r"(?<=[^\\])/")
_AFFIX_ENCODING = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*SET[ \t]+(?:microsoft-)?([!-~]+?)(?:-2533)?(?!\S)", re.M)
_AFFIX_OPTION = re.compile(r"^[ \t]*(FLAG|AF)[ \t]+(\S+)", re.M)
# These options name the flags of entries that are misspelled, are taboo, or are no words by themselves.
_EXCLUDING_OPTION = re.compile(r"^[ \t]*(?:FORBIDDENWORD|NOSUGGEST|NEEDAFFIX|ONLYINCOMPOUND)[ \t]+(\S+)", re.M)
_FLAG_PATTERN_BY_TYPE = {"long": "..", "num": r"\d+"}


def read_word_list(path: Path) -> list[str]:
    """Return the entries of the file `path`, which may be compressed. Raise ForewordError if it cannot be read."""
    data = _read_bytes(path)
    if affix_path := get_affix_path(path):
        return list(_read_hunspell_entries(path, data, affix_path))
    text = _decode_word_list(path, data)
    if text.startswith(("TrieXv", "#!/usr/bin/env cspell-trie")):
        raise ForewordError(f"The word list {path} is a compiled cSpell trie. Use a .txt or .dic dictionary.")
    return _parse_cspell_entries(text)


def get_affix_path(path: Path) -> Path | None:
    """Return the path of the optional .aff file if `path` is a Hunspell dictionary, and otherwise None."""
    inner_path = Path(split_compression(path)[0])
    return inner_path.with_suffix(".aff") if inner_path.suffix.lower() == ".dic" else None


def _read_bytes(path: Path) -> bytes:
    try:
        with open_file(path) as file, translate_read_errors(file.name):
            data = file.stream.read(MAX_WORD_LIST_SIZE + 1)
    except ForewordError as error:
        cause = getattr(error.__cause__, "strerror", None) or error.__cause__
        raise ForewordError(f"The word list {path} cannot be read: {cause}.") from error
    if len(data) > MAX_WORD_LIST_SIZE:
        raise ForewordError(f"The word list {path} is over the limit of {MAX_WORD_LIST_SIZE:,} bytes.")
    return data


def _decode_word_list(path: Path, data: bytes, encoding: str | None = None) -> str:
    try:
        return decode_text(data, str(path), encoding)
    except ForewordError as error:
        # The decoder's message recommends a command-line option.
        advice = f"valid {encoding}, which its .aff file declares" if encoding else "text. Save it as UTF-8"
        raise ForewordError(f"The word list {path} is not {advice}.") from error


def _parse_cspell_entries(text: str) -> list[str]:
    """A plain list is a cSpell dictionary without markers."""
    entries: list[str] = []
    normalized_entries: list[str] = []
    forbidden_entries: set[str] = set()
    has_markers = _LEADING_MARKER.search(text) is not None
    for line in text.splitlines():
        entry = _COMMENT.sub("", line).strip()
        if entry.startswith("!"):
            forbidden_entries.add(entry[1:])
        elif not has_markers and entry.endswith("+") and _NAME_WITH_PLUS.fullmatch(entry):
            entries.append(entry)
        elif word := _COMPOUND_MARKERS.sub("", entry.removeprefix("~")):
            (normalized_entries if entry.startswith("~") else entries).append(word)
    if normalized_entries:
        # A compiled dictionary repeats `Café` as `~café` and `~cafe`, which are lookup keys and not spellings.
        keys = set(map(_to_lookup_key, entries))
        entries += [entry for entry in normalized_entries if _to_lookup_key(entry) not in keys]
    return [entry for entry in entries if entry not in forbidden_entries]


def _to_lookup_key(entry: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", entry.lower()) if not unicodedata.combining(each))


def _read_hunspell_entries(path: Path, data: bytes, affix_path: Path) -> Iterator[str]:
    """Yield the stems. Affix rules are not applied."""
    affix_data = _read_bytes(affix_path) if affix_path.is_file() else b""
    encoding = _find_declared_encoding(affix_data, affix_path)
    # Some .aff files have comments in another encoding.
    affix_text = affix_data.decode(encoding or "latin-1", "replace")
    options = _AFFIX_OPTION.findall(affix_text)
    flag_pattern = re.compile(_FLAG_PATTERN_BY_TYPE.get(dict(options).get("FLAG", ""), "."))
    # The first AF line has the number of aliases, which are numbered from 1.
    flags_by_alias = {str(index): flags for index, flags in enumerate(value for name, value in options if name == "AF")}
    excluding_flags = set(_EXCLUDING_OPTION.findall(affix_text))
    for line in _HUNSPELL_COUNT.sub("", _decode_word_list(path, data, encoding)).splitlines():
        word, *rest = _HUNSPELL_FLAG_SEPARATOR.split(_HUNSPELL_FIELDS.split(line, maxsplit=1)[0].strip(), maxsplit=1)
        flags = rest[0].partition(" ")[0] if rest else ""
        is_excluded = not excluding_flags.isdisjoint(flag_pattern.findall(flags_by_alias.get(flags, flags)))
        # In a personal dictionary, `*` marks a forbidden word.
        if word and not is_excluded and not word.startswith(("#", "/", "*")):
            yield word.replace("\\/", "/")


def _find_declared_encoding(affix_data: bytes, affix_path: Path) -> str | None:
    if not (match := _AFFIX_ENCODING.search(affix_data)):
        return None
    name = match[1].decode()
    try:
        b"a".decode(name, "replace")  # Unlike `codecs.lookup`, this rejects codecs that are not text encodings.
    except (LookupError, UnicodeError) as error:
        raise ForewordError(f"{affix_path} declares the unknown encoding {name}. Correct its SET line.") from error
    return codecs.lookup(name).name
