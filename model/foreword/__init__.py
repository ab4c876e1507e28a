"""Predictive text for people who write prose in a code editor."""

from importlib import import_module
from typing import TYPE_CHECKING

from foreword.errors import ForewordError

if TYPE_CHECKING:
    from foreword.completion.suggestion import Suggestion
    from foreword.session.draft import Draft
    from foreword.session.predictor import Predictor
    from foreword.text.markup import Syntax
    from foreword.text.positions import Position

__version__ = "0.2.0"
__all__ = ["Draft", "ForewordError", "Position", "Predictor", "Suggestion", "Syntax"]

# Imported lazily, so that training workers and `foreword --help` do not load the completion core.
_MODULE_BY_EXPORT = {
    "Draft": "session.draft",
    "Position": "text.positions",
    "Predictor": "session.predictor",
    "Suggestion": "completion.suggestion",
    "Syntax": "text.markup",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_BY_EXPORT:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_BY_EXPORT[name]}"), name)
