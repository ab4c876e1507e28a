"""Plain text extraction from HTML and Word documents. Paragraphs are separated by a blank line."""

import io
import re
import zipfile
from collections.abc import Iterable

from foreword.errors import ForewordError
from foreword.io.input_files import InputFile, translate_read_errors
from foreword.io.read_log import NoTextError
from foreword.text.tokens import CODE_MARKER, END_MARKER

# A document is parsed in memory, which takes about ten times its size.
MAX_DOCUMENT_SIZE = 100_000_000

_NON_PROSE_TAGS = "head script style template noscript nav svg math select textarea iframe rt".split()
_CODE_SELECTOR = "code, kbd, samp, pre"
_BLOCK_SELECTOR = (
    "address, article, aside, blockquote, button, caption, center, dd, details, div, dl, dt, figcaption, figure, "
    "footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, ol, p, section, summary, table, td, th, ul"
)
_LINE_BREAK = "\u2028"
_HTML_SPACES = re.compile(r"[ \t\n\r\f]+")
# Tracked changes are read as accepted. A text box is stored twice, the second time as a fallback.
_WORD_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_WORD_RUNS = "(./w:r | ./*/w:r | ./*/*/w:r)[not(ancestor::w:moveFrom or ancestor::w:del)]"
_ZIP_SIGNATURE = b"PK"


def extract_html_text(name: str, chunks: Iterable[str]) -> str:
    # selectolax and docx are slow to import, and most corpora need neither.
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(_join_chunks(name, chunks, ""))
    tree.strip_tags(_NON_PROSE_TAGS)
    # In reverse order, so that nested elements are replaced before their ancestors.
    for code in reversed(tree.css(_CODE_SELECTOR)):
        code.replace_with(END_MARKER if code.tag == "pre" else CODE_MARKER)
    for line_break in tree.css("br"):
        line_break.replace_with(_LINE_BREAK)
    for block in tree.css(_BLOCK_SELECTOR):
        block.insert_before(END_MARKER)
        block.insert_after(END_MARKER)
    text = _HTML_SPACES.sub(" ", tree.body.text() if tree.body else "")
    return _join_paragraphs(text.replace(_LINE_BREAK, "\n").split(END_MARKER))


def extract_docx_text(file: InputFile) -> str:
    import docx

    data = _join_chunks(file.name, file.read_chunks(), b"")
    # Word creates a lock file, ~$name.docx, next to each open document. It is not a ZIP file.
    if not data.startswith(_ZIP_SIGNATURE):
        raise NoTextError(file.name, "not a Word document, or is password-protected")
    with translate_read_errors(file.name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_size(file.name, sum(member.file_size for member in archive.infolist()))
        try:
            body = docx.Document(io.BytesIO(data)).element.body
        except (KeyError, SyntaxError, AttributeError, TypeError) as error:
            raise ValueError("it is damaged, or not a Word document") from error
    paragraphs = body.xpath(_WORD_PARAGRAPHS)
    return _join_paragraphs("".join(run.text for run in paragraph.xpath(_WORD_RUNS)) for paragraph in paragraphs)


def _join_paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"{text}\n\n" for text in map(str.strip, texts) if text)


def _join_chunks[Text: (bytes, str)](name: str, chunks: Iterable[Text], empty: Text) -> Text:
    parts, size = [], 0
    for chunk in chunks:
        parts.append(chunk)
        _check_size(name, size := size + len(chunk))
    return empty.join(parts)


def _check_size(name: str, size: int) -> None:
    if size > MAX_DOCUMENT_SIZE:
        raise ForewordError(f"{name} is over the limit of {MAX_DOCUMENT_SIZE // 10**6} MB. Convert it to plain text.")
