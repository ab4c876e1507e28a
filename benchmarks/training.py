"""Compare training with KenLM: time, model size, quantization loss and scaling. See docs/performance.md.

python benchmarks/training.py CORPUS... --kenlm KENLM_BIN [--large-words N]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory, TemporaryFile

import numpy as np
import psutil
from synthetic_corpus import write_synthetic_corpus

from foreword.io.input_files import open_file
from foreword.store.pages import StoredFollowers
from foreword.store.reader import Store
from foreword.store.vocabulary import StoreVocabulary
from foreword.text.tokens import END, START, UNKNOWN, fold_case, is_word, tokenize
from foreword.train.arpa import ArpaModel, read_arpa
from foreword.train.importing import iter_arpa_levels
from foreword.train.options import CorpusOptions
from foreword.train.reading import read_posts, split_posts

ORDER = 5
HELD_OUT_STEP = 100
# lmplz zeroes all the memory that it is given, so its default of 80% of RAM would only slow it down.
KENLM_MEMORY = "300M"

type Lookup = Callable[[tuple[int, ...]], StoredFollowers | None]


@dataclass(frozen=True, order=True)
class ResourceUsage:
    cpu_seconds: float  # user and system, of all processes
    seconds: float
    megabytes: float  # peak total RSS of all processes


def measure_training(
    corpus: Sequence[Path], kenlm: Path, large_words: int = 100_000_000, repeats: int = 3
) -> dict[str, float]:
    """Temporary files take 50 bytes per word of `large_words`, in the current directory. 0 skips the scaling run."""
    with TemporaryDirectory(prefix=".benchmark-", dir=".") as name:
        directory = Path(name)
        raw, tokenized, arpa, trie, store = (directory / file for file in ("raw", "tokenized", "arpa", "trie", "store"))
        word_count, held_out = _write_training_files(corpus, raw, tokenized)
        lmplz = [kenlm / "lmplz", "-o", ORDER, "--prune", 0, 0, 1, "-S", KENLM_MEMORY, "-T", directory]
        commands = {
            "lmplz": [*lmplz, "--discount_fallback", "--text", tokenized, "--arpa", arpa],
            "build_binary": [kenlm / "build_binary", "-q", 8, "-b", 8, "-a", 22, "trie", arpa, trie],
            "raw": _build_train_command(raw, store),
            "tokenized": [*_build_train_command(tokenized, store), "--tokenized"],
        }
        rounds = [{name: _measure_command(command) for name, command in commands.items()} for _ in range(repeats)]
        costs = {name: min(round_costs[name] for round_costs in rounds) for name in commands}
        kenlm_seconds = costs["lmplz"].cpu_seconds + costs["build_binary"].cpu_seconds
        results = {
            "words": word_count,
            "kenlm_cpu_seconds": kenlm_seconds,
            "tokenized_cpu_seconds": costs["tokenized"].cpu_seconds,
            "tokenized_cpu_ratio": costs["tokenized"].cpu_seconds / kenlm_seconds,
            "raw_cpu_seconds": costs["raw"].cpu_seconds,
            "raw_cpu_ratio": costs["raw"].cpu_seconds / kenlm_seconds,
            "raw_seconds": costs["raw"].seconds,
            "raw_megabytes": costs["raw"].megabytes,
        } | _compare_models(store, arpa, trie, held_out)
        return results | (_measure_scaling(raw, word_count, large_words) if large_words else {})


def _write_training_files(corpus: Sequence[Path], raw: Path, tokenized: Path) -> tuple[int, list[list[str]]]:
    """Write the training text to `raw` and `tokenized`. Return its word count and the held-out sentences."""
    word_count, held_out = 0, []
    posts = (post for piece in read_posts(corpus, CorpusOptions()) for post in split_posts(piece))
    with raw.open("w", encoding="utf-8") as raw_file, tokenized.open("w", encoding="utf-8") as tokenized_file:
        for index, post in enumerate(posts):
            if index % HELD_OUT_STEP == 0:
                held_out += _iter_sentences(post)
            else:
                word_count += len(post.split())
                print(post, file=raw_file)
                tokenized_file.writelines(" ".join(sentence) + "\n" for sentence in _iter_sentences(post))
    return word_count, held_out


def _iter_sentences(post: str) -> Iterator[list[str]]:
    # KenLM rejects <unk> in its input.
    tokens = ("<removed>" if token == UNKNOWN else fold_case(token) for token in tokenize(post))
    return (list(sentence) for is_end, sentence in groupby(tokens, END.__eq__) if not is_end)


def _build_train_command(text: Path, store: Path) -> list[object]:
    options = ["--order", ORDER, "--prune", "0,0,1", "--memory", "1G"]
    return [sys.executable, "-m", "foreword.cli", "train", text, "-o", store, *options]


def _measure_command(command: Sequence[object]) -> ResourceUsage:
    before, start_time, peak_bytes = os.times(), time.perf_counter(), 0
    with TemporaryFile() as log, psutil.Popen(list(map(str, command)), stdout=log, stderr=log) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak_bytes = max(
                    peak_bytes, sum(member.memory_info().rss for member in [process, *process.children(recursive=True)])
                )
            time.sleep(0.02)
        if process.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(f"{command[0]} failed:\n{log.read().decode(errors='replace')}")
    after = os.times()
    cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return ResourceUsage(cpu_seconds, time.perf_counter() - start_time, peak_bytes / 1e6)


def _compare_models(store_file: Path, arpa_file: Path, trie: Path, held_out: list[list[str]]) -> dict[str, float]:
    """Compare size and accuracy. `arpa_file` contains the same model as `store_file`, without quantization."""
    with open_file(arpa_file) as file:
        arpa = read_arpa(file)
    with Store(store_file) as store:
        ngram_count = sum(store.ngram_counts)
        assert arpa.words == store.vocabulary.words
        assert store.ngram_counts == [len(section.scores) for section in arpa.sections]
        exact, quantised = (
            _measure_top3(lookup, store.vocabulary, held_out)
            for lookup in (_build_exact_lookup(arpa), store.read_followers)
        )
    return {
        "ngrams": ngram_count,
        "kenlm_bytes_per_ngram": trie.stat().st_size / ngram_count,
        "bytes_per_ngram": store_file.stat().st_size / ngram_count,
        "size_ratio": store_file.stat().st_size / trie.stat().st_size,
        "held_out_words": sum(sum(map(is_word, sentence)) for sentence in held_out),
        "exact_top3": exact,
        "quantised_top3": quantised,
        "quantising_cost": exact - quantised,
    }


def _build_exact_lookup(arpa: ArpaModel) -> Lookup:
    followers_by_context = {}
    for level in iter_arpa_levels(arpa):
        ends = level.follower_counts.cumsum()[:-1]
        followers = map(
            StoredFollowers,
            np.split(level.follower_ids, ends),
            np.split(level.scores, ends),
            level.backoffs.tolist(),
            strict=True,
        )
        followers_by_context.update(zip(map(tuple, level.contexts.tolist()), followers, strict=True))
    return followers_by_context.get


def _measure_top3(lookup: Lookup, vocabulary: StoreVocabulary, sentences: list[list[str]]) -> float:
    """Return top-3 accuracy of the n-gram model alone; other sources would mask its loss. Ties go to the lower id."""
    lookup = lru_cache(1 << 14)(lookup)
    ids = {word: index for index, word in enumerate(vocabulary.words)}
    special_tokens = np.flatnonzero([not is_word(word) for word in vocabulary.words])
    hits = []
    for sentence in sentences:
        history: tuple[int, ...] = (ids[START],)
        for token in sentence:
            target = ids.get(token, ids[UNKNOWN])
            if is_word(token):
                scores = vocabulary.scores.copy()
                for length in range(1, len(history) + 1):
                    if followers := lookup(history[:length]):
                        scores *= followers.backoff
                        scores[followers.ids] = followers.scores
                scores[special_tokens] = 0
                score = scores[target]
                hits.append(np.count_nonzero(scores[:target] >= score) + np.count_nonzero(scores[target:] > score) < 3)
            history = (target, *history[: ORDER - 2])
    return 100 * float(np.mean(hits))


def _measure_scaling(raw: Path, word_count: int, large_words: int) -> dict[str, float]:
    """Time the large corpus between two runs on `raw`, to compensate for changes in system load."""
    text, store_file = raw.with_name("large"), raw.with_name("large store")
    large_words = write_synthetic_corpus(raw, text, large_words)
    small = _build_train_command(raw, raw.with_name("small store"))
    before, large, after = map(_measure_command, [small, _build_train_command(text, store_file), small])
    growth = large_words / word_count
    with Store(store_file) as store:
        return {
            "large_words": large_words,
            "large_synthetic_words": large_words - word_count,
            "large_vocabulary": store.ngram_counts[0],
            "large_ngrams": sum(store.ngram_counts),
            "large_cpu_seconds": large.cpu_seconds,
            "large_seconds": large.seconds,
            "large_megabytes": large.megabytes,
            "large_cpu_per_word_ratio": large.cpu_seconds / growth / mean([before.cpu_seconds, after.cpu_seconds]),
            "large_time_per_word_ratio": large.seconds / growth / mean([before.seconds, after.seconds]),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="raw text, as `foreword train` takes it")
    parser.add_argument("--kenlm", required=True, type=Path, help="the directory that contains lmplz and build_binary")
    parser.add_argument("--large-words", type=int, default=100_000_000, help="the size of the large run; 0 skips it")
    parser.add_argument("--repeats", type=int, default=3, help="runs per command; the minimum CPU time is reported")
    options = parser.parse_args()
    results = measure_training(options.corpus, options.kenlm, options.large_words, options.repeats)
    print(json.dumps({name: round(value, 3) for name, value in results.items()}, indent=2))


if __name__ == "__main__":
    main()
