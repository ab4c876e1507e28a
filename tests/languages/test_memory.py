import gc
import weakref

from foreword.languages.cache import LanguageCache
from foreword.languages.memory import release_freed_memory
from foreword.languages.recent import RecentLanguages
from foreword.languages.sample import CursorText
from foreword.languages.tracker import LanguageTracker
from foreword.text.tokens import CURSOR, tokenize


def test_closed_tracker_reloads_its_identifier():
    before = "Vielen Dank für die Unterlagen "
    tokens = tokenize(before + CURSOR)
    cursor_text = CursorText(tokens, len(tokens) - 1, before, "")
    tracker = LanguageTracker(["en", "de"], RecentLanguages(), LanguageCache(), blocking=True)
    for _ in range(2):
        assert tracker.detect_language(cursor_text, "en") == "de"
        tracker.close()


def test_release_frees_a_reference_cycle_in_the_oldest_generation():
    class Node:
        pass

    node = Node()
    node.parent, reference = node, weakref.ref(node)
    gc.collect()
    del node
    release_freed_memory()
    assert reference() is None
