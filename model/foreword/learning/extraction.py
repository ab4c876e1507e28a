"""Extracting the n-grams and passages that may be learned from a document."""

import re
import time
from collections.abc import Callable, Collection, Iterator

from foreword.learning.masked_text import MaskedString, MaskedText
from foreword.learning.ngram_filter import NgramFilter, find_encoded_range
from foreword.learning.token_stream import BREAK, LINE_BREAK, SENTENCE_END, RunEncoder, extract_ngrams
from foreword.learning.typed_spans import Span, TypedSpans
from foreword.privacy.content import may_contain_secret
from foreword.store.digests import find_terms
from foreword.store.ngram_arrays import DocumentNgrams
from foreword.store.personal import PASSAGE, Ngram
from foreword.text.markup import Markup
from foreword.text.tokens import END_MARKER, normalize_text

MAX_SENTENCE_LENGTH = 300
# A shorter line was not wrapped, unless the next one starts in lower case.
_MIN_WRAPPED_LINE_LENGTH = 60
_LINE = re.compile(r"(\s*+)((?:[^\n]*\S)?)")
_RUN = re.compile(r"(\s*+)(\S+)")
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
_LETTERS = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"[\w.:+-]*(?:://|@)[^\s)>]*")
# A sentence ends with its line, or with a punctuation mark that follows two letters and precedes a space.
_SENTENCE = re.compile(r"\S(?:[^.!?\n]++|(?<![^\W\d]{2})[.!?]|[.!?](?![ \xa0]))*+[.!?]?")
_GAP = re.compile(r"[ \t\xa0]*(?:\n[ \t]*){0,2}")
# `_SENTENCE` looks this far behind the start of a region.
_LOOKBEHIND_LENGTH = 2
# A text is searched in windows. They overlap by more than a link between two sentences is long.
_SEARCH_STEP = 4000
_SEARCH_OVERLAP = 2 * MAX_SENTENCE_LENGTH + 100

# Returns the time at which a word was last forgotten, or 0.
type ForgetTimeLookup = Callable[[str], float]


class SpanExtractor:
    """Extracts from spans of `text`, and reads only what surrounds them.

    Texts that go into one batch of the store must share their `encoder`.
    """

    def __init__(self, text: MaskedText, encoder: RunEncoder | None = None) -> None:
        self._text = text
        self._encoder = RunEncoder() if encoder is None else encoder

    def extract_all(self) -> DocumentNgrams:
        return self.extract_typed(TypedSpans([Span(0, self._text.length)]))

    def extract_typed(
        self, typed: TypedSpans, get_forget_time: ForgetTimeLookup | None = None, across_lines: bool = False
    ) -> DocumentNgrams:
        """Return what lies entirely in `typed`. A forgotten word counts only if it was typed after it was forgotten.

        With `across_lines`, n-grams continue across every line break, and not only those of wrapped text.
        """
        stream: list[int] = []
        passages: dict[Ngram, None] = {}
        # The margin shows where the typed words and sentences start and end.
        for start, end in _merge_spans(typed.spans, MAX_SENTENCE_LENGTH):
            if start < (end := min(end, self._text.length)):
                region = _Region(self._text, start, end, typed, get_forget_time)
                stream += region.encode_tokens(self._encoder, across_lines)
                passages |= dict.fromkeys(region.extract_passages())
        return DocumentNgrams(self._encoder.token_ids, *extract_ngrams(stream), list(passages))

    def find_contained(self, ngrams: Collection[Ngram]) -> set[Ngram]:
        """Return those of `ngrams` that occur anywhere in the text, typed or not, however its lines are broken."""
        remaining, ngram_filter = set(ngrams), NgramFilter(ngrams)
        for start in range(0, self._text.length, _SEARCH_STEP):
            if not remaining:
                break
            time.sleep(0)  # releases the GIL to a waiting keystroke
            end = min(start + _SEARCH_STEP + _SEARCH_OVERLAP, self._text.length)
            source, encoded_prose = self._text.read_text(start, end), ""
            if encoded := find_encoded_range(source):
                encoded_prose = self._text.read_prose(max(start + encoded[0], start), min(start + encoded[1], end))
            if not ngram_filter.matches_source(f"{source}\n{normalize_text(encoded_prose)}", remaining):
                continue
            if ngram_filter.matches_prose(source, self._text.read_prose(start, end), remaining):
                remaining -= self.extract_typed(TypedSpans([Span(start, end)]), across_lines=True).to_forms().keys()
        return set(ngrams) - remaining


class NgramExtractor(SpanExtractor):
    """Extracts from a string, which it masks completely."""

    def __init__(self, text: str, markup: Markup, encoder: RunEncoder | None = None) -> None:
        super().__init__(MaskedString(text, markup), encoder)


