"""Words after which a period does not end the sentence.

Abbreviations that are also common words (no, sat, may) are excluded.
"""

_ABBREVIATIONS_BY_LANGUAGE = {
    "en": "mr mrs ms dr prof sr jr st mt rev hon gov sen rep gen col lt sgt capt inc ltd corp co dept univ assn bros "
    "ave blvd rd etc vs cf viz approx incl esp eg ie vol pp ch jan feb apr aug sep sept oct nov dec tbsp tsp oz lb lbs",
    "de": "bzw usw ca ggf evtl vgl nr str mio mrd hr fr sog inkl bspw abs",
    "fi": "esim mm ym yms jne ns ks tms",
    "ru": "гг ул др пр тыс млн млрд руб см стр",
}

ABBREVIATIONS = frozenset(word for words in _ABBREVIATIONS_BY_LANGUAGE.values() for word in words.split())
