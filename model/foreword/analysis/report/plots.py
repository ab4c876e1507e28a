"""Shared plot rendering and style. Each plot is sized for a phone screen, and is embedded as an SVG data URL."""

import base64
import io
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

TEXT_COLOUR, GREY = "#1d2733", "#5b6773"
# The first six are from the Okabe-Ito palette, which is colour-blind safe.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a4c9c", "#8c6d31", TEXT_COLOUR)

_MAX_LABEL_LENGTH = 30
_ROW_HEIGHT = 0.18  # inches


@dataclass(frozen=True)
class Plot:
    title: str
    data_url: str
    width: int  # in pixels
    height: int


def render_plot(title: str, x_label: str, y_label: str, draw_axes: Callable[[Axes], None], row_count: int = 0) -> Plot:
    """Render a plot as SVG. A non-zero `row_count` sizes it for that many long labels on the y axis."""
    width, height, left_margin = (5.2, _ROW_HEIGHT * row_count + 0.7, 2.5) if row_count else (4, 3, 0.62)
    with matplotlib.rc_context(), warnings.catch_warnings():
        # The browser renders the text, and its fonts cover more scripts than matplotlib's.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        _set_style()
        figure = Figure(figsize=(width, height))
        axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
        figure.subplots_adjust(left_margin / width, 0.48 / height, 1 - 0.14 / width, 1 - 0.09 / height)
        draw_axes(axes)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", dpi=160, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    data_url = f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
    return Plot(title, data_url, round(100 * width), round(100 * height))


def set_log_scale(axes: Axes, axis_names: str) -> None:
    """Make the axes in `axis_names` ("x", "y" or "xy") logarithmic. Call it after the data is drawn."""
    for name in axis_names:
        axes.set(**{f"{name}scale": "log"})
        axis: Axis = getattr(axes, f"{name}axis")
        low, high = axis.get_view_interval()
        axis.set_major_locator(LogLocator(subs=(1,) if high > 60 * low else (1, 2, 5), numticks=8))
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(FuncFormatter(lambda value, _: format_compact_number(value)))


def format_compact_number(number: float) -> str:
    for unit, size in [("B", 1e9), ("M", 1e6), ("k", 1e3)]:
        if number >= size:
            return f"{number / size:g}{unit}"
    return f"{number:g}"


def truncate_label(label: str, others: Iterable[str] = ()) -> str:
    """Truncate a long `label` to the part where it diverges from the most similar of `others`, or else to its end."""
    if len(label) <= _MAX_LABEL_LENGTH:
        return label
    prefix_length = max((_count_common_prefix(label, other) for other in others if other != label), default=len(label))
    start = min(max(prefix_length - _MAX_LABEL_LENGTH // 2, 0), len(label) - _MAX_LABEL_LENGTH)
    stop = start + _MAX_LABEL_LENGTH
    return "…" * (start > 0) + label[start:stop] + "…" * (stop < len(label))


def _count_common_prefix(first: str, second: str) -> int:
    return next(
        (index for index, (left, right) in enumerate(zip(first, second, strict=False)) if left != right),
        min(len(first), len(second)),
    )


def _set_style() -> None:
    matplotlib.rcdefaults()  # the user's own matplotlibrc must not restyle the page
    matplotlib.rc("svg", fonttype="none", hashsalt="foreword")
    matplotlib.rc("text", parse_math=False, color=TEXT_COLOUR)
    matplotlib.rc("font", size=10)
    matplotlib.rc("axes", grid=True, axisbelow=True, edgecolor="#c3cad1", labelcolor=GREY)
    matplotlib.rc("axes.spines", top=False, right=False)
    matplotlib.rc("grid", color="#e9edf0")
    for ticks in ("xtick", "ytick"):
        matplotlib.rc(ticks, color="#c3cad1", labelcolor=GREY, labelsize=9)
    matplotlib.rc("lines", linewidth=1.7, markersize=4)
