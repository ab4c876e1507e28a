"""Progress reporting and clean termination for long-running commands."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from foreword.cli.tables import replace_unprintable
from foreword.train.options import ProgressCallback


@contextmanager
def track_progress(interval_seconds: float = 10) -> Iterator[ProgressCallback]:
    """Yield a callback that reports to standard error: bars on a terminal, otherwise a line every `interval_seconds`.

    Within the context, SIGTERM and SIGHUP raise `KeyboardInterrupt`, so that cleanup code runs.
    """
    signals = [signal_number for signal_number in signal.Signals if signal_number.name in ("SIGTERM", "SIGHUP")]
    signals = [
        signal_number for signal_number in signals if signal.getsignal(signal_number) is signal.SIG_DFL
    ]  # respect nohup
    for signal_number in signals:
        signal.signal(signal_number, signal.default_int_handler)
    try:
        if sys.stderr.isatty():
            with _show_progress_bars() as progress:
                yield progress
        else:
            yield _create_line_reporter(interval_seconds)
    finally:
        for signal_number in signals:
            signal.signal(signal_number, signal.SIG_DFL)


@contextmanager
def _show_progress_bars() -> Iterator[ProgressCallback]:
    # Imported lazily: rich takes 50 ms to load, and only a terminal needs it.
    from rich import progress as rich_progress
    from rich.console import Console

    columns = (
        rich_progress.TextColumn("{task.description:<10}", markup=False),
        rich_progress.BarColumn(),
        rich_progress.MofNCompleteColumn(),
    )
    # No refresh thread, because worker processes may be forked from this process.
    display = rich_progress.Progress(
        *columns, rich_progress.TimeElapsedColumn(), console=Console(stderr=True), transient=True, auto_refresh=False
    )
    tasks: dict[str, rich_progress.TaskID] = {}

    def report_progress(stage: str, completed: int, total: int | None) -> None:
        if stage not in tasks:
            tasks[stage] = display.add_task(replace_unprintable(stage), total=total)
        display.update(tasks[stage], completed=completed, total=total, refresh=True)

    with display:
        yield report_progress


def _create_line_reporter(interval_seconds: float) -> ProgressCallback:
    last_report_time = time.monotonic()

    def report_progress(stage: str, completed: int, total: int | None) -> None:
        nonlocal last_report_time
        if time.monotonic() - last_report_time >= interval_seconds:
            last_report_time = time.monotonic()
            click.echo(f"{replace_unprintable(stage)}: {completed}" + (f" of {total}" if total else ""), err=True)

    return report_progress
