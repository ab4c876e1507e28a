"""The parser for email, with or without headers. The subject and the plain-text body are prose."""

import quopri
import re
from typing import NamedTuple

from foreword.text.markup import plain
from foreword.text.markup.lines import LineState, mask_item, mask_lines
from foreword.text.markup.mask import FILLER

# A body may start with "Note: ", so the text has headers only if it starts with a standard one.
_FIRST_HEADER = re.compile(
    r"(?:from|to|b?cc|subject|date|reply-to|in-reply-to|references|return-path|received|delivered-to|message-id"
    r"|mime-version|(?:x|content)-[\w-]+):|From \S+ +\w{3} \w{3} ",
    re.IGNORECASE,
)
_HEADER = re.compile(r"[\w-]+:|From ")
_SUBJECT = re.compile(r"subject:(?:[ \t]*(?:re|fwd?|aw):|[ \t]*\[[^\]]*\])*", re.IGNORECASE)
_NOT_TEXT = re.compile(r"content-type:(?!\s*text/plain)|content-transfer-encoding:\s*base64", re.IGNORECASE)
_QUOTED_PRINTABLE = re.compile(r"content-transfer-encoding:\s*quoted-printable", re.IGNORECASE)
_ENCODED = re.compile(r"(?:=[0-9A-F]{2}|=\n)+")
_BOUNDARY = re.compile(r"""boundary="?([^";\n]+)""", re.IGNORECASE)
# The header lines of a quoted or forwarded message.
_ADDRESS_LINE = re.compile(r"[> \t]*(?:From|To|B?cc|Cc|Reply-To|Sent|Date):[ \t]")
_PATCH_START = re.compile(r"diff --git |@@ -\d")
_PATCH_LINE = re.compile(r"[-+ @\\]|diff |index |(?:new|deleted) file ")
_PGP_ARMOR = re.compile(r"-----(?P<edge>BEGIN|END) PGP (?!SIGNED)")


class MailState(NamedTuple):
    in_headers: bool | None = None  # None before the first line
    is_text: bool = True  # whether the following body is plain text
    boundaries: tuple[str, ...] = ()
    in_patch: bool = False
    is_quoted_printable: bool = False
    in_subject: bool = False


def mask_block(
    text: str, state: tuple[LineState[MailState], str] | None
) -> tuple[str, tuple[LineState[MailState], str]]:
    line_state, plain_state = state or (None, None)
    body, line_state = mask_lines(text, line_state, _mask_line, MailState())
    prose, plain_state = plain.mask_block(body, plain_state)
    return prose, (line_state, plain_state)


def _mask_line(line: str, state: MailState) -> tuple[str | None, MailState]:
    if state.in_headers is None:
        state = MailState(_FIRST_HEADER.match(line) is not None)
    if state.boundaries and line.startswith(state.boundaries):
        return None, MailState(True, True, state.boundaries)
    if state.in_headers:
        if not line.isspace() and (line[0] in " \t" or _HEADER.match(line)):
            return _mask_header(line, state)
        state = state._replace(in_headers=False)
    if armor := _PGP_ARMOR.match(line):
        return None, state._replace(is_text=armor["edge"] == "END")
    in_patch = (_PATCH_LINE if state.in_patch else _PATCH_START).match(line) is not None
    if in_patch or state.in_patch:
        return None if in_patch or not state.is_text else line, state._replace(in_patch=in_patch)
    if not state.is_text or _ADDRESS_LINE.match(line):
        return None, state
    return _ENCODED.sub(_decode_quoted_printable, line) if state.is_quoted_printable else line, state


def _decode_quoted_printable(match: re.Match[str]) -> str:
    return quopri.decodestring(match[0].encode()).decode(errors="ignore").ljust(len(match[0]), FILLER)


def _mask_header(line: str, state: MailState) -> tuple[str | None, MailState]:
    subject = _SUBJECT.match(line)
    state = state._replace(in_subject=subject is not None or (state.in_subject and line[0] in " \t"))
    if state.in_subject:
        # A MIME-encoded subject is not readable text.
        return None if "=?" in line else mask_item(line, subject.end() if subject else 0), state
    if _QUOTED_PRINTABLE.match(line):
        state = state._replace(is_quoted_printable=True)
    if boundary := _BOUNDARY.search(line):
        state = state._replace(boundaries=(*state.boundaries, f"--{boundary[1]}"))
    return None, state._replace(is_text=False) if _NOT_TEXT.match(line) else state
