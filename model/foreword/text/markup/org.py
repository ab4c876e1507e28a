"""The Org mode parser."""

import re

from foreword.text.markup.inline import MATH, REST_OF_LINE, mask_inline
from foreword.text.markup.lines import LineState, mask_item, mask_lines, mask_title
from foreword.text.tokens import END_MARKER

_HEADING = re.compile(r"\*+ +(?:(?:TODO|DONE|NEXT|WAITING|CANCELL?ED|COMMENT) +)?(?:\[#\w\] *)?")
_TAGS = re.compile(r"[ \t]:[\w@#%:]+[ \t]*$")
_CODE_START = re.compile(
    r"[ \t]*(?:#\+begin_(?P<block>src|example|export|comment)\b|(?P<drawer>:(?:properties|logbook):\s*$)"
    r"|\\begin\{(?P<environment>[^}\n]+)\}|(?P<math>\\\[|\$\$)\s*$)",
    re.IGNORECASE,
)
_PROSE_KEYWORD = re.compile(r"[ \t]*#\+(?:title|subtitle|caption|description):", re.IGNORECASE)
# Blank lines, keywords, comments, fixed-width lines, drawer delimiters, planning lines and horizontal rules.
_NO_PROSE = re.compile(r"[ \t]*(?:$|#[+\s]|:\s|:[\w-]+:\s*$|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):|\|-|-{5})")
_ITEM = re.compile(r"[ \t]*(?:[-+*]|\d+[.)])[ \t]+(?:\[[- X]\] )?|\[fn:[^\]\s]+\]")
_NOT_PROSE = re.compile(
    rf"""(?=[\[~=$\\<@{{:sc])(?:
        \[\[[^\]{END_MARKER}]*+\]\[ | \[fn:[^\]:\s{END_MARKER}]*+[\]:]? | (?P<end>(?<=[ ])::(?=\s))
        | (?P<code>
            (?<![^\s({{'"\[/*“{END_MARKER}-])(?P<sign>[~=])(?![\s{END_MARKER}])
                (?:[^\n{END_MARKER}]*?(?:\n[^\n{END_MARKER}]*?)??(?<!\s)(?P=sign)(?!\w)|(?=[A-Za-z(]){REST_OF_LINE})
            | \[\[[^\]\n{END_MARKER}]*+\]{{0,2}} | \[cite[:/][^\]\n{END_MARKER}]*+\]?
            | [<\[]\d{{4}}-\d\d-\d\d[^\]>\n{END_MARKER}]*+[\]>]?
            | {MATH} | \\[A-Za-z]++(?:\{{[^}}\n{END_MARKER}]*+\}}?)*+ | \{{\{{\{{[^}}{END_MARKER}]*+\}}{{0,3}}
            | \b(?:src|call)_[\w-]++
              (?:\[[^\]\n{END_MARKER}]*+\]|\{{[^}}\n{END_MARKER}]*+\}}?|\([^)\n{END_MARKER}]*+\)?)++
        )
        | <<[^>\n{END_MARKER}]*+>{{0,3}} | @@[\w-]++:[^@{END_MARKER}]*+@@
    )""",
    re.VERBOSE,
)


def mask_block(text: str, state: LineState[str] | None) -> tuple[str, LineState[str]]:
    prose, state = mask_lines(text, state, _mask_line, "")
    return mask_inline(_NOT_PROSE, prose), state


def _mask_line(line: str, closer: str) -> tuple[str | None, str]:
    """The state, `closer`, is the line that closes the open code block, or "". A heading also closes the block."""
    if heading := _HEADING.match(line):
        tags = _TAGS.search(line, heading.end())
        return mask_title(line, heading.end(), tags.start() if tags else -1), ""
    if closer:
        return None, "" if line.strip().lower().startswith(closer) else closer
    if start := _CODE_START.match(line):
        closer = _get_closer(start)
        return None, "" if closer in line[start.end() :].lower() else closer
    if keyword := _PROSE_KEYWORD.match(line):
        return mask_title(line, keyword.end()), ""
    if _NO_PROSE.match(line):
        return None, ""
    marker = _ITEM.match(line)
    return mask_item(line, marker.end() if marker else 0), ""


def _get_closer(start: re.Match[str]) -> str:
    if start["block"]:
        return f"#+end_{start['block']}".lower()
    if start["environment"]:
        return f"\\end{{{start['environment']}}}".lower()
    return ":end:" if start["drawer"] else start["math"].replace("[", "]")