class _Region:
    """The range of `text` from `start` to `end`. Its methods use offsets into its own copies of that range."""

    def __init__(
        self, text: MaskedText, start: int, end: int, typed: TypedSpans, get_forget_time: ForgetTimeLookup | None
    ) -> None:
        origin = max(start - _LOOKBEHIND_LENGTH, 0)
        self._start = start - origin  # 0 only at the start of the text
        self._prose, self._public_text = text.read_prose(origin, end), text.read_public_text(origin, end)
        self._typed = TypedSpans(
            Span(low - origin, high - origin, forget_time) for low, high, forget_time in typed.clip_spans(start, end)
        )
        self._get_forget_time = get_forget_time

    def encode_tokens(self, encoder: RunEncoder, across_lines: bool) -> list[int]:
        """Return the code of each token, with BREAK in place of one that may not be learned."""
        end, line_length = self._start, 0
        stream = [BREAK if self._start else SENTENCE_END]
        for gap, line in _LINE.findall(self._public_text, self._start):
            start, end = end + len(gap), end + len(gap) + len(line)
            is_wrapped = line_length >= _MIN_WRAPPED_LINE_LENGTH or line[:1].islower() or across_lines
            if "\n" in gap and (stream[-1] == BREAK or not (is_wrapped or stream[-1] == SENTENCE_END)):
                stream.append(LINE_BREAK)
            stream += encoder[self._prose[start - len(gap) : start]]
            is_typed = self._is_typed(start, end)
            if is_typed and line == self._prose[start:end]:
                stream += encoder.encode_runs(line.split())
            else:
                stream += self._encode_line(encoder, start, end, is_typed)
            line_length = len(line)
        return stream

    def extract_passages(self) -> Iterator[Ngram]:
        """Yield each sentence or line exactly as written, alone and linked to the one before it."""
        previous, previous_end, get_forget_time = "", self._start, self._get_forget_time
        is_all_typed = self._is_typed(self._start, len(self._prose))
        for match in _SENTENCE.finditer(self._public_text, self._start):
            sentence, start = match[0].rstrip(), match.start()
            end = start + len(sentence)
            forget_time = 0 if is_all_typed else self._typed.get_last_forget_time(start, end)
            if forget_time is None or not _is_valid_passage(sentence, self._prose[start:end]):
                continue
            if get_forget_time and max(map(get_forget_time, [sentence, *find_terms(sentence)])) > forget_time:
                continue
            yield PASSAGE, sentence
            if previous and (gap := _GAP.fullmatch(self._public_text, previous_end, start)):
                yield PASSAGE, previous, gap[0] + sentence
            previous, previous_end = sentence, end

    def _is_typed(self, start: int, end: int) -> bool:
        """Return whether the range was typed and no word is forgotten, so that its words need no check each."""
        return not self._get_forget_time and self._typed.get_last_forget_time(start, end) is not None

    def _encode_line(self, encoder: RunEncoder, line_start: int, line_end: int, is_typed: bool) -> Iterator[int]:
        """Encode a line that has markup, private text or untyped text, one run at a time."""
        end, get_forget_time = line_start, self._get_forget_time
        for gap, raw_run in _RUN.findall(self._public_text, line_start, line_end):
            start, end = end, end + len(gap) + len(raw_run)
            prose = END_MARKER if END_MARKER in raw_run else self._prose[start:end]
            codes = encoder[prose]
            if is_typed or not (core := _CORE.search(prose)):
                yield from codes
                continue
            forget_time = self._typed.get_last_forget_time(start + core.start(), start + core.end())
            for code in codes:
                word = encoder.get_word(code)
                is_excluded = forget_time is None or (word and get_forget_time and get_forget_time(word) > forget_time)
                yield BREAK if is_excluded and code != SENTENCE_END else code


def _is_valid_passage(sentence: str, prose: str) -> bool:
    """Return whether `sentence` may be stored. The only masked text that it may contain is a URL or mail address."""
    if len(sentence) > MAX_SENTENCE_LENGTH or END_MARKER in sentence or not _CORE.search(prose):
        return False
    is_prose = prose == sentence or all(letters in prose for letters in _LETTERS.findall(_ADDRESS.sub("", sentence)))
    return is_prose and not may_contain_secret(sentence)


def _merge_spans(spans: list[Span], margin: int) -> list[tuple[int, int]]:
    """Return the disjoint ranges that cover `spans` with `margin` characters on each side."""
    regions: list[tuple[int, int]] = []
    for start, end, _ in spans:
        overlaps_previous = regions and start - margin <= regions[-1][1]
        regions.append((regions.pop()[0] if overlaps_previous else max(start - margin, 0), end + margin))
    return regions
