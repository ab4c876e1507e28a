"""The server's record of an open document."""

from dataclasses import dataclass

from foreword.session.draft import Draft


@dataclass(slots=True)
class OpenDocument:
    draft: Draft
    is_prose: bool  # judged by the file name; other files get suggestions only on an explicit request
    is_learnable: bool
