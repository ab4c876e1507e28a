"""Records, at each key of held-out documents, the phrases that ghost text could show."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from foreword.analysis.touch_typist import MIN_ACCEPT_GAIN, MIN_CHAINED_ACCEPT_GAIN, choose_accept_length, mask_padding
from foreword.completion.rendering.trigger import ExtensionFeatures, ShowFeatures, extract_extension_features
from foreword.session.draft import Draft
from foreword.text.sequences import get_common_prefix_length
from foreword.text.spacing import is_deferred_space
from recipes.replay import Writer, open_drafts

_MAX_CHARACTERS_PER_DOCUMENT = 4000


class Option(NamedTuple):
    """A phrase, and what a touch typist does when it is shown."""

    features: ShowFeatures | None
    extension_features: dict[int, ExtensionFeatures]  # by the index of the option that it would replace
    has_longer_parts: bool
    is_taken: bool
    accept_length: int
    typed_along_length: int


class Step(NamedTuple):
    """One offset in a text. Each pair is for a cursor that has got there by typing, and by an accept."""

    options: tuple[list[Option], list[Option]]
    has_deferred_space: bool


def record_traces(writers: Iterable[Writer]) -> Iterator[list[Step]]:
    """Yield the steps of each document."""
    for writer in writers:
        remaining_count = writer.word_count
        for draft, text in open_drafts(writer, trailing_space=True):
            text = text[:_MAX_CHARACTERS_PER_DOCUMENT]
            prose = mask_padding(writer.markup.extract_prose(text))
            yield list(_iterate_steps(draft, text, prose))
            if (remaining_count := remaining_count - len(prose.split())) <= 0:
                break


def _iterate_steps(draft: Draft, text: str, prose: str) -> Iterator[Step]:
    for offset, key in enumerate(text):
        is_prose, is_space_deferred = prose[offset] == key or key == "\n", is_deferred_space(text, offset)
        is_word_end = text[offset - 1 : offset].isalnum() and not key.isalnum()
        typing = _list_options(draft, text, offset, False, MIN_ACCEPT_GAIN) if is_prose else []
        min_gain = MIN_CHAINED_ACCEPT_GAIN + is_space_deferred
        accepting = _list_options(draft, text, offset, True, min_gain) if is_prose and is_word_end else []
        yield Step((typing, accepting), is_space_deferred)
        draft.edit(draft.end, draft.end, key)


def _list_options(draft: Draft, text: str, offset: int, is_after_accept: bool, min_gain: int) -> list[Option]:
    if not (builder := draft.create_ghost_builder(draft.end, is_after_accept)):
        return []
    phrases, options = list(builder.iterate_phrases()), []
    for phrase in phrases:
        ghost = phrase.suggestion.text[len(phrase.suggestion.typed) :]
        length = choose_accept_length(ghost, text, offset, min_gain)
        typed_along_length = get_common_prefix_length(ghost, text[offset : offset + len(ghost)])
        features, has_longer_parts = builder.extract_features(phrase), bool(phrase.longer_parts)
        options.append(Option(features, {}, has_longer_parts, length == len(ghost), length, typed_along_length))
    for shorter, longer in combinations(range(len(phrases)), 2):
        options[longer].extension_features[shorter] = extract_extension_features(phrases[longer], phrases[shorter])
    return options
