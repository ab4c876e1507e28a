"""Computes the `Profile` of one corpus: a single source, or all sources combined."""

from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from foreword.analysis.report.figures import (
    Comparison,
    Coverage,
    LanguageShare,
    NgramFrequency,
    NgramStatistics,
    NotEnglish,
    Profile,
    Size,
)
from foreword.analysis.report.inputs import TextSize
from foreword.analysis.report.language_shares import ENGLISH_COLUMN, LANGUAGE_COLUMNS, FrequencyTable
from foreword.analysis.report.ngram_summaries import (
    MAX_COVERAGE_ORDER,
    NgramSortKey,
    compute_merged_spectra,
    get_word_ids,
    summarize_orders,
)
from foreword.analysis.report.similarity import compare_counts, count_first_half
from foreword.analysis.report.spectrum import FrequencySpectrum
from foreword.analysis.report.words import WordAttributes, WordFormatter, find_top_indices
from foreword.store.vocabulary import find_word
from foreword.text.tokens import CODE, NUMBER, PLACEHOLDER_BY_REMOVED_KIND
from foreword.train.corpus import Corpus
from foreword.train.executor import Executor
from foreword.train.ngrams import Integers

_MAX_EXAMPLE_COUNT = 20
_MAX_LANGUAGE_COUNT, _MAX_EXAMPLES_PER_LANGUAGE = 8, 6


@dataclass(frozen=True)
class Profiler:
    corpus: Corpus
    attributes: WordAttributes
    formatter: WordFormatter
    frequencies: FrequencyTable | None

    @cached_property
    def word_counts(self) -> Integers:
        """Counts by word id, with 0 for special tokens."""
        return self.corpus.counts * self.attributes.is_word

    def build_profile(self, name: str, file_bytes: int | None, text_size: TextSize, executor: Executor) -> Profile:
        summaries = summarize_orders(self.corpus, self.attributes, executor)
        spectra = {order: FrequencySpectrum(summary.count_histogram) for order, summary in summaries.items()}
        coverage = self._compute_coverage(spectra, executor)
        word_count = spectra[1].occurrence_count
        size = Size(
            file_bytes,
            **asdict(text_size),
            sentences=self.corpus.sentence_count,
            words=word_count,
            words_per_line=word_count / text_size.lines,
        )
        ngrams = [
            NgramStatistics(
                order,
                spectra[order].occurrence_count,
                spectra[order].entry_count,
                self._format_ngrams(summary.top_ngrams),
                self._format_ngrams(summary.top_content_ngrams),
                coverage.get(order),
            )
            for order, summary in summaries.items()
        ]
        return Profile(
            name,
            [language.code for language in self.attributes.languages],
            size,
            self._count_removed_tokens(),
            ngrams,
            spectra[1].fit_zipf(),
            self._summarize_non_english(),
            [summary.compute_predictability(order) for order, summary in summaries.items() if summary.token_count],
            self._compare_halves(),
            typical=[],
        )

    def _format_ngrams(self, ngrams: list[NgramSortKey]) -> list[NgramFrequency]:
        sorted_ngrams = sorted((ngram[0], get_word_ids(ngram)) for ngram in ngrams)
        return [
            NgramFrequency(self.formatter.format_phrase(ids), -negated_count) for negated_count, ids in sorted_ngrams
        ]

    def _compute_coverage(self, spectra: dict[int, FrequencySpectrum], executor: Executor) -> dict[int, Coverage]:
        occurrence_counts = {order: spectrum.occurrence_count for order, spectrum in spectra.items()}
        spectra_by_method = {"written": spectra}
        for method, group_ids in self.attributes.group_ids.items():
            spectra_by_method[method] = compute_merged_spectra(
                self.corpus, self.attributes, group_ids, occurrence_counts, executor
            )
        return {
            order: Coverage(
                spectra[order].compute_coverage_curve(),
                {
                    method: method_spectra[order].compute_coverage_sizes()
                    for method, method_spectra in spectra_by_method.items()
                },
            )
            for order in range(1, MAX_COVERAGE_ORDER + 1)
        }

    def _count_removed_tokens(self) -> dict[str, int]:
        removed = {kind: self.corpus.removed[kind] for kind in [*PLACEHOLDER_BY_REMOVED_KIND, "blocked", "rare"]}
        # Addresses and code are replaced by the same special token.
        code_count = max(self._get_token_count(CODE) - removed["address"], 0)
        offensive_count = int(self.word_counts[self.attributes.is_offensive].sum())
        return removed | {"number": self._get_token_count(NUMBER), "code": code_count, "offensive": offensive_count}

    def _get_token_count(self, token: str) -> int:
        index = find_word(self.corpus.words, token)
        return 0 if index is None else int(self.corpus.counts[index])

    def _summarize_non_english(self) -> NotEnglish | None:
        if self.frequencies is None:
            return None
        language_columns = self.frequencies.classify_words(self.word_counts)
        foreign_counts = self.word_counts * (language_columns != ENGLISH_COLUMN)
        name_counts = foreign_counts * self.formatter.is_capitalized
        shares = np.bincount(language_columns, foreign_counts) / self.word_counts.sum()
        return NotEnglish(
            share=float(foreign_counts.sum() / self.word_counts.sum()),
            distinct_share=float(np.count_nonzero(foreign_counts) / np.count_nonzero(self.word_counts)),
            names_share=float(name_counts.sum() / self.word_counts.sum()),
            examples=self._select_examples(foreign_counts - name_counts, _MAX_EXAMPLE_COUNT),
            names=self._select_examples(name_counts, _MAX_EXAMPLE_COUNT),
            languages=[
                LanguageShare(
                    LANGUAGE_COLUMNS[column],
                    float(shares[column]),
                    self._select_examples(foreign_counts * (language_columns == column), _MAX_EXAMPLES_PER_LANGUAGE),
                )
                for column in find_top_indices(shares, _MAX_LANGUAGE_COUNT)
            ],
        )

    def _select_examples(self, counts: Integers, limit: int) -> list[NgramFrequency]:
        return [
            NgramFrequency(self.formatter.format_word(word_id), int(counts[word_id]))
            for word_id in find_top_indices(counts, limit)
        ]

    def _compare_halves(self) -> Comparison | None:
        first_half_counts = count_first_half(self.corpus) * self.attributes.is_word
        return compare_counts(
            ("first half", "second half"), first_half_counts, self.word_counts - first_half_counts, self.formatter
        )
