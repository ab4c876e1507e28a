"""Spelling, capitalization and block lists: which source words may be suggested, and in which form."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from foreword.text.tokens import fold_case, is_word, normalize_text

# Speech fillers, misspellings that word lists accept, and names specific to where a source was collected.
_EXCLUDED_WORDS = frozenset(
    """uh uhh uhm um umm mhm mm hm hmm er erm eh huh ah ahh aha ooh yeah yea ya yah yep yup nah ha hah haha
    hahaha hehe lol cant wont dont im ive isnt didnt doesnt thats whats theres youre hes shes alot thier teh
    byu provo gonna wanna gotta kinda sorta dunno cuz tho altho idk""".split()
)
# Removed from the block list: they are needed to write about health, law or news.
_ALLOWED_WORDS = frozenset(
    """anus bareback butt domination ejaculation erotic escort eunuch fecal genitals grope hardcore incest
    intercourse lolita nipple nipples nsfw nude nudity pedophile paedophile pegging penis playboy
    pornography rape raping rapist rectum sadism santorum scat semen sex sexual sexually sexuality shrimping
    skeet snatch snowballing suck sucks swastika undressing vagina viagra vulva""".split()
)
_EXTRA_BLOCKED_WORDS = frozenset(
    """arse bitchy bugger crap crappy damn dammit damnit dickhead douche douchebag dumbass dyke goddam goddamn
    goddamned gook jackass badass niggaz piss prick retard retarded skank slutty wanker wtf stfu""".split()
)
# Words that look like regular inflections of blocked words, but are unrelated to them.
_UNRELATED_INFLECTIONS = frozenset(
    """assess cocked cocking cocker cocky cumin cummings dickens dicker dickey pricked pricking pricks prickly
    retarding spiced spices spicing spicy spicer titer titers titter titters bonny boned honer hooked monger
    mongers twinkies spunky fingerings boner's fagging fagged damning booby crapes craps dickers dicky""".split()
)
_BRITISH_TO_AMERICAN = [
    ("our", "or"),
    ("is(?=[eia])", "iz"),
    ("ys(?=[ei])", "yz"),
    ("(?<=[tbg])re", "er"),
    ("(?<=[tb])red$", "ered"),
    ("ll(?=[eio])", "l"),
    ("l(?=ment|ful|s?$)", "ll"),
    ("ence", "ense"),
    ("ogue", "og"),
    ("[ao]e", "e"),
    ("mme", "m"),
    ("grey", "gray"),
    ("oul", "ol"),
    ("scep", "skep"),
    ("ium", "um"),
]


class SpellingLists:
    def __init__(self, sources: Path) -> None:
        self.american, self.british, huge = (
            set(normalize_text(next((sources / name / "usr/share/dict").iterdir()).read_text("utf-8")).split())
            for name in ("wamerican", "wbritish", "wamerican-huge")
        )
        self.common = _group_by_folded(self.american | self.british)
        self.known = _group_by_folded(huge) | self.common
        self._collapsed_words = set(map(_collapse_double_letters, self.common))
        self._block_list = json.loads((sources / "naughty-words/package/en.json").read_bytes())

    def is_excluded(self, word: str) -> bool:
        return word in _EXCLUDED_WORDS or (len(word) == 1 and word not in "ai")

    def is_likely_misspelling(self, word: str) -> bool:
        if word in self.known:
            return False
        return _collapse_double_letters(word) in self._collapsed_words or any(
            neighbor in self.common for neighbor in generate_single_edits(word)
        )

    def build_contraction_map(self) -> dict[str, str]:
        """Map each contraction without its apostrophe to the correct form, unless that spelling is itself a word."""
        pattern = re.compile(r"\w+n't|(?:i|you|we|they|s?he|that|what|there|who)'(?:m|re|ve|ll|d|s)")
        without_apostrophe = {word.replace("'", ""): word for word in sorted(self.common) if pattern.fullmatch(word)}
        return {
            typed: word
            for typed, word in without_apostrophe.items()
            if typed not in self.common or typed in _EXCLUDED_WORDS
        }

    def build_british_to_american_map(self) -> dict[str, str]:
        """Map each British-only spelling to its American spelling."""
        pairs: dict[str, str] = {}
        for british in sorted(self.british - self.american):
            candidates = [re.sub(old, new, british) for old, new in _BRITISH_TO_AMERICAN]
            candidates += [re.sub(old, new, word) for word in candidates for old, new in _BRITISH_TO_AMERICAN[:2]]
            american = next((word for word in candidates if word in self.american and word not in self.british), None)
            if american and british.islower() and "'" not in british and american not in pairs.values():
                pairs[british] = american
        return pairs

    def list_offensive_words(self) -> list[str]:
        stems = ({word for word in self._block_list if is_word(word)} - _ALLOWED_WORDS) | _EXTRA_BLOCKED_WORDS
        inflected = {form for stem in stems for form in _generate_inflections(stem) if form in self.known}
        return sorted((stems | {f"{stem}s" for stem in stems} | inflected) - _UNRELATED_INFLECTIONS - _ALLOWED_WORDS)


def _group_by_folded(words: set[str]) -> dict[str, set[str]]:
    forms = defaultdict(set)
    for word in words:
        forms[fold_case(word)].add(word)
    return dict(forms)


def _collapse_double_letters(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


def _generate_inflections(stem: str) -> Iterator[str]:
    for base in (stem, stem + stem[-1], stem.removesuffix("e"), re.sub("y$", "i", stem)):
        yield from (base + suffix for suffix in ("es", "ed", "ing", "er", "ers", "est", "y"))


def generate_single_edits(word: str) -> Iterator[str]:
    for index in range(len(word) + 1):
        head, tail = word[:index], word[index:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in "abcdefghijklmnopqrstuvwxyz'":
            yield head + letter + tail
            yield head + letter + tail[1:]
