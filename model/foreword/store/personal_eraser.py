"""Erasing words, passages or everything from the personal store, so that no byte of them remains in the file."""

import time
from collections.abc import Collection

import numpy as np
import regex

from foreword.store.batched_queries import query_in_batches
from foreword.store.digests import find_anchor_term, find_terms
from foreword.store.forgotten_words import FORGET_ALL_DIGEST
from foreword.store.ngram_arrays import DocumentNgrams
from foreword.store.ngram_counts import parse_row
from foreword.store.personal import PASSAGE, PersonalStoreError
from foreword.store.personal_writer import PersonalWriter
from foreword.text.tokens import END, fold_case, normalize_text

# Hashed text cannot be searched, so the salts of these contractions of a word are deleted with its own.
_PREFIXES = "d l o c j m n s t qu all coll dall dell nell sull un".split()
_SUFFIXES = "s d ll m re ve d've".split()
_WORD_CHARACTER = r"[\p{L}\p{M}\p{N}]"
_TABLES = ("occurrences", "word_salts", "ngram_counts", "saves", "documents", "forgotten_words", "keys_saved")


def erase_text(writer: PersonalWriter, words: Collection[str], sentences: Collection[str] = ()) -> int:
    """Erase folded `words`, and the `sentences` of passages. Return how many of the words were stored."""
    with writer.write_transaction():
        _erase_sentences(writer, sentences)
        erased_count = sum(_erase_word(writer, word) for word in words)
        _add_tombstones(writer, [writer.digests.compute_word_digest(sentence) for sentence in sentences], False)
        _finish_erasure(writer)
    _require_vacuum(writer)
    return erased_count


def erase_everything(writer: PersonalWriter) -> None:
    with writer.write_transaction():
        for table in _TABLES:
            writer.connection.execute(f"delete from {table}")
        _add_tombstones(writer, [FORGET_ALL_DIGEST], False)
        _finish_erasure(writer)
    _require_vacuum(writer)


def vacuum_if_needed(writer: PersonalWriter) -> bool:
    """Rebuild the file, so that no page has a stale copy of a row. Return False if a reader prevents that."""
    connection = writer.connection
    if connection.execute("select needs_vacuum from metadata").fetchone()[0]:
        connection.execute("vacuum")
        # A store that was upgraded while another editor had it open still has a write-ahead log.
        if connection.execute("pragma wal_checkpoint(truncate)").fetchone()[0]:
            return False
        connection.execute("update metadata set needs_vacuum = false")
    return True


def _erase_word(writer: PersonalWriter, word: str) -> bool:
    """Delete each row with `word`, alone or in a compound ("don" is not in "don't"). Return whether it was stored."""
    connection = writer.connection
    pattern = regex.compile(rf"(?<!{_WORD_CHARACTER}){regex.escape(word)}(?!{_WORD_CHARACTER}|(?<=n)'t\b)")
    query = "select context, word from ngram_counts where instr(context || ' ' || word, ?) or context glob ?"
    rows = [
        (context, text)
        for context, text in connection.execute(query, (word, f"{PASSAGE}*"))
        if pattern.search(fold_case(normalize_text(f"{context.removeprefix(PASSAGE).replace(END, '')} {text}")))
    ]
    connection.executemany("delete from ngram_counts where context = ? and word = ?", rows)

    tokens = {token for row in rows for token in (*parse_row(*row), *find_terms(" ".join(row))) if " " not in token}
    # A passage's terms are split at marks that a word may contain, so the word's longest term represents it there.
    spellings = {word, find_anchor_term(word) or word}
    spellings |= {*filter(pattern.search, tokens - {PASSAGE, END})}
    spellings |= {f"{prefix}'{word}" for prefix in _PREFIXES} | {f"{word}'{suffix}" for suffix in _SUFFIXES}
    _add_tombstones(writer, list(map(writer.digests.compute_word_digest, spellings)), False)
    _add_tombstones(writer, [writer.digests.compute_word_digest(word)], True)
    word_hashes = [
        word_hash
        for key in writer.keys
        for word_hash in key.hash_words(list(map(writer.digests.compute_word_digest, spellings)))
    ]
    return bool(rows or query_in_batches(connection, "select 1 from word_salts where word_hash in ({})", word_hashes))


def _erase_sentences(writer: PersonalWriter, sentences: Collection[str]) -> None:
    """Erase `sentences` and their links that are stored as text. A hashed link is unusable without its sentences."""
    query = "select context, word from ngram_counts where context glob ?"
    rows = [
        row
        for row in (writer.connection.execute(query, (f"{PASSAGE}*",)) if sentences else ())
        if any(text.lstrip() in sentences for text in parse_row(*row)[1:])
    ]
    if rows:
        batch = writer.create_batch([DocumentNgrams.from_forms(dict.fromkeys(parse_row(*row) for row in rows))])
        writer.remove_occurrences(batch, np.ones(len(batch.stored.items), bool))
        writer.connection.executemany("delete from ngram_counts where context = ? and word = ?", rows)


def _add_tombstones(writer: PersonalWriter, digests: list[int], is_suppressed: bool) -> None:
    statement = """insert into forgotten_words values (?, ?, ?, ?) on conflict (digest)
    do update set revision = ?2, monotonic_time = ?3, is_suppressed = is_suppressed or ?4"""
    now = time.monotonic()
    writer.connection.executemany(statement, ((digest, writer.revision, now, is_suppressed) for digest in digests))


def _finish_erasure(writer: PersonalWriter) -> None:
    writer.erase_forgotten_salts()
    writer.connection.execute("update metadata set last_removal_revision = revision, needs_vacuum = true")


def _require_vacuum(writer: PersonalWriter) -> None:
    if not vacuum_if_needed(writer):
        raise PersonalStoreError("Another program is reading the personal store. Close it, and forget again.")
