"""Types held-out documents into the real predictor, to record its state before each word."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import regex

from foreword.completion.scorer import WordScorer
from foreword.completion.weights import RankingWeights
from foreword.session.draft import Draft
from foreword.session.predictor import Predictor
from foreword.text.markup import PLAIN, Markup
from foreword.text.tokens import is_word
from foreword.train.options import Resources, TrainingOptions
from foreword.train.training import train_on_posts

_WORD = regex.compile(r"(?<![\w'’`./@])\p{L}+(?:['’]\p{L}+)*(?![\w`@]|[./:]\S)")
_MAX_WORDS_PER_DOCUMENT = 1500


class Example(NamedTuple):
    scorer: WordScorer  # valid only until the next example is generated
    word: str  # as it was then typed


class Writer(NamedTuple):
    documents: list[str]
    word_count: int  # to type
    project: Sequence[str] = ()  # the other files in the directory that the documents are written in
    markup: Markup = PLAIN
    corpus: Sequence[str] = ()  # the training text of the writer's own store


def replay_writers(
    writers: Iterable[Writer], weights: RankingWeights | None, neural: bool = False
) -> Iterator[Example]:
    for writer in writers:
        remaining_count = writer.word_count
        for draft, text in open_drafts(writer, weights=weights, neural=neural):
            for example in islice(_type_words(draft, text), min(remaining_count, _MAX_WORDS_PER_DOCUMENT)):
                remaining_count -= 1
                yield example
            if not remaining_count:
                break


def open_drafts(writer: Writer, **options: Any) -> Iterator[tuple[Draft, str]]:
    """Yield an empty draft for each document. The writer has a personal store, which then learns what was typed."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory, suffix = Path(temporary_directory, "notes"), ".txt" if writer.markup is PLAIN else ".md"
        directory.mkdir()
        for index, text in enumerate(writer.project):
            (directory / f"other-{index}{suffix}").write_text(text, "utf-8")
        store, directories = Path(temporary_directory, "p.db"), [directory] if writer.project else []
        models = ["en", *_train_store(writer.corpus, Path(temporary_directory, "own.db"))]
        with Predictor(models, personal_store=store, workspace_folders=directories, **options) as predictor:
            for index, text in enumerate(writer.documents):
                path = directory / f"{index}{suffix}"
                draft = predictor.open(syntax=writer.markup, path=path)
                predictor.workspace.wait()
                yield draft, text
                path.write_text(draft.text, "utf-8")
                draft.saved(path)
                draft.close()
                predictor.learner.submit_job(lambda: None).result()


def _train_store(corpus: Sequence[str], path: Path) -> list[str]:
    if not corpus:
        return []
    train_on_posts([f"{text}\n" for text in corpus], path, TrainingOptions(resources=Resources(workers=1)))
    return [str(path)]


def _type_words(draft: Draft, text: str) -> Iterator[Example]:
    typed_length = 0
    for word in _WORD.finditer(text):
        draft.edit(draft.end, draft.end, text[typed_length : word.start()])
        typed_length = word.start()
        if is_word(word[0]) and (scorer := draft.prepare_scorer(draft.end)):
            yield Example(scorer, word[0])
