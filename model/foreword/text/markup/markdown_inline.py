"""Masks the inline non-prose of Markdown and MDX: HTML, math, link targets and common extensions."""

import re

from foreword.text.markup.inline import BACKTICKS, ENTITY, IN_PARAGRAPH, MATH, REST_OF_LINE, mask_inline
from foreword.text.tokens import CURSOR, END_MARKER

# A div fence, an alert type, a snippet include or a link definition.
LINE_WITHOUT_PROSE = r"""(?: :::.* | ///(?:[ ].*)?$ | \[![\w-]+\][-+]?[ ]*$ | -+8<-+.*
    | \[(?!\^)[^\]\n]+\]:[ ]*\S*(?:[ ]+["'(].*)?[ ]*$ )"""

_REST_OF_SENTENCE = rf"(?:[^\n.!?{END_MARKER}]|[.!?](?!\s))*+"
_NAME = r"[A-Za-z][\w:.-]*+"
_VALUE = rf"""(?:"[^"{END_MARKER}]*+"|'[^'{END_MARKER}]*+'|[^\s<>"'{END_MARKER}]++)"""
_TAG_END = rf"(?:\s++[@:]?{_NAME}(?:\s*=\s*{_VALUE})?)*+\s*/?>"
_NOT_PROSE = re.compile(
    rf"""(?=[<`$\]\[{{\\&%\#:^@])(?:
        (?P<code>
            {BACKTICKS} | {MATH}
            | <(?P<element>pre|code|script|style|kbd|samp|tt)(?![^\s>])
                (?:{IN_PARAGRAPH}*?</(?P=element)>|{_REST_OF_SENTENCE})
            | \{{[{{%](?:{IN_PARAGRAPH}*?[%}}]\}}|{_REST_OF_SENTENCE})
            | \[\[[^\]|\n{END_MARKER}]*+(?!\|)\]{{0,2}}  # a wiki link without display text
            | (?<![\w&])\#[^\W\d][\w-]*+/[\w/-]*+  # a nested tag
            # A citation or cross-reference key. Without inner punctuation, it is a handle to the tokenizer.
            | (?<![\w/])@(?:\w++(?:[-:.\#$%&+?~/][\w{CURSOR}]++)++|\{{[^}}\s{END_MARKER}]*+\}}?)
            | \\@ref\([^)\s{END_MARKER}]*+\)?  # bookdown's cross-reference
        )
        | (?P<escape>\\[!-/:-@\[-`{{-~]) | (?P<entity>{ENTITY})
        | (?P<end></?(?:p|div|li|t[dh]|d[dt]|h[1-6]|summary|(?:fig)?caption|blockquote){_TAG_END})
        | <!--(?:{IN_PARAGRAPH}*?-->|{REST_OF_LINE}) | %%(?:{IN_PARAGRAPH}*?%%|(?<![^\s{END_MARKER}]%%){REST_OF_LINE})
        # A tag. `n<N and m>M` is not one, because a letter precedes it.
        | (?<!\w)<{_NAME}{_TAG_END} | </?{_NAME}(?:\s*/?>|(?=\s++{_NAME}=){_TAG_END})
        # An unclosed tag: its attributes, and a final word that may be an incomplete attribute.
        | (?<!\w)</?{_NAME}(?:\s++{_NAME}=(?:{_VALUE}|["']{REST_OF_LINE})?)*+(?:[ ]++{_NAME}(?![^\n{END_MARKER}]))?
        | \]\((?:[^()\n{END_MARKER}]|\([^()\s]*\))*+\)? | \]\[[^\]\n{END_MARKER}]*+\]?
        | \[[!^][^\]\[\s{END_MARKER}]*+\]?
        | \[\[[^\]|\n{END_MARKER}]*+\|  # the target of a wiki link with display text
        | \{{(?:[ ]?[.\#:]|[ ]?[\w-]++=)[^}}\n{END_MARKER}]*+\}}?  # attributes
        | (?<![\w:]):[a-z][\w+-]*+:(?!\w)  # an emoji
        | (?<=[ ])\^[\w-]++(?![^\n{END_MARKER}])  # a block id
    )""",
    re.VERBOSE,
)


def mask_markdown_inline(prose: str) -> str:
    return mask_inline(_NOT_PROSE, prose)
