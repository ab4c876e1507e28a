"""The plots of the corpus report."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from foreword.analysis.report.figures import Comparison, Predictability, Profile
from foreword.analysis.report.plots import (
    COLOURS,
    GREY,
    TEXT_COLOUR,
    Plot,
    format_compact_number,
    render_plot,
    set_log_scale,
    truncate_label,
)

_MAX_LABEL_COUNT = 10
_ZERO_RATE_DIVISOR = 3
_MIN_LABEL_RATIO = 1.5
_LABEL_BACKGROUND = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.5}
# As fractions of the plot's width and height.
_CHARACTER_WIDTH, _LABEL_HEIGHT = 0.024, 0.065


class Column(NamedTuple):
    """The profile of one source or of all sources, with its colour throughout the page."""

    profile: Profile
    colour: str


def plot_zipf(columns: Sequence[Column]) -> Plot:
    def draw_axes(axes: Axes) -> None:
        for profile, colour in columns:
            axes.plot(*zip(*profile.zipf.curve, strict=True), color=colour, marker="o", markevery=[0])
        zipf = columns[0].profile.zipf
        if zipf.exponent is not None and zipf.fitted_top_count is not None:
            ranks = np.array([1, zipf.curve[-1][0]])
            axes.plot(ranks, zipf.fitted_top_count / ranks**zipf.exponent, "--", color=GREY, linewidth=1)
        set_log_scale(axes, "xy")

    return render_plot("Rank against frequency", "rank of the word", "count", draw_axes)


def plot_coverage(columns: Sequence[Column], order: int, ngram_name: str) -> Plot:
    def draw_axes(axes: Axes) -> None:
        for profile, colour in columns:
            if (coverage := profile.ngrams[order - 1].coverage) and coverage.curve:
                axes.plot(*zip(*coverage.curve, strict=True), color=colour, marker="o", markevery=[-1])
        for share in (0.5, 0.9):
            axes.axhline(share, linestyle=":", color=GREY, linewidth=1)
        axes.set(ylim=(0, 1.03), yticks=[0, 0.25, 0.5, 0.75, 0.9, 1])
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.yaxis.labelpad = 0
        set_log_scale(axes, "x")

    return render_plot(ngram_name.capitalize(), f"commonest {ngram_name} kept", "uses covered", draw_axes)


def plot_predictability(columns: Sequence[Column]) -> list[Plot]:
    def draw_by_order(axes: Axes, get_value: Callable[[Predictability], float]) -> None:
        for profile, colour in columns:
            orders = [row.order for row in profile.predictability]
            axes.plot(orders, list(map(get_value, profile.predictability)), color=colour, marker="o")
        axes.set_xticks([row.order for row in columns[0].profile.predictability])

    def draw_entropy(axes: Axes) -> None:
        draw_by_order(axes, lambda row: row.entropy)
        axes.set_ylim(bottom=0)

    def draw_followers(axes: Axes) -> None:
        draw_by_order(axes, lambda row: row.mean_followers)
        set_log_scale(axes, "y")

    def draw_singleton_contexts(axes: Axes) -> None:
        draw_by_order(axes, lambda row: row.lone_context_share)
        axes.set_ylim(-0.02, 1.02)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.yaxis.labelpad = 0

    return [
        render_plot("Entropy of the next token", "order", "bits", draw_entropy),
        render_plot("Followers of a context", "order", "different followers, mean", draw_followers),
        render_plot("Tokens after a context seen once", "order", "share of tokens", draw_singleton_contexts),
    ]


def plot_comparison(title: str, comparison: Comparison, names: Sequence[str] = (), colour: str = COLOURS[0]) -> Plot:
    counts = np.array([(point.first, point.second) for point in comparison.points], float)
    rates = 1e6 * counts / [comparison.first_words, comparison.second_words]
    min_rate = rates[rates > 0].min()
    # A log axis cannot show a rate of 0, so absent words are drawn at a separate tick below the minimum rate.
    zero_rate = min_rate / _ZERO_RATE_DIVISOR if (rates == 0).any() else None
    rates = np.maximum(rates, zero_rate or 0)
    limits = rates.min() / 1.6, rates.max() * 1.6

    def draw_axes(axes: Axes) -> None:
        axes.plot(limits, limits, color=GREY, linewidth=0.8)
        axes.plot(*rates.T, "o", color=colour, alpha=0.4, markersize=3.2, markeredgewidth=0, rasterized=True)
        axes.set(xlim=limits, ylim=limits)
        set_log_scale(axes, "xy")
        for axis in (axes.xaxis, axes.yaxis) if zero_rate else ():
            ticks = [tick for tick in axis.get_majorticklocs() if min_rate <= tick <= limits[1]]
            axis.set_ticks([rates.min(), *ticks], ["0", *map(format_compact_number, ticks)])
        positions = np.log(rates / limits[0]) / np.log(limits[1] / limits[0])
        outlier_indices = np.flatnonzero(rates.max(axis=1) >= _MIN_LABEL_RATIO * rates.min(axis=1))
        _draw_outlier_labels(
            axes, [comparison.points[index].word for index in outlier_indices], positions[outlier_indices].tolist()
        )

    return render_plot(
        title, truncate_label(comparison.first, names), truncate_label(comparison.second, names), draw_axes
    )


def _draw_outlier_labels(axes: Axes, words: list[str], positions: list[list[float]]) -> None:
    """Label the frequent words that are furthest from the diagonal, on its outer side, skipping overlapping labels."""
    label_boxes: list[tuple[float, float, float]] = []
    labels = zip(map(truncate_label, words), positions, strict=True)
    for word, (x, y) in sorted(labels, key=lambda pair: -abs(pair[1][0] - pair[1][1]) * max(pair[1])):
        width = _CHARACTER_WIDTH * (len(word) + 1.5)
        extends_left = x > width if y > x else x + width > 1
        left = x - width if extends_left else x
        if not any(
            left < end and start < left + width and abs(y - box_y) < _LABEL_HEIGHT for start, end, box_y in label_boxes
        ):
            label_boxes.append((left, left + width, y))
            axes.plot(x, y, "o", color=TEXT_COLOUR, markersize=2.2, zorder=4, transform=axes.transAxes)
            alignment, offset = ("right", -0.012) if extends_left else ("left", 0.012)
            axes.text(
                x + offset, y, word, ha=alignment, va="center", size=9, bbox=_LABEL_BACKGROUND, transform=axes.transAxes
            )
        if len(label_boxes) == _MAX_LABEL_COUNT:
            break
