"""Builds a `Report`. The trainer's reader and counter process all sources combined, and then each source alone."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, combinations
from pathlib import Path

import numpy as np

from foreword import __version__
from foreword.analysis.report.figures import Profile, Report
from foreword.analysis.report.inputs import (
    MAX_SOURCE_COUNT,
    ReportInput,
    Spool,
    TextSize,
    choose_inputs,
    sum_file_sizes,
)
from foreword.analysis.report.language_shares import FrequencyTable
from foreword.analysis.report.languages import ReportLanguage
from foreword.analysis.report.profiles import Profiler
from foreword.analysis.report.similarity import compare_counts, find_typical_words
from foreword.analysis.report.words import (
    WordAttributes,
    WordFormatter,
    build_frequency_table,
    build_word_mask,
    compute_word_attributes,
    replace_unsafe_characters,
)
from foreword.errors import ForewordError
from foreword.io.read_log import ReadLog
from foreword.train.corpus import read_corpus
from foreword.train.executor import Executor, load_pickle, save_pickle
from foreword.train.ngrams import Integers
from foreword.train.options import CorpusOptions
from foreword.train.reading import read_posts

ALL_SOURCES = "All sources"


@dataclass(frozen=True)
class ReportOptions:
    corpus: CorpusOptions = CorpusOptions()  # noqa: RUF009 (it is frozen)
    language: ReportLanguage | None = None  # None detects the languages of each source
    masked: bool = True  # whether offensive words are masked


@dataclass(frozen=True)
class _CombinedCorpus:
    """The results for all sources combined, which are retained while each source is counted alone."""

    formatter_path: Path  # on disk, because --memory budgets for only one vocabulary while text is read
    attributes: WordAttributes
    frequencies: FrequencyTable | None
    profile: Profile


def build_report(paths: Sequence[Path], options: ReportOptions, executor: Executor, log: ReadLog) -> Report:
    inputs = choose_inputs(paths, options.corpus, log)
    spools = [Spool(executor.directory / f"posts-{index}") for index in range(len(inputs))]
    combined = _profile_combined_corpus(inputs, spools, options, executor, log)
    profiles, source_counts, empty_source_names = [], [], []
    for source, spool in zip(inputs, spools, strict=True) if len(inputs) > 1 else []:
        if result := _profile_source(source, spool, combined, options, executor, log):
            profiles.append(result[0])
            source_counts.append(result[1])
        else:
            empty_source_names.append(replace_unsafe_characters(source.name))
    formatter: WordFormatter = load_pickle(combined.formatter_path)
    total = combined.profile
    if len(profiles) > 1:
        total = replace(total, halves=None)  # they would reflect only the order of the arguments
        total_counts = np.sum(source_counts, axis=0)
        profiles = [
            replace(profile, typical=find_typical_words(counts, total_counts - counts, formatter))
            for profile, counts in zip(profiles, source_counts, strict=True)
        ]
    comparisons = (
        compare_counts(
            (profiles[first].name, profiles[second].name), source_counts[first], source_counts[second], formatter
        )
        for first, second in combinations(range(len(profiles)), 2)
    )
    return Report(
        version=__version__,
        language=total.languages[0],
        sample=options.corpus.sample,
        offensive_masked=options.masked,
        stop_words=combined.attributes.stop_words,
        paths_joined=len(paths) if len(paths) > MAX_SOURCE_COUNT else 0,
        empty_sources=empty_source_names,
        total=total,
        sources=profiles if len(inputs) > 1 else [total],
        comparisons=list(filter(None, comparisons)),
    )


def _profile_combined_corpus(
    inputs: list[ReportInput], spools: list[Spool], options: ReportOptions, executor: Executor, log: ReadLog
) -> _CombinedCorpus:
    paths = [path for source in inputs for path in source.paths]
    posts = (
        spool.record_posts(read_posts(report_input.paths, options.corpus, log))
        for report_input, spool in zip(inputs, spools, strict=True)
    )
    corpus = read_corpus(chain.from_iterable(posts), options.corpus, executor)
    is_word = build_word_mask(corpus)
    if not is_word.any():
        raise ForewordError("The corpus has no words: none of its tokens has a letter.")
    frequencies = build_frequency_table(corpus, is_word) if options.language in (None, ReportLanguage()) else None
    languages = _choose_languages(corpus.counts * is_word, frequencies, options)
    attributes = compute_word_attributes(corpus, is_word, languages, executor)
    text_size = TextSize()
    for spool in spools:
        text_size.merge(spool.text_size)
    name = ALL_SOURCES if len(inputs) > 1 else replace_unsafe_characters(inputs[0].name)
    formatter = WordFormatter.from_corpus(corpus, attributes, options.masked)
    profiler = Profiler(corpus, attributes, formatter, frequencies)
    profile = profiler.build_profile(name, sum_file_sizes(paths, log), text_size, executor)
    formatter_path = executor.directory / "formatter"
    save_pickle(formatter_path, formatter)
    return _CombinedCorpus(formatter_path, attributes, frequencies, profile)


def _profile_source(
    source: ReportInput,
    spool: Spool,
    combined: _CombinedCorpus,
    options: ReportOptions,
    executor: Executor,
    log: ReadLog,
) -> tuple[Profile, Integers] | None:
    """Return the profile of `source` and its counts by word id of `combined`, or None if it has no words."""
    try:
        corpus = read_corpus(spool.replay_posts(), options.corpus, executor)
    except ForewordError:
        return None  # any other error was already raised when the combined corpus was read
    ids = np.fromiter(map(partial(bisect_left, load_pickle(combined.formatter_path).words), corpus.words), np.intp)
    attributes = combined.attributes.select_words(ids)
    if not attributes.is_word.any():
        return None
    frequencies = combined.frequencies and combined.frequencies.select_words(ids)
    languages = _choose_languages(corpus.counts * attributes.is_word, frequencies, options)
    if languages != attributes.languages:
        attributes = compute_word_attributes(corpus, attributes.is_word, languages, executor)
    profiler = Profiler(corpus, attributes, WordFormatter.from_corpus(corpus, attributes, options.masked), frequencies)
    counts = np.zeros(len(combined.attributes.is_word), np.int64)
    counts[ids] = profiler.word_counts
    name = replace_unsafe_characters(source.name)
    return profiler.build_profile(name, sum_file_sizes(source.paths, log), spool.text_size, executor), counts


def _choose_languages(
    word_counts: Integers, frequencies: FrequencyTable | None, options: ReportOptions
) -> tuple[ReportLanguage, ...]:
    if options.language is None and frequencies:
        return frequencies.detect_languages(word_counts)
    return (options.language or ReportLanguage(),)
