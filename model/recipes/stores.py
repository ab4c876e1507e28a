"""Building of the bundled stores, their side tables and the block list."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from foreword.store.format import ABBREVIATIONS_TABLE, StoreMetadata
from foreword.store.reader import Store
from foreword.store.side_tables import DICTIONARY, LEMMAS, SPELLINGS, SYNONYMS
from foreword.store.vocabulary import StoreVocabulary
from foreword.store.writer import write_store
from foreword.text.tokens import fold_case, is_word
from foreword.train.options import ModelOptions, TrainingOptions
from foreword.train.training import train_on_posts
from recipes import corpora, wordnet
from recipes.ngrams import NgramModel
from recipes.skip_grams import build_skip_gram_model
from recipes.sphinx import read_sphinx
from recipes.vocabulary import build_shared_vocabulary
from recipes.web_words import select_web_words
from recipes.word_lists import SpellingLists

_TRAINING = TrainingOptions(model=ModelOptions(order=4, prune=(0, 0, 1), keep_counts=True))


def build_stores(sources: Path, work: Path, data: Path) -> None:
    lists = SpellingLists(sources)
    (data / "offensive.txt").write_text("\n".join([*lists.list_offensive_words(), ""]), "utf-8")
    train_on_posts(corpora.read_general_corpus(sources, lists.build_contraction_map()), work / "general.db", _TRAINING)
    train_on_posts(corpora.read_technical_corpus(sources), work / "technical.db", _TRAINING)
    broad = read_sphinx(sources / "pocketsphinx/pocketsphinx/model/en-us/en-us.lm.bin")
    web_words = select_web_words(sources, lists)
    with Store(work / "general.db") as general, Store(work / "technical.db") as technical:
        jargon = corpora.find_shared_jargon(sources)
        vocabulary = build_shared_vocabulary(broad, general.vocabulary, technical.vocabulary, jargon, web_words, lists)
        models = {
            "broad": broad,
            "general": NgramModel.from_store(general),
            "technical": NgramModel.from_store(technical),
        }
        learned_abbreviations = general.read_side_entries(ABBREVIATIONS_TABLE) | technical.read_side_entries(
            ABBREVIATIONS_TABLE
        )
    models = {name: model.with_words(vocabulary.words) for name, model in models.items()}
    # A word that is missing from the speech model gets its web frequency.
    for word_id in np.flatnonzero(models["broad"].scores == 0).tolist():
        if entry := web_words.get(vocabulary.words[word_id]):
            models["broad"].scores[word_id] = entry.score
    models["skip-grams"] = build_skip_gram_model(models.values())
    for name, model in models.items():
        model_vocabulary = replace(vocabulary, scores=model.scores)
        smoothing = {"broad": "imported", "skip-grams": "none"}.get(name, "kneser-ney")
        description = StoreMetadata(
            len(model.orders) + 1, smoothing, name != "skip-grams", {"sources": "see NOTICES.md"}
        )
        tables = (
            _build_side_tables(sources, model_vocabulary, lists, set(learned_abbreviations))
            if name == "broad"
            else None
        )
        write_store(data / f"en-{name}.db", description, model_vocabulary, model.iter_pages(), tables)


def _build_side_tables(
    sources: Path, vocabulary: StoreVocabulary, lists: SpellingLists, learned_abbreviations: set[str]
) -> dict[str, dict[str, str]]:
    reader = wordnet.open_wordnet(sources)
    frequencies = dict(zip(vocabulary.words, vocabulary.scores.tolist(), strict=True))
    # WordNet also lists some misspellings, which the largest word list does not.
    listed_forms = [
        *(word for word in wordnet.collect_single_words(reader) if fold_case(word) in lists.known),
        *lists.american,
        *lists.british,
    ]
    forms = {fold_case(form): form for form in sorted(listed_forms) if is_word(form) and not form.endswith("'s")}
    dictionary = {
        word: "" if form == word else form
        for word, form in forms.items()
        if word not in frequencies and not lists.is_excluded(word)
    }
    lemmas = wordnet.build_lemma_table(reader, forms, frequencies)
    synonyms = wordnet.build_synonym_table(reader, (word for word in forms if word not in lemmas), frequencies)
    listed_abbreviations = {
        word for word in wordnet.collect_abbreviations(reader) if word not in lists.common.get(word, ())
    }
    abbreviations = dict.fromkeys(learned_abbreviations | listed_abbreviations, "")
    return {
        ABBREVIATIONS_TABLE: abbreviations,
        DICTIONARY: dictionary,
        LEMMAS: lemmas,
        SYNONYMS: synonyms,
        SPELLINGS: lists.build_british_to_american_map(),
    }
