"""Word cloud layout. The browser renders the result as SVG text, which is scalable and searchable."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from PIL import ImageFont
from wordcloud import WordCloud

from foreword.analysis.report.figures import NgramFrequency

WIDTH, HEIGHT = 340, 230
_MIN_FONT_SIZE, _MAX_FONT_SIZE = 10, 40
_FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


@dataclass(frozen=True)
class PositionedText:
    text: str
    size: int
    left: int
    baseline: int
    width: int  # the browser scales the text to this width in any font


def compute_cloud_layout(entries: Sequence[NgramFrequency]) -> list[PositionedText]:
    if not entries:
        return []
    # Masking can give two entries the same text. Keep the count of the more frequent one.
    counts = {entry.text: entry.count for entry in reversed(entries)}
    font = ImageFont.truetype(_FONT, _MAX_FONT_SIZE)
    fitting_size = int(0.75 * WIDTH * _MAX_FONT_SIZE / max(font.getlength(entries[0].text), 1))
    max_size = max(min(fitting_size, _MAX_FONT_SIZE), _MIN_FONT_SIZE)
    cloud = WordCloud(
        str(_FONT),
        WIDTH,
        HEIGHT,
        margin=8,
        prefer_horizontal=1,
        min_font_size=_MIN_FONT_SIZE,
        font_step=1,
        random_state=0,
    )
    positioned_texts = []
    for (text, _), size, (top, left), *_ in cloud.generate_from_frequencies(counts, max_size).layout_:
        _, ascent, width, _ = font.font_variant(size=size).getbbox(text, anchor="ls")
        positioned_texts.append(PositionedText(text, size, int(left), int(top - ascent), int(width)))
    return positioned_texts
