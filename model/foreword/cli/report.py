"""`foreword report`."""

from pathlib import Path

import click

from foreword.analysis.report import require_report_extra
from foreword.analysis.report.languages import ReportLanguage, parse_language
from foreword.cli.progress import track_progress
from foreword.cli.training_options import (
    corpus_options,
    corpus_paths_argument,
    force_option,
    log_reads,
    output_path_type,
    resource_options,
)
from foreword.errors import ForewordError
from foreword.train.options import CorpusOptions, Resources


@click.command("report")
@corpus_paths_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=output_path_type,
    metavar="FILE.html",
    help="Output file, or - for standard output.",
)
@click.option("--json", "json_output", type=output_path_type, metavar="FILE", help="Also write the statistics as JSON.")
@force_option
@click.option(
    "--language",
    type=parse_language,
    metavar="CODE",
    help="Language for stop words, masking and stemming, such as en or de.  [default: detected per source]",
)
@click.option("--show-offensive", is_flag=True, help="Do not mask offensive words.")
@corpus_options
@resource_options
def command(
    paths: tuple[Path, ...],
    output: Path,
    json_output: Path | None,
    force: bool,
    language: ReportLanguage | None,
    show_offensive: bool,
    corpus: CorpusOptions,
    resources: Resources,
) -> None:
    """Write a report on a corpus, as one HTML page.

    PATHS are read as for training. Up to eight paths, or entries of a single directory, are compared as sources.
    """
    # Imported lazily: they would add 290 ms to this command's --help.
    from foreword.analysis.report.building import ReportOptions, build_report
    from foreword.io.outputs import OutputKind, check_output
    from foreword.train.executor import open_executor

    if json_output and json_output.resolve() == output.resolve():
        raise ForewordError(f"Cannot write both the page and the JSON to {output}. Name two files.")
    require_report_extra()
    check_output(output, OutputKind.REPORT, paths, force)
    if json_output:
        check_output(json_output, OutputKind.REPORT_JSON, paths, force)
    with log_reads() as log, track_progress() as progress:
        with open_executor(resources, output.parent, progress) as executor:
            report = build_report(paths, ReportOptions(corpus, language, masked=not show_offensive), executor, log)
        # Imported after the workers exit, so that matplotlib does not add to their peak memory.
        from foreword.analysis.report.corpus_page import write_corpus_page, write_json

        progress("Drawing", 0, 1)
        write_corpus_page(report, output)
        if json_output:
            write_json(report, json_output)
