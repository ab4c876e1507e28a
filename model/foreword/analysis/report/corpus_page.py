"""Writes the corpus report as HTML and as JSON."""

import json
from dataclasses import asdict
from pathlib import Path

from foreword.analysis.report import clouds, similarity
from foreword.analysis.report.corpus_plots import Column, plot_comparison, plot_coverage, plot_predictability, plot_zipf
from foreword.analysis.report.figures import Report
from foreword.analysis.report.inputs import MAX_SOURCE_COUNT
from foreword.analysis.report.languages import ReportLanguage
from foreword.analysis.report.plots import COLOURS
from foreword.analysis.report.rendering import write_page
from foreword.io.outputs import open_output
from foreword.languages.codes import LANGUAGES

_MAX_TITLE_LENGTH = 50
_NGRAM_NAMES = {1: "words", 2: "pairs", 3: "triples", 4: "4-grams", 5: "5-grams"}


def write_corpus_page(report: Report, path: Path) -> None:
    profiles = [report.total, *report.sources] if len(report.sources) > 1 else [report.total]
    columns = [Column(*pair) for pair in zip(profiles, COLOURS, strict=False)]
    names = [source.name for source in report.sources]
    coverage_orders = [ngrams.order for ngrams in report.total.ngrams if ngrams.coverage and ngrams.uses]
    write_page(
        "corpus.html",
        path,
        report=report,
        language=ReportLanguage(report.language),
        language_names=LANGUAGES,
        columns=columns,
        title=_build_title(report),
        overlaps=_index_overlaps(report),
        ngram_names=_NGRAM_NAMES,
        max_source_count=MAX_SOURCE_COUNT,
        similarity=similarity,
        clouds=clouds,
        zipf_plot=plot_zipf(columns),
        coverage_plots={order: plot_coverage(columns, order, _NGRAM_NAMES[order]) for order in coverage_orders},
        predictability_plots=plot_predictability(columns),
        between_sources=[
            (pair, plot_comparison(f"{pair.first} and {pair.second}", pair, names)) for pair in report.comparisons
        ],
        between_halves=[
            (profile.halves, plot_comparison(profile.name, profile.halves, colour=colour))
            for profile, colour in columns
            if profile.halves
        ],
    )


def _build_title(report: Report) -> str:
    names = ", ".join(source.name for source in report.sources) or report.total.name
    return names if len(names) <= _MAX_TITLE_LENGTH or len(report.sources) < 2 else f"{len(report.sources)} sources"


def _index_overlaps(report: Report) -> dict[tuple[str, str], float]:
    """Return the overlap by pair of source names, in both orders. The diagonal is the overlap of a source's halves."""
    overlaps = {(source.name, source.name): source.halves.overlap for source in report.sources if source.halves}
    for pair in report.comparisons:
        overlaps[pair.first, pair.second] = overlaps[pair.second, pair.first] = pair.overlap
    return overlaps


def write_json(report: Report, path: Path) -> None:
    with open_output(path) as file:
        print(json.dumps(asdict(report), ensure_ascii=False, allow_nan=False), file=file)
