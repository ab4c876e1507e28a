"""File names that suggest a secret."""

import re

_SECRET_NAME = re.compile(
    r"""pass[-_ ]?(?:word|phrase|code)|passwd|passwort|credential|keepass|bitwarden|lastpass|mnemonic|api[-_ ]?key
    | (?<![a-z])(?:(?:top|my)?secrets?|creds|pwd?|2fa|mfa|t?otp|private|confidential
        |(?:recovery|backup|seed|access|ssh)[-_ ]?(?:codes?|phrase|words|key))(?![a-z])
    | \.(?:gpg|pgp|age|enc|encrypted|kdbx?|aes|crypt|sops)(?:\.|$)""",
    re.VERBOSE,
)
# These are ordinary words too. They indicate a secret unless another word of the name gives them a different sense.
_AMBIGUOUS_WORDS = frozenset("token tokens keys pass pin pins login logins wallet vault".split())
NON_SECRET_MODIFIERS = frozenset(
    """design color colour theme style css syntax parser lexer special foreign primary composite sort cache map
    dictionary keyboard shortcut arrow function hot piano mountain first second final render compiler gpio""".split()
)
_TOPICS = frozenset(
    """redesign flow page screen form button ui ux spec proposal plan roadmap architecture overview guide tutorial howto
    policy rotation migration refactor feature bug bugs issue issues fix test tests limit limits count counting usage
    budget bucket expiry refresh handling review analysis through""".split()
)
# As the last word of a name, these make it an article: "Vault setup", but not "setup token".
_ARTICLE_GENRES = frozenset(
    """setup installation primer intro introduction basics explained faq tips tricks workflow structure layout
    organization organisation comparison troubleshooting walkthrough checklist glossary essay lecture""".split()
)
# Compounds and idioms in which the word has no sense of secrecy. The rest of the name is still checked.
_ORDINARY_PHRASE = re.compile(
    r"""(?<![a-z])(?:
      private[-_ ]*(?:equity|sector|markets?|credit|capital|banking|compan(?:y|ies)|enterprise|ownership|property|law
        |schools?|education|tutoring|universit(?:y|ies)|practice|healthcare|jets?|investigators?|detectives?|beta
        |cloud|networks?|subnets?|registry|browsing|methods?|fields?|members?|constructors?|class(?:es)?|variables?)
    | (?:keys|secrets?)[-_ ]*(?:to|of)[-_ ]*(?:an?[-_ ]*)?(?:good|better|great|effective|successful|clear|happy|healthy
        |strong|lasting|productive|perfect|success|growth|(?!business)[a-z]+(?:ness|ship)|[a-z]+ivity)
    | secret[-_ ]*(?:santa|garden|agents?|service|ballot|societ(?:y|ies))
    | (?:pole|obsidian)[-_ ]*vault | florida[-_ ]*keys | (?:rolling|bowling|safety)[-_ ]*pins?
    | (?:boarding|forward|backward)[-_ ]*pass | pass[-_ ]*(?:rates?|by)
    )(?![a-z])""",
    re.VERBOSE,
)


def is_secret_name(file_name: str) -> bool:
    split_name = _ORDINARY_PHRASE.sub("-", re.sub("(?<=[a-z])(?=[A-Z])", "-", file_name).lower())
    # Splitting at capitals breaks a name such as "PassWord" or "tOTP".
    whole_name = _ORDINARY_PHRASE.sub("-", file_name.lower())
    return bool(_SECRET_NAME.search(split_name) or _SECRET_NAME.search(whole_name)) or _has_secret_sense(split_name)


def _has_secret_sense(name: str) -> bool:
    words = set(re.findall("[a-z]+", name))
    if words.isdisjoint(_AMBIGUOUS_WORDS) or not (words.isdisjoint(NON_SECRET_MODIFIERS) and words.isdisjoint(_TOPICS)):
        return False
    stem = name.rpartition(".")[0] or name
    return _ARTICLE_GENRES.isdisjoint(re.findall("[a-z]+", stem)[-1:])
