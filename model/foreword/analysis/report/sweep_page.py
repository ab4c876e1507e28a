"""Writes the results of a sweep as HTML, in the style of the corpus report."""

from collections.abc import Callable, Sequence
from pathlib import Path

from matplotlib.axes import Axes

from foreword.analysis.evaluation import Metrics
from foreword.analysis.report.plots import COLOURS, GREY, Plot, render_plot
from foreword.analysis.report.rendering import format_size, write_page
from foreword.analysis.sweep import SweepRow, select_recommended_row
from foreword.train.options import Smoothing

_COLOUR_BY_SMOOTHING = dict(zip(map(str, Smoothing), COLOURS, strict=False))
_HIGHLIGHT_COLOUR = "#fdf0cf"


def write_sweep_page(rows: Sequence[SweepRow], command: str, path: Path) -> None:
    write_page(
        "sweep.html",
        path,
        rows=rows,
        recommended_row=select_recommended_row(rows),
        command=command,
        frontier=find_pareto_frontier(rows),
        colours={row.smoothing: _COLOUR_BY_SMOOTHING[row.smoothing] for row in rows},
        plots=[
            _plot_by_size(rows, "Keys saved", "% of keys", lambda metrics: metrics.keys_saved, with_margins=True),
            _plot_by_size(rows, "Next word in the first three", "% of words", lambda metrics: metrics.top3),
            _plot_by_size(rows, "Next word first", "% of words", lambda metrics: metrics.top1),
            _plot_by_size(rows, "Time for a key, median", "milliseconds", lambda metrics: metrics.p50_ms),
        ],
    )


def find_pareto_frontier(rows: Sequence[SweepRow]) -> list[SweepRow]:
    """Return the models that save more keys than every smaller model, by ascending size."""
    frontier: list[SweepRow] = []
    for row in sorted(rows, key=lambda row: (row.bytes, -row.validation.keys_saved)):
        if not frontier or row.validation.keys_saved > frontier[-1].validation.keys_saved:
            frontier.append(row)
    return frontier


def _plot_by_size(
    rows: Sequence[SweepRow], title: str, unit: str, get_metric: Callable[[Metrics], float], with_margins: bool = False
) -> Plot:
    """Plot one metric with a row per model. In a scatter plot, models of similar size and accuracy would overlap."""
    sorted_rows = sorted(rows, key=lambda row: row.bytes)

    def draw_axes(axes: Axes) -> None:
        for index, row in enumerate(sorted_rows):
            colour, margin = _COLOUR_BY_SMOOTHING[row.smoothing], row.margin if with_margins else None
            fill = "white" if any(row.prune) else colour
            axes.errorbar(get_metric(row.validation), index, xerr=margin, fmt="o", color=colour, mfc=fill, ms=5, lw=1.2)
            if row.test:
                axes.axhspan(index - 0.5, index + 0.5, color=_HIGHLIGHT_COLOUR, zorder=0)
        if with_margins:
            axes.axvline(max(get_metric(row.validation) for row in rows), color=GREY, linewidth=0.8, zorder=1)
        axes.set_yticks(range(len(sorted_rows)), list(map(_format_label, sorted_rows)), size=8)
        axes.set_ylim(len(sorted_rows) - 0.5, -0.5)
        axes.locator_params("x", nbins=5)

    return render_plot(title, unit, "", draw_axes, row_count=len(sorted_rows))


def _format_label(row: SweepRow) -> str:
    pruning = f" {','.join(map(str, row.prune))}" if any(row.prune) else ""
    return f"{row.smoothing} {row.order}{pruning} · {format_size(row.bytes)}"
