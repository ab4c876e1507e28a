"""The training corpus of each store, and the text that is held out from all stores."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from foreword.text.tokens import CODE_MARKER, fold_case, tokenize
from recipes import texts
from recipes.sources import DOCUMENTATION, PROJECTS
from recipes.texts import Paragraphs

# The ranking must be fitted on projects that are absent from the training data of every store.
_HELD_OUT_PACKAGES = ("docker-doc", "mkdocs-doc", "python-scrapy-doc")
_HELD_OUT_CHAT_STEP = 60
_MIN_JARGON_MANUAL_COUNT = 3


def read_general_corpus(sources: Path, contractions: dict[str, str]) -> Iterator[str]:
    missing_apostrophe = re.compile(rf"\b(?:{'|'.join(contractions)})\b(?!['’])", re.IGNORECASE)
    chats = (chat for index, chat in enumerate(texts.read_chats(sources)) if index % _HELD_OUT_CHAT_STEP)
    for chat in chats:
        yield missing_apostrophe.sub(lambda match: contractions[match[0].lower()], _join_lines(chat))
    yield from map(_join_lines, chain(texts.read_glosses(sources), texts.read_speeches(sources)))


def read_technical_corpus(sources: Path) -> Iterator[str]:
    for source in DOCUMENTATION:
        if source.name not in _HELD_OUT_PACKAGES:
            yield from map(_join_lines, texts.read_documentation(sources / source.name))


def find_shared_jargon(sources: Path) -> set[str]:
    """Return the words that occur in several manuals, which excludes one project's identifiers and contributors."""
    manual_counts: Counter[str] = Counter()
    for source in DOCUMENTATION:
        pages = texts.read_documentation(sources / source.name)
        manual_counts.update({fold_case(token) for page in pages for token in tokenize(" ".join(page))})
    return {word for word, count in manual_counts.items() if count >= _MIN_JARGON_MANUAL_COUNT}


def read_held_out_writers(sources: Path) -> list[list[str]]:
    """Return each writer's documents as plain text."""
    manuals = [list(texts.read_documentation(sources / name)) for name in _HELD_OUT_PACKAGES]
    chats = [[[message] for message in chat] for chat in list(texts.read_chats(sources))[::_HELD_OUT_CHAT_STEP]]
    for manual in manuals:
        random.Random(0).shuffle(manual)
    writers = [*manuals, list(chain.from_iterable(chats)), *texts.read_mail_by_writer(sources)]
    return [
        ["\n\n".join(document).replace(CODE_MARKER, "`x`") for document in writer if document] for writer in writers
    ]


def read_held_out_projects(sources: Path) -> list[list[str]]:
    """Return each project's Markdown files."""
    projects = [list(texts.read_markdown_files(sources / source.directory_name)) for source in PROJECTS]
    for files in projects:
        random.Random(0).shuffle(files)
    return projects


def _join_lines(paragraphs: Paragraphs) -> str:
    return "".join(f"{' '.join(paragraph.split())}\n" for paragraph in paragraphs)
