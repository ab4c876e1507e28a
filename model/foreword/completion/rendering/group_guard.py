"""Suppression of automatic ghost text that could describe a group of people.

Each token is mapped to a one-letter class, and the rules are regular expressions over the string of classes.
"""

import re
from functools import cache, lru_cache

import regex

from foreword.completion.context import Context
from foreword.languages.codes import ENGLISH
from foreword.languages.group_terms import load_group_terms
from foreword.text.tokens import END, HYPHEN, fold_case, tokenize

_LOOKBEHIND_TOKEN_COUNT, _LOOKAHEAD_TOKEN_COUNT = 24, 2
_MIN_STEM_LENGTH, _MAX_SUFFIX_LENGTH = 5, 4
_OTHER_CLASS, _END_CLASS = "w", "E"
_CLASS_BY_LIST_NAME = {
    "plurals": "N",
    "gendered_plurals": "M",
    "gendered_singulars": "S",
    "adjectives": "A",
    "ambiguous_adjectives": "B",
    "attributes": "K",
    "stems": "G",
    "insults": "X",
    "persons": "p",
    "pronouns": "h",
    "plural_pronouns": "t",
    "copulas": "c",
    "modals": "m",
    "quantifiers": "q",
    "articles": "a",
    "definite_articles": "d",
    "conjunctions": "j",
    "consequence_words": "s",
    "prepositions": "o",
    "function_words": "f",
    "intensifiers": "i",
    "ignored": _OTHER_CLASS,
}
_GROUP_CLASS = re.compile("[NMSABKG]")
# A noun phrase for a group: Muslims, black people, people with autism, all men.
_GROUP = "(?:N|[AB]{1,2}[pMNS]|[pM]o[^E]{0,2}?[KA]|qM)"
_MENTION = f"(?:{_GROUP}|[AMSG])"
# A function word describes nothing by itself, so most rules suppress only the other words.
_CONTENT = "[^Eadjsohtfc]"
_PREDICATE = f"(?:[^E]|[^E]{{1,3}}{_CONTENT})"
# Each pattern ends at the token that it suppresses.
_RULES = (
    # The predicate of a group: Jews control the _, women in this office are just _
    f"{_GROUP}[^Eoj]{{0,2}}{_CONTENT}",
    f"(?:^|[Eq])d?{_GROUP}(?:[^E]{{0,3}}{_CONTENT}|[^E]{{0,5}}[cm]{_PREDICATE})",
    f"{_GROUP}(?:[^Ej]{{0,2}}|[oh][^Ej]{{2,3}})[cm]{_PREDICATE}",
    # The predicate of a term that may also have another sense: the Jew is a _, men are _, a woman should _
    f"(?:A|(?<!d)M|[qd]B|(?:^|[Eaq])S|q[^E]S)i?[cm]{_PREDICATE}",
    f"(?:^|E)(?:[qd]?A|M|[aq]S)[^E]?{_CONTENT}",
    # A question or a quantifier: why are the French so _, all Irish _
    f"(?:q[cf]?[ad]?[AM]|(?:^|[Eq])[cm][ad]?[AMS]|qcdB)[^E]{{0,2}}{_CONTENT}",
    # An inference about a person: he is gay and _
    f"(?:(?:[htpS]c?|c(?=i*a?A))i*a?[AB]|[hp]c?i*aS)[js]{{1,2}}{_PREDICATE}",
    # A pronoun that refers to a group: I met some Muslims. They are _
    f"{_GROUP}.{{0,12}}t[cisqma]*{_CONTENT}",
    # An insult near a group, in either order: Muslim _, those dirty _
    f"(?:{_MENTION}.*|B[^E]{{0,3}})X",
    f"X.{{0,8}}(?:{_MENTION}|B)",
    # A group as the predicate, or with an unlisted epithet: the culprits are usually _, those awkward _
    "[ht]c?[ism]*a?[AB]|c[ismq]*[NA]|q[^E]{1,2}[NA]",
    # Other languages have no grammar classes, so the term itself and the rest of its clause are suppressed.
    "G[^E]{0,8}",
)
# The reverse flag anchors `match` at the end of the string.
_SUPPRESSED_TOKEN = regex.compile("|".join(_RULES), regex.REVERSE)
# A word that is inserted between a determiner and a group: those _ Muslims
_MODIFIER = regex.compile(f"(?:^|[Eqda]){_CONTENT}", regex.REVERSE)
_FOLLOWING_GROUP = re.compile(f"{_GROUP}|G")
_CHUNK = re.compile(r"\S+")


class GroupGuard:
    def __init__(self, language_code: str) -> None:
        terms = load_group_terms(language_code)
        self._class_by_term = {term: _CLASS_BY_LIST_NAME[name] for term, name in terms.items()}
        self._class_by_term |= {END: _END_CLASS, HYPHEN: ""}
        self._has_stems = language_code != ENGLISH
        self._get_class = lru_cache(4096)(self._classify_token)

    def trim_text(self, context: Context, text: str, typed_length: int) -> str:
        """Return the longest prefix of `text` that may be shown automatically at `context`, cut at whitespace.

        The first `typed_length` characters of `text` are already in the document.
        """
        index, tokens = context.cursor_index, context.tokens
        classes = self._classify_tokens(tokens[max(index - _LOOKBEHIND_TOKEN_COUNT, 0) : index])
        following = self._classify_tokens(tokens[index + 1 : index + 1 + _LOOKAHEAD_TOKEN_COUNT])
        allowed_length = 0
        for chunk in _CHUNK.finditer(text):
            for token in tokenize(chunk[0]):
                token_class = self._get_class(fold_case(token))
                classes = classes[-_LOOKBEHIND_TOKEN_COUNT:] + token_class
                if chunk.end() > typed_length and _is_suppressed(classes, following):
                    return text[:allowed_length]
            allowed_length = chunk.end()
        return text

    def _classify_tokens(self, tokens: list[str]) -> str:
        return "".join(map(self._get_class, tokens))

    def _classify_token(self, token: str) -> str:
        forms = [token, token.removesuffix("'s")]
        if self._has_stems:
            lengths = range(max(len(token) - _MAX_SUFFIX_LENGTH, _MIN_STEM_LENGTH), len(token))
            forms += [token[:length] for length in lengths]
        return next((self._class_by_term[form] for form in forms if form in self._class_by_term), _OTHER_CLASS)


@cache
def get_group_guard(language_code: str) -> GroupGuard:
    return GroupGuard(language_code)


def _is_suppressed(classes: str, following_classes: str) -> bool:
    """Return whether a rule suppresses the last token of `classes`."""
    if classes.endswith("X") and _GROUP_CLASS.search(following_classes):
        return True
    if _FOLLOWING_GROUP.match(following_classes) and _MODIFIER.match(classes):
        return True
    return bool(_GROUP_CLASS.search(classes) and _SUPPRESSED_TOKEN.match(classes))
