"""The results of completion requests, as JSON text.

These are sent on every keystroke, and formatting them takes less than half the time of `json.dumps` on dictionaries.
"""

from json.encoder import encode_basestring_ascii as quote_string

from lsprotocol import types

from foreword.completion.suggestion import Suggestion
from foreword.text.positions import Position, PositionEncoding

_TEXT_KIND = int(types.CompletionItemKind.Text)


def encode_completion_list(suggestions: list[Suggestion], cursor: Position, encoding: PositionEncoding) -> str:
    """Editors filter and sort the items themselves. `filterText` and `sortText` make them keep all, in order."""
    replaced_range = _encode_range(suggestions[0], cursor, encoding) if suggestions else ""
    items = []
    for rank, suggestion in enumerate(suggestions):
        text, typed = suggestion.text, suggestion.typed
        # This starts with the typed text and is longer, since VS Code moves an exact match to the top.
        filter_text = typed + (text[len(typed) :] or " ")
        items.append(
            f'{{"label":{quote_string(text.strip())},"kind":{_TEXT_KIND},'
            f'"sortText":"{rank:03}","filterText":{quote_string(filter_text)},'
            f'"textEdit":{{"range":{replaced_range},"newText":{quote_string(text)}}}}}'
        )
    return f'{{"isIncomplete":true,"items":[{",".join(items)}]}}'


def encode_inline_completion_list(suggestions: list[Suggestion], cursor: Position, encoding: PositionEncoding) -> str:
    items = [
        f'{{"insertText":{quote_string(suggestion.text)},"range":{_encode_range(suggestion, cursor, encoding)}}}'
        for suggestion in suggestions
    ]
    return f'{{"items":[{",".join(items)}]}}'


def _encode_range(suggestion: Suggestion, cursor: Position, encoding: PositionEncoding) -> str:
    """Return the range that `suggestion` replaces: the word around `cursor`."""
    line, column = cursor
    start, end = column - encoding.count_units(suggestion.typed), column + encoding.count_units(suggestion.rest)
    return f'{{"start":{{"line":{line},"character":{start}}},"end":{{"line":{line},"character":{end}}}}}'
