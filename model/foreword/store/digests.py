"""The digests by which the personal store names words, passages and documents. See docs/personal-store.md."""

import hashlib
import os
import re
from pathlib import Path

from foreword.text.tokens import fold_case, normalize_text

# The lengths of format 2's hashes, from which the hashes of format 3 are derived.
WORD_HASH_LENGTH, TEXT_HASH_LENGTH = 5, 8
_TERM = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_ASCII_TERM = re.compile(r"[a-z0-9]++(?:'[a-z0-9]++)*+")  # the same for folded ASCII, and twice as fast


def find_terms(text: str) -> set[str]:
    """Return the folded runs of letters and digits by which a passage can be forgotten."""
    text = fold_case(normalize_text(text))
    return set((_ASCII_TERM if text.isascii() else _TERM).findall(text))


def find_anchor_term(text: str) -> str | None:
    """Return the longest term, by which `text` is forgotten in passages, or None if it has no letter or digit."""
    return max(find_terms(text), key=lambda term: (len(term), term), default=None)


def hash_document_path(path: Path, salt: str = "") -> str:
    """Return the name of the document at `path`. The store contains no file names."""
    return hashlib.blake2b(os.fsencode(os.path.normcase(os.path.realpath(path)) + salt), digest_size=6).hexdigest()


def compute_keyed_hash(data: bytes, key: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=TEXT_HASH_LENGTH, key=key).digest()


class Digests:
    """`salt` is in the store's file, and `pepper` is not."""

    def __init__(self, salt: bytes, pepper: bytes) -> None:
        self._salt, self.pepper = salt, pepper

    def hash_text(self, text: str) -> bytes:
        """Return a salted hash. Anyone with the file can compute it, so only a path's is stored without a key."""
        return compute_keyed_hash(text.encode(errors="surrogatepass"), self._salt)

    def compute_word_digest(self, word: str) -> int:
        return self.compute_digest_from_hash(self.hash_text(word)[:WORD_HASH_LENGTH])

    def compute_digest_from_hash(self, word_hash: bytes) -> int:
        return int.from_bytes(compute_keyed_hash(word_hash, self.pepper), signed=True)
