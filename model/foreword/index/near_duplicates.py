"""Near-duplicate detection, so that the copies and drafts of a text count as one document.

Texts are compared by their shingles: sequences of three words. `is_near_duplicate` is the rule, and it has two sources
of input. The personal store has every shingle of a document, and gives exact overlaps. The workspace keeps only a
bottom-k MinHash sketch of each file, and estimates them.
"""

import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.text.tokens import END_MARKER

if TYPE_CHECKING:
    from foreword.store.batch_recorder import BatchRecorder

# Fractions of the shorter text's shingles. A majority is not sufficient: two short mails may share only a signature.
_CONTAINED_FRACTION = 0.9
_MAJORITY_FRACTION = 0.5
_MIN_CANDIDATE_FRACTION = 0.1
# Fewer shared shingles than this may be a stock phrase.
_MIN_SHARED_COUNT_WITH_SIMILAR_START = 8
# Fewer shared shingles than this may be a signature.
_MIN_SHARED_COUNT = 60
_LEADING_SHINGLE_COUNT = 4

# This many hashes represent a short text exactly, and estimate the overlap of a longer one to within about 0.1.
_SKETCH_SIZE = 64
# Against a much longer text, only a few of a short text's hashes are comparable. Fewer than this give no estimate.
_MIN_COMPARABLE_COUNT = 3
# Odd multipliers that combine the hashes of a shingle's three words.
_WORD_MULTIPLIERS = np.array([0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35], np.uint32)
_HEADING = re.compile(r"\n(?:[#=]+ .*|.++\n[-=~^]{3,}$)", re.MULTILINE)
_MAX_HASH = (1 << 32) - 1
_PARTITION_COUNT = 16
_INDEX_BITS = 16
_INDEX_MASK = (1 << _INDEX_BITS) - 1

type _Hashes = NDArray[np.uint32]
type _Integers = NDArray[np.int64]


class ShingleOverlap(NamedTuple):
    shared_count: float
    shingle_count: int  # of the shorter text
    shared_leading_count: int  # among the first `_LEADING_SHINGLE_COUNT` shingles
    has_same_first_shingle: bool = False

    @property
    def is_majority(self) -> bool:
        return self.shared_count > _MAJORITY_FRACTION * self.shingle_count


def is_near_duplicate(overlap: ShingleOverlap) -> bool:
    if not overlap.is_majority:
        return False
    # Text that starts both documents is not a stock phrase or a signature, however short it is.
    if overlap.has_same_first_shingle or overlap.shared_count > _CONTAINED_FRACTION * overlap.shingle_count:
        return True
    has_similar_start = 2 * overlap.shared_leading_count >= _LEADING_SHINGLE_COUNT
    return overlap.shared_count >= (_MIN_SHARED_COUNT_WITH_SIMILAR_START if has_similar_start else _MIN_SHARED_COUNT)


def find_stored_duplicates(recorder: BatchRecorder, index: int, typed_index: int | None = None) -> list[bytes]:
    """Return the names of the stored documents that are versions of the batch's document at `index`.

    The batch's document at `typed_index` is the text that was just typed into it, which is never a copy.
    """
    overlaps = {
        name: ShingleOverlap(len(indexes), shingle_count, sum(shared < _LEADING_SHINGLE_COUNT for shared in indexes))
        for name, indexes, shingle_count in recorder.find_overlaps(index, _MIN_CANDIDATE_FRACTION, typed_index)
    }
    if not any(map(is_near_duplicate, overlaps.values())):
        return []
    # A version is stored without the shingles of earlier versions, and that remainder may be anywhere in the text.
    return [name for name, overlap in overlaps.items() if overlap.is_majority]


class Sketch(NamedTuple):
    shingle_count: int  # of distinct shingles
    min_hashes: bytes  # the `_SKETCH_SIZE` smallest shingle hashes, sorted
    leading_hashes: bytes  # the hashes of the first `_LEADING_SHINGLE_COUNT` shingles

    @property
    def max_hash(self) -> int:
        """`min_hashes` contains every hash of the text up to this value."""
        return _unpack_hashes(self.min_hashes).item(-1) if self.shingle_count > _SKETCH_SIZE else _MAX_HASH


def compute_sketch(text: str, prose: str) -> Sketch:
    """Return the sketch of `prose`, which is `text` with its markup masked and has the same offsets.

    Headings are excluded, because all notes made from one template share them.
    """
    sections, start = [], 0
    for heading in _HEADING.finditer(f"\n{text}"):
        sections.append(prose[start : heading.start()])
        start = heading.end() - 1
    words = " ".join([*sections, prose[start:]]).replace(END_MARKER, " ").encode(errors="replace").lower().split()
    if len(words) < len(_WORD_MULTIPLIERS):
        return Sketch(0, b"", b"")
    hashes = np.correlate(np.fromiter(map(zlib.crc32, words), np.uint32, len(words)), _WORD_MULTIPLIERS)
    distinct = np.sort(hashes)
    distinct = distinct[np.concatenate([[True], distinct[1:] != distinct[:-1]])]
    return Sketch(len(distinct), distinct[:_SKETCH_SIZE].tobytes(), hashes[:_LEADING_SHINGLE_COUNT].tobytes())


