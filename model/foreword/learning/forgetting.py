"""Erasing words from the personal store."""

from collections.abc import Collection
from itertools import chain
from pathlib import Path

from foreword.languages.recent import get_languages_path
from foreword.learning.overview import read_passages
from foreword.store.digests import find_anchor_term
from foreword.store.personal import PersonalStoreError, QuarantinedError
from foreword.text.tokens import fold_case, is_word, tokenize


def forget_texts(store: Path, texts: Collection[str] | None) -> str:
    """Erase the words in `texts`, or everything if it is None, and return a message for the user.

    A text that equals a learned passage erases that passage, not its words.
    """
    # The server imports this module at start-up, and the store's writing modules take 40 ms to import.
    from foreword.store.quarantine import delete_quarantined_copies, list_quarantined_copies

    erase = _forget_everything if texts is None else lambda path: _forget_words_and_passages(path, texts)
    try:
        messages = [erase(store)]
    except QuarantinedError as error:
        messages = [str(error), erase(store)] if texts is not None else [erase(store)]
    if texts is None:
        get_languages_path(store).unlink(missing_ok=True)
        messages += [f"Deleted the damaged copy {copy.name}." for copy in delete_quarantined_copies(store)]
    elif copies := list_quarantined_copies(store):
        names = ", ".join(copy.name for copy in copies)
        raise PersonalStoreError(
            f"{' '.join(messages)} Nothing can be erased from a damaged copy, so the text may remain in {names}. "
            "Delete that, or forget everything."
        )
    return " ".join(messages)


def _forget_everything(store: Path) -> str:
    from foreword.store.personal_eraser import erase_everything
    from foreword.store.personal_file import open_writer
    from foreword.store.quarantine import list_quarantined_copies

    if not store.exists() and not list_quarantined_copies(store):
        return f"Nothing to forget: there is no personal store at {store}."
    with open_writer(store) as writer:
        erase_everything(writer)
    return f"Forgot everything in {store}."


def _forget_words_and_passages(store: Path, texts: Collection[str]) -> str:
    """Creates the store if necessary: a word that is not in it must still be suppressed in workspace suggestions."""
    from foreword.store.personal_eraser import erase_text
    from foreword.store.personal_file import open_writer

    phrases = {text for text in texts if len(text.split()) > 1}
    sentences_by_passage = (
        {passage.text: passage.sentences for passage in read_passages(store) if passage.text in phrases}
        if phrases
        else {}
    )
    words = {
        word for text in texts if text not in sentences_by_passage for run in text.split() for word in _split_words(run)
    }
    with open_writer(store) as writer:
        word_count = erase_text(writer, words, {*chain.from_iterable(sentences_by_passage.values())})
    counts = {"word": word_count, "passage": len(sentences_by_passage)}
    amounts = " and ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items() if count)
    return f"Forgot {amounts} in {store}." if amounts else f"Nothing of that was in {store}."


def _split_words(run: str) -> list[str]:
    """Return the words of `run`. A number or an address occurs only in passages, where its longest term finds it."""
    words = [fold_case(token) for token in tokenize(run) if is_word(token)]
    return [term] if not words and (term := find_anchor_term(run)) else words
