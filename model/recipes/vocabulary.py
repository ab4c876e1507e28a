"""The vocabulary shared by all bundled stores, which avoids merging vocabularies at startup."""

from collections.abc import Mapping, Sequence

import numpy as np

from foreword.store.vocabulary import StoreVocabulary
from foreword.text.tokens import CODE, END, NUMBER, PUNCTUATION, START, UNKNOWN, fold_case, is_word
from recipes.ngrams import NgramModel
from recipes.web_words import WebWord
from recipes.word_lists import SpellingLists

_MIN_JARGON_COUNT = 12
_MIN_RARE_WORD_COUNT = 4
# Below this frequency, a word found only in the broad store and the largest word list goes in the dictionary table.
_MIN_BROAD_FREQUENCY = 3e-7
_WORD_LIST_PRIOR_COUNT = 6
# A bigram this frequent is a phrase, and its concatenation (thankyou) is a misspelling.
_MIN_PHRASE_FREQUENCY = 3e-5
_MIN_JOINED_PHRASE_LENGTH = 5


def build_shared_vocabulary(
    broad: NgramModel,
    general: StoreVocabulary,
    technical: StoreVocabulary,
    shared_jargon: set[str],
    web_words: Mapping[str, WebWord],
    lists: SpellingLists,
) -> StoreVocabulary:
    """Return the vocabulary with zero scores. Each store supplies its own scores."""
    broad_scores = dict(zip(broad.words, broad.scores.tolist(), strict=True))
    general_counts, technical_counts = _get_word_counts(general), _get_word_counts(technical)

    def should_include(word: str) -> bool:
        count = general_counts.get(word, 0) + technical_counts.get(word, 0)
        if not is_word(word):
            return count >= _MIN_JARGON_COUNT and word.count(".") > 1
        if lists.is_excluded(word):
            return False
        if word in lists.common:
            return broad_scores.get(word, 0) >= _MIN_BROAD_FREQUENCY / 5 or count > 1
        if word in lists.known:
            return broad_scores.get(word, 0) >= _MIN_BROAD_FREQUENCY or count >= _MIN_RARE_WORD_COUNT
        if word in shared_jargon and technical_counts.get(word, 0) >= _MIN_JARGON_COUNT:
            return len(word) <= 4 or not lists.is_likely_misspelling(word) or technical_counts[word] >= 60
        return count > 1 and broad_scores.get(word, 0) >= _MIN_BROAD_FREQUENCY and not lists.is_likely_misspelling(word)

    kept = set(filter(should_include, {*broad.words, *general.words, *technical.words}))
    kept |= {british for british, american in lists.build_british_to_american_map().items() if american in kept}
    added = {word: entry.form for word, entry in web_words.items() if word not in kept}
    kept = (kept | added.keys()) - (_find_joined_phrases(broad) - lists.common.keys())
    words = sorted(kept | {START, END, UNKNOWN, NUMBER, CODE, *PUNCTUATION})
    capital_shares = np.array(
        [_estimate_capital_share(word, [general, technical], lists) for word in words], np.float32
    )
    forms = {word: form for word in words if (form := _choose_form(word, [general, technical], lists))}
    for word_id, word in enumerate(words):
        if word in added and word not in lists.known:
            capital_shares[word_id] = added[word] != word
            if added[word][1:] != word[1:]:
                forms[word] = added[word]
    return StoreVocabulary(words, np.zeros(len(words), np.float32), capital_shares, forms)


def _find_joined_phrases(broad: NgramModel) -> set[str]:
    bigrams = broad.orders[0]
    phrases = bigrams.ngrams[broad.scores[bigrams.ngrams[:, 0]] * bigrams.scores >= _MIN_PHRASE_FREQUENCY]
    joined = (broad.words[first] + broad.words[second] for first, second in phrases.tolist())
    return {word for word in joined if len(word) >= _MIN_JOINED_PHRASE_LENGTH}


def _get_word_counts(vocabulary: StoreVocabulary) -> dict[str, int]:
    assert vocabulary.counts is not None
    return dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True))


def _estimate_capital_share(word: str, vocabularies: Sequence[StoreVocabulary], lists: SpellingLists) -> float:
    """Estimate the capitalized share of `word` from corpus counts, with the word lists as the prior.

    A word listed only with capitals always gets 1, because chat often has names in lowercase.
    """
    listed_forms = lists.known.get(word, set())
    is_capitalized = any(not form.islower() for form in listed_forms)
    if is_capitalized and word not in listed_forms:
        return 1.0
    if word == "i" or word.startswith("i'"):
        return 1.0
    capital_count, count = (
        _WORD_LIST_PRIOR_COUNT * (0.45 if is_capitalized or not listed_forms else 0.03),
        float(_WORD_LIST_PRIOR_COUNT),
    )
    for vocabulary in vocabularies:
        if (word_id := vocabulary.find_id(word)) is not None and vocabulary.counts is not None:
            count += (weight := min(vocabulary.counts.item(word_id), 300))
            capital_count += weight * vocabulary.capital_shares.item(word_id)
    return capital_count / count


def _choose_form(word: str, vocabularies: Sequence[StoreVocabulary], lists: SpellingLists) -> str | None:
    listed_forms = sorted(form for form in lists.known.get(word, ()) if not form.islower())
    corpus_forms = [vocabulary.forms[word] for vocabulary in vocabularies if word in vocabulary.forms]
    if word.capitalize() in listed_forms:
        corpus_forms = [form for form in corpus_forms if form in listed_forms]
        listed_forms = []
    return next((form for form in [*corpus_forms, *listed_forms] if fold_case(form) == word), None)
