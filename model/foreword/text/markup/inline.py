"""Masks inline markup with a single pattern, and defines the subpatterns that several markups share.

The patterns are applied after block-level masking, and never match across an END_MARKER. An unclosed construct extends
at most to the end of its line.
"""

import html
import re

from foreword.text.markup.mask import FILLER, mask_as_code, mask_as_end, mask_as_spaces
from foreword.text.tokens import END_MARKER

REST_OF_LINE = rf"[^\n{END_MARKER}]*+"
IN_PARAGRAPH = rf"[^{END_MARKER}]"

BACKTICKS = rf"(?P<ticks>`++)(?:{IN_PARAGRAPH}+?(?<!`)(?P=ticks)(?!`)|(?<!\w`){REST_OF_LINE})"
# Escaped brackets that contain three consecutive words are a remark, not math.
NOT_A_REMARK = r"(?![^\\]*?[a-z]{2}[ ][a-z]{2,}[ ][a-z]{2})"
# As in pandoc, a dollar sign is currency if it has a space on its inner side, or closes before a digit.
MATH = rf"""
    \$\$(?:{IN_PARAGRAPH}+?\$\$|(?=[ ]?\\|[A-Za-z]){REST_OF_LINE})
    | \$[^\s${END_MARKER}]++\$(?!\d)
    | \$(?![\s$])[^${END_MARKER}]++(?<![\s\\])\$(?!\w)
    | \$(?=\\|[A-Za-z](?:[_^(]|[ ]?[-+=<>])){REST_OF_LINE}
    | \\\\?\((?:{IN_PARAGRAPH}*?\\\)|{REST_OF_LINE})
    | \\\\?\[{NOT_A_REMARK}(?=\s|[^\]{END_MARKER}]*?(?:[=^_+]|\\\w))(?:{IN_PARAGRAPH}*?\\\]|{REST_OF_LINE})
"""
ENTITY = r"&(?:\#\w{1,7}|[A-Za-z]\w{1,30});"


def mask_inline(pattern: re.Pattern[str], prose: str) -> str:
    """Replace each match of `pattern` in `prose` with spaces, unless it is one of the following named groups.

    `code` is inline code or similar, and `end` ends a sentence. A `link` keeps its `text` group. An `escape` keeps the
    escaped character, and an HTML `entity` is decoded.
    """
    return pattern.sub(lambda match: _MASKS.get(match.lastgroup or "", mask_as_spaces)(match), prose)


def _mask_link(match: re.Match[str]) -> str:
    return (" " * (match.start("text") - match.start()) + match["text"]).ljust(len(match[0]))


def _mask_escape(match: re.Match[str]) -> str:
    return match[0][-1].rjust(len(match[0]), FILLER)


def _mask_entity(match: re.Match[str]) -> str:
    character = html.unescape(match[0])
    return character.ljust(len(match[0]), FILLER) if len(character) == 1 else mask_as_spaces(match)


_MASKS = {"code": mask_as_code, "end": mask_as_end, "link": _mask_link, "escape": _mask_escape, "entity": _mask_entity}