def group_near_duplicates(sketches: Mapping[int, Sketch], pause: Callable[[], None]) -> dict[int, int]:
    """Map the id of each text that has a longer near-duplicate to the id of the longest text in its group.

    A text is linked to only one longer text, so that a signature file does not merge all files that contain it.
    """
    ids = sorted(sketches, key=lambda text_id: sketches[text_id].shingle_count)
    sorted_sketches = [sketches[text_id] for text_id in ids]
    parents: dict[int, int] = {}
    for shorter, longer in _find_candidate_pairs(sorted_sketches, pause):
        pause()
        if shorter not in parents:
            overlap = _estimate_overlap(sorted_sketches[shorter], sorted_sketches[longer])
            if overlap and is_near_duplicate(overlap):
                parents[shorter] = longer
    for shorter in sorted(parents, reverse=True):
        parents[shorter] = parents.get(parents[shorter], parents[shorter])
    return {ids[shorter]: ids[longer] for shorter, longer in parents.items()}


def _find_candidate_pairs(sketches: list[Sketch], pause: Callable[[], None]) -> Iterator[tuple[int, int]]:
    """Return pairs of indexes into `sketches`, by descending number of shared hashes.

    A hash pairs each sketch only with the next one that contains it, which keeps the number of pairs linear.
    """
    sizes = np.array([min(sketch.shingle_count, _SKETCH_SIZE) for sketch in sketches], np.int64)
    pairs, counts = np.unique(np.concatenate(list(_iter_packed_pairs(sketches, sizes, pause))), return_counts=True)
    shorter, longer = pairs >> _INDEX_BITS, pairs & _INDEX_MASK
    shingle_counts = np.array([sketch.shingle_count for sketch in sketches])
    # Require only a quarter of the expected comparable hashes, since a common hash may pair with a sketch in between.
    selected = np.flatnonzero(4 * counts * shingle_counts[longer] >= shingle_counts[shorter] * sizes[longer])
    selected = selected[np.argsort(-counts[selected], kind="stable")]
    return zip(shorter[selected].tolist(), longer[selected].tolist(), strict=True)


def _iter_packed_pairs(sketches: list[Sketch], sizes: _Integers, pause: Callable[[], None]) -> Iterator[_Integers]:
    """Yield two sketch indexes, packed into one integer, for each shared hash. Partitioning limits peak memory."""
    hashes = _unpack_hashes(b"".join(sketch.min_hashes for sketch in sketches))
    indexes = np.arange(len(sketches), dtype=np.uint16).repeat(sizes)
    partitions = hashes.astype(np.uint8) % _PARTITION_COUNT
    for partition in range(_PARTITION_COUNT):
        pause()
        is_selected = partitions == partition
        rows = np.sort(hashes[is_selected].astype(np.int64) << _INDEX_BITS | indexes[is_selected])
        repeated = np.flatnonzero(rows[1:] >> _INDEX_BITS == rows[:-1] >> _INDEX_BITS)
        yield (rows[repeated] & _INDEX_MASK) << _INDEX_BITS | rows[repeated + 1] & _INDEX_MASK


def _estimate_overlap(shorter: Sketch, longer: Sketch) -> ShingleOverlap | None:
    """Return None if too few hashes are comparable."""
    max_hash = min(shorter.max_hash, longer.max_hash)
    comparable = [value for value in _unpack_hashes(shorter.min_hashes).tolist() if value <= max_hash]
    if len(comparable) < min(_MIN_COMPARABLE_COUNT, shorter.shingle_count):
        return None
    shared = set(_unpack_hashes(longer.min_hashes).tolist()).intersection(comparable)
    shorter_leading = _unpack_hashes(shorter.leading_hashes).tolist()
    longer_leading = _unpack_hashes(longer.leading_hashes).tolist()
    return ShingleOverlap(
        shared_count=shorter.shingle_count * len(shared) / len(comparable),
        shingle_count=shorter.shingle_count,
        shared_leading_count=len({*shorter_leading} & {*longer_leading}),
        has_same_first_shingle=shorter_leading[0] == longer_leading[0],
    )


def _unpack_hashes(packed: bytes) -> _Hashes:
    return np.frombuffer(packed, np.uint32)
