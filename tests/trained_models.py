"""Synthetic text, dictionary-based models and CLI runners for tests."""

import random
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from click.testing import CliRunner

from foreword.cli import foreword
from foreword.store.reader import Store
from foreword.train.corpus import read_corpus
from foreword.train.counting import count_ngrams
from foreword.train.estimation import estimate_model
from foreword.train.executor import Executor, SizeLimits
from foreword.train.options import CorpusOptions, ModelOptions

LARGE_LIMITS = SizeLimits(shard_bytes=1 << 20, slice_rows=1 << 18, vocabulary_words=1 << 20)
SMALL_LIMITS = replace(LARGE_LIMITS, shard_bytes=200, slice_rows=40)
WORDS = ["".join(letters) for letters in product("bdgklmnprst", "aeiou", "lmnrs")]


def generate_text(sentence_count, seed=0, vocabulary=150):
    """Return sentences with Zipf-distributed words. Half of the words are determined by the preceding word."""
    rng = random.Random(seed)
    weights = [1 / rank**1.3 for rank in range(1, vocabulary + 1)]
    lines = []
    for _ in range(sentence_count):
        ranks = rng.choices(range(vocabulary), weights, k=rng.randint(1, 12))
        for index in range(1, len(ranks)):
            if rng.random() < 0.5:
                ranks[index] = (ranks[index - 1] * 3 + 1) % 17
        lines.append(" ".join(WORDS[rank] for rank in ranks) + "\n")
    return "".join(lines)


@dataclass
class DictModel:
    """A model as dictionaries. N-grams and contexts are tuples of words in text order."""

    scores: dict
    backoffs: dict
    counts: dict
    capital_shares: dict
    forms: dict

    @classmethod
    def from_levels(cls, vocabulary, levels):
        words = vocabulary.words
        unigrams = [(word,) for word in words]
        scores, backoffs = dict(zip(unigrams, vocabulary.scores.tolist(), strict=True)), {}
        counts = {} if vocabulary.counts is None else dict(zip(unigrams, vocabulary.counts.tolist(), strict=True))
        for level in levels:
            contexts = [tuple(words[word] for word in reversed(row)) for row in level.contexts.tolist()]
            backoffs.update(zip(contexts, level.backoffs.tolist(), strict=True))
            ngram_contexts = [
                context for context, count in zip(contexts, level.follower_counts, strict=True) for _ in range(count)
            ]
            ngrams = [(*context, words[word]) for context, word in zip(ngram_contexts, level.follower_ids, strict=True)]
            scores.update(zip(ngrams, level.scores.tolist(), strict=True))
            if level.counts is not None:
                counts.update(zip(ngrams, level.counts.tolist(), strict=True))
        capital_shares = dict(zip(words, vocabulary.capital_shares.tolist(), strict=True))
        return cls(scores, backoffs, counts, capital_shares, dict(vocabulary.forms))

    @property
    def words(self):
        return list(self.capital_shares)

    def get_score(self, *ngram):
        if ngram in self.scores or len(ngram) == 1:
            return self.scores[ngram]
        return self.backoffs.get(ngram[:-1], 1) * self.get_score(*ngram[1:])


def load_model(path):
    with Store(path) as store:
        orders = range(2, store.metadata.order + 1)
        return DictModel.from_levels(
            store.vocabulary, (level for order in orders for level in store.iterate_levels(order))
        )


def train_exact_model(text, limits=LARGE_LIMITS, tokenized=True, **options):
    """Return the unquantized model, with its smoothing method as the attribute `method`."""
    options = ModelOptions(**options)
    with TemporaryDirectory() as directory:
        executor = Executor(Path(directory), limits)
        corpus = read_corpus(text.splitlines(keepends=True), CorpusOptions(tokenized=tokenized), executor)
        counts = count_ngrams(corpus, options.order, executor, options.max_singleton_order)
        vocabulary, estimator = estimate_model(counts, options, executor)
        model = DictModel.from_levels(
            vocabulary, (level for partition in counts.partitions for level in estimator.iter_levels(partition))
        )
    model.method = estimator.method
    return model


def run_cli(*arguments, stdin=None):
    return CliRunner().invoke(foreword, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def run_cli_ok(*arguments, stdin=None):
    """Run the CLI, assert that it succeeds, and return its standard output."""
    result = run_cli(*arguments, stdin=stdin)
    assert result.exit_code == 0, result.output
    return result.stdout


def run_cli_error(*arguments, stdin=None):
    """Run the CLI, assert that it fails, and return its standard error."""
    result = run_cli(*arguments, stdin=stdin)
    assert result.exit_code != 0
    return result.stderr


def train_model(directory, content, *options, name="corpus.txt"):
    """Write `content` to a file, train on it with --keep-counts, and return the stored model."""
    (directory / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    run_cli_ok("train", directory / name, "-o", directory / "model.db", "--keep-counts", *options)
    return load_model(directory / "model.db")
