"""`python -m recipes WORK_DIRECTORY`, run in model/: build the bundled English model into foreword/data."""

from pathlib import Path

import click
import numpy as np

from foreword.completion.ranking.gate import GATE_PATH
from foreword.completion.rendering.trigger import TRIGGER_PATH
from foreword.completion.spelling.model import SPELLING_MODEL_PATH
from foreword.completion.weights import RANKING_PATH
from foreword.languages.bundle import DATA_DIRECTORY, ENGLISH_BUNDLE
from foreword.languages.group_terms import EXTRACTED_TERMS_FILE
from foreword.languages.word_lists import WORD_LISTS_FILE
from foreword.store.reader import Store
from recipes import corpora
from recipes.feed_forward import train_feed_forward
from recipes.group_terms import write_group_terms
from recipes.neural_gate import fit_gate, record_observations, select_writers
from recipes.ngrams import NgramModel
from recipes.other_languages import write_word_lists
from recipes.ranking import fit_ranking
from recipes.sources import SOURCES, fetch_source, write_notices
from recipes.spelling import fit_spelling_model
from recipes.stores import build_stores
from recipes.trigger import create_writers, fit_traces
from recipes.trigger_traces import record_traces
from recipes.word_lists import SpellingLists

_STEPS = ("stores", "vectors", "ranking", "spelling", "trigger")


@click.command()
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--from", "first_step", type=click.Choice(_STEPS), default=_STEPS[0], help="Skip the earlier steps.")
def main(work: Path, first_step: str) -> None:
    """Fetch any missing sources into WORK, and build the parts of the model in order."""
    steps, sources = _STEPS[_STEPS.index(first_step) :], work / "sources"
    for source in SOURCES:
        fetch_source(source, sources)
    write_notices(sources, DATA_DIRECTORY)
    write_word_lists(sources, WORD_LISTS_FILE)
    write_group_terms(sources, EXTRACTED_TERMS_FILE)
    if "stores" in steps:
        build_stores(sources, work, DATA_DIRECTORY)
    if "vectors" in steps:
        general = corpora.read_general_corpus(sources, SpellingLists(sources).build_contraction_map())
        texts = [(general, 0.62), (corpora.read_technical_corpus(sources), 0.38)]
        assert ENGLISH_BUNDLE.vectors
        with Store(DATA_DIRECTORY / "en-broad.db") as broad:
            train_feed_forward(texts, NgramModel.from_store(broad), ENGLISH_BUNDLE.vectors)
    if "ranking" in steps:
        fit_ranking(sources).save_arrays(RANKING_PATH)
    if "spelling" in steps:
        fit_spelling_model(sources).save_arrays(SPELLING_MODEL_PATH)
    writers = list(create_writers(sources))
    np.save(GATE_PATH, fit_gate([each for writer in select_writers(writers) for each in record_observations(writer)]))
    fit_traces(list(record_traces(writers))).save_json(TRIGGER_PATH)


if __name__ == "__main__":
    main()
