"""The source for every kind of reference: weighted texts from the document and the workspace."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from foreword.completion.reference_completer import ReferenceCandidate
from foreword.privacy.content import may_contain_secret
from foreword.privacy.references import is_secret_like, is_secret_like_code
from foreword.text.markup.reference_targets import ReferenceTarget, get_last_code_word
from foreword.text.markup.references import OpenReference, ReferenceKind
from foreword.workspace.limits import MIN_SINGLE_FILE_PREFIX_LENGTH

if TYPE_CHECKING:
    from foreword.workspace.reference_view import ReferenceMatch, ReferenceView

_TRAILERS = {
    "Signed-off-by:": 3.0,
    "Co-authored-by:": 3.0,
    **dict.fromkeys("Acked-by: Reviewed-by: Tested-by: Reported-by: Suggested-by: Helped-by: Change-Id:".split(), 1.0),
    "Co-developed-by:": 0.5,
}
# An occurrence in the document weighs 1, plus a bonus that halves with each half-life of distance, in characters.
_RECENCY_BONUS, _RECENCY_HALF_LIFE = 10.0, 4000
# The weight of each other file that has a text.
_FILE_WEIGHT = 0.15
# The factor for a word of code, relative to a whole span: at the start of inline code, and later in it.
_FIRST_WORD_FACTOR, _LATER_WORD_FACTOR = 0.02, 0.03
# The factor for a span that has the last typed words somewhere after its start, and the most words that are matched.
_INNER_MATCH_FACTOR, _MAX_CONTEXT_WORD_COUNT = 0.05, 2
# The weight of a path, anchor, key or label for merely existing.
_DECLARED_WEIGHT = 0.5


class ReferenceSource:
    """The candidates at one position. `targets` are the document's, with offsets relative to that position."""

    def __init__(self, markup_name: str, targets: Iterable[ReferenceTarget]) -> None:
        self._markup_name = markup_name
        self._weights: defaultdict[ReferenceKind, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        for kind, text, offset in targets:
            self._weights[kind][text] += 1 + _RECENCY_BONUS * 0.5 ** (abs(offset) / _RECENCY_HALF_LIFE)

    def find_candidates(
        self, reference: OpenReference, view: ReferenceView | None, is_requested: bool
    ) -> list[ReferenceCandidate]:
        """Return the texts that start with `reference.typed`, except for titles, in which any word may match.

        With `is_requested`, the names that one other file declares need no typed characters.
        """
        typed, candidates = reference.typed, list[ReferenceCandidate]()
        shows_declared = is_requested or len(typed.rpartition("#")[2]) >= MIN_SINGLE_FILE_PREFIX_LENGTH
        for kind in reference.kinds:
            match kind:
                case ReferenceKind.TITLE:
                    return [ReferenceCandidate(title, 1) for title in view.find_titles(typed)] if view else []
                case ReferenceKind.TRAILER:
                    candidates += map(ReferenceCandidate, _TRAILERS, _TRAILERS.values(), strict=True)
                case ReferenceKind.CODE:
                    candidates += self._find_code(typed, view)
                case ReferenceKind.LINK:
                    candidates += self._find_link_targets(typed, view, shows_declared)
                case _:
                    candidates += self._find_names(kind, typed, view if shows_declared else None)
        return [each for each in candidates if each.text.startswith(typed) and not is_secret_like(each.text)]

    def _find_code(self, typed: str, view: ReferenceView | None) -> Iterator[ReferenceCandidate]:
        for text, weight in self._find_used_texts(ReferenceKind.CODE, typed, view).items():
            if not is_secret_like_code(text):
                yield ReferenceCandidate(text, weight)
        # Inside the document's spans, the typed text may match from any word on, as `--from F` does in two commands.
        words = typed.split(" ")
        for start in range(max(len(words) - _MAX_CONTEXT_WORD_COUNT, 0), len(words) - 1):
            pattern = " " + " ".join(words[start:])
            for text, weight in self._weights[ReferenceKind.CODE].items():
                _, match, rest = f" {text}".partition(pattern)
                if match and not text.startswith(typed) and not is_secret_like_code(text):
                    yield ReferenceCandidate(typed + rest, _INNER_MATCH_FACTOR * weight)
        if prefix := get_last_code_word(typed):
            head = typed.removesuffix(prefix)
            for word, weight in self._find_used_texts(ReferenceKind.CODE_WORD, prefix, view).items():
                if not is_secret_like_code(word):
                    factor = _LATER_WORD_FACTOR if head else _FIRST_WORD_FACTOR
                    yield ReferenceCandidate(head + word, factor * weight, is_whole=False)

    def _find_link_targets(
        self, typed: str, view: ReferenceView | None, shows_declared: bool
    ) -> Iterator[ReferenceCandidate]:
        path, has_anchor, _ = typed.partition("#")
        if has_anchor and (shows_declared or not path):
            anchors = self._get_anchors(path, view) or ()
            yield from (ReferenceCandidate(f"{path}#{anchor}", _DECLARED_WEIGHT) for anchor in anchors)
        elif view and not has_anchor:
            for target in view.find_paths(typed):
                yield ReferenceCandidate(target, _DECLARED_WEIGHT, is_whole=not target.endswith("/"))
        for target, weight in self._find_used_texts(ReferenceKind.LINK, typed, view).items():
            path, _, anchor = target.partition("#")
            # A target from the site's root is a route of its generator, so its use is the only evidence that it exists.
            known_anchors = (anchor,) if path.startswith("/") else self._get_anchors(path, view)
            if known_anchors is not None and (not anchor or anchor in known_anchors):
                yield ReferenceCandidate(target, weight)

    def _find_names(self, kind: ReferenceKind, typed: str, view: ReferenceView | None) -> list[ReferenceCandidate]:
        matches = view.find_matches(kind, typed, self._markup_name) if view else []
        names = dict.fromkeys([*self._weights[kind], *(match.text for match in matches)])
        return [ReferenceCandidate(name, _DECLARED_WEIGHT) for name in names]

    def _get_anchors(self, path: str, view: ReferenceView | None) -> Collection[str] | None:
        if not path:
            return self._weights[ReferenceKind.ANCHOR]
        return view.get_anchors(path) if view else None

    def _find_used_texts(self, kind: ReferenceKind, prefix: str, view: ReferenceView | None) -> dict[str, float]:
        weights = {text: weight for text, weight in self._weights[kind].items() if text.startswith(prefix)}
        for match in view.find_matches(kind, prefix, self._markup_name) if view else ():
            if match.text in weights or _allows_match(match, prefix):
                weights[match.text] = weights.get(match.text, 0) + _FILE_WEIGHT * match.file_count
        return weights


def _allows_match(match: ReferenceMatch, prefix: str) -> bool:
    """Text from one file may be a secret, so it only finishes a word of which enough characters are typed."""
    if match.is_multi_file:
        return True
    typed_length = len(prefix.rpartition(" ")[2].lstrip("-"))
    rest = match.text[len(prefix) :]
    return typed_length >= MIN_SINGLE_FILE_PREFIX_LENGTH and " " not in rest and not may_contain_secret(match.text)
