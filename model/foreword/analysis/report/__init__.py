"""The corpus report, as HTML and JSON. See docs/report.md.

`building` computes the dataclasses of `figures`, and `corpus_page` renders them. This module imports neither, so
that it loads without the `report` extra.
"""

from importlib.util import find_spec

from foreword.errors import ForewordError

_EXTRA_MODULES = ("jinja2", "matplotlib", "nltk", "wordcloud")


def require_report_extra() -> None:
    """Raise `ForewordError` if the `report` extra is missing, so that a command fails before it reads the corpus."""
    if missing := [module for module in _EXTRA_MODULES if find_spec(module) is None]:
        raise ForewordError(
            f"HTML pages need Foreword's report extra ({', '.join(missing)} not found). "
            "Install it in this environment, "
            'from a checkout with: pip install "PATH/TO/CHECKOUT[report]", '
            'or from git with: pip install "foreword[report] @ git+REPOSITORY_URL"'
        )
