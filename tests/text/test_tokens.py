import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.text.file_kinds import can_contain_prose
from foreword.text.offensive import is_offensive
from foreword.text.tokens import find_word_span, fold_case, is_word, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It works. Really!", "It works </s> Really </s>"),
        ("Dr. Lee met J. Doe, etc. and left", "Dr Lee met J Doe , etc and left"),
        ("the U.S. team, e.g. at 9 a.m. today", "the U.S. team , e.g. at <num> a.m. today"),
        ("so do I. Next", "so do I </s> Next"),
        ("it's and it’s", "it's and it's"),
        ("'quoted' dogs' “words”", "quoted dogs words"),
        ("well-known - and—so", "well - known -- and -- so"),
        ("3.5% of 1,000 on the 21st", "<num> of <num> on the <num>"),
        ("wait... what", "wait -- what"),
        ("see https://example.com/a?b=c. Then", "see <code> </s> Then"),
        ("me@example.com www.example.com notes.txt /usr/bin a/b/c", "<code> <code> <code> <code> <code>"),
        ("and/or", "and / or"),
        ("snake_case mp3 $HOME", "<code> <code> <code>"),
        ("@someone #topic sooooo", "<unk> <unk> <unk>"),
        ("Schifffahrt viii", "Schifffahrt viii"),
        ("x" + "ab" * 30, "<unk>"),
        ("Straße привет nước हिन्दी", "Straße привет nước हिन्दी"),
        ("EU:n ja YK:lle 5:e Leser:innen note:this", "EU:n ja YK:lle <num> Leser:innen note : this"),
        ("&gt; Tom &amp; caf&eacute; don&#39;t &amp;lt;3 R&D&para", "Tom & café don't <num> R & D & para"),
        ("25-летний в 90-х, 64-bit", "<num> в <num> , <num> - bit"),
        ("L'ordinateur qu’il dell'università jusqu'à", "L' ordinateur qu' il dell' università jusqu' à"),
        ("aujourd'hui o'clock c'mon y'all ma'am all's", "aujourd'hui o'clock c'mon y'all ma'am all's"),
        ("tranquil·litat a·b", "tranquil·litat a b"),
        ("می\u200cخواهم ශ්\u200dරී \u200d", "می\u200cخواهم ශ්\u200dරී"),
        ("測定 done", "<unk> done"),
        ("\ufeffso\xadft nu\0l", "soft nul"),
    ],
)
def test_text_is_tokenized(text, tokens):
    assert tokenize(text) == tokens.split()


@given(st.text("aeouÅé 'ñ-."))
def test_decomposed_accents_give_the_same_tokens(text):
    assert tokenize(unicodedata.normalize("NFD", text)) == tokenize(text)


@given(st.text())
def test_word_tokenizes_to_itself(text):
    for word in filter(is_word, tokenize(text)):
        assert tokenize(word) == [word]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("a wor▮d here", "word"),
        ("doesn’▮", "doesn’"),
        ("said 'tom▮", "tom"),
        ("well-kno▮", "kno"),
        ("a ▮", ""),
        ("de l’ordin▮", "ordin"),
        ("de l'▮", ""),
        ("o'clo▮", "o'clo"),
        ("tranquil·▮", "tranquil·"),
        ("tranquil·li▮tat", "tranquil·litat"),
        ("ශ්\u200dර▮", "ශ්\u200dර"),
    ],
)
def test_word_span_is_found_at_cursor(text, word):
    plain = text.replace("▮", "")
    assert plain[slice(*find_word_span(plain, text.index("▮")))] == word


@pytest.mark.parametrize(
    ("word", "folded"),
    [("İzmir", "izmir"), ("i\u0307zmir", "izmir"), ("Işık", "ışık"), ("Inès", "inès"), ("ΟΔΟΣ", "οδος")],
)
def test_folding_keeps_the_spelling(word, folded):
    assert fold_case(word) == folded


def test_custom_abbreviation_does_not_end_a_sentence():
    assert tokenize("Lee et al. agree", frozenset({"al"})) == ["Lee", "et", "al", "agree"]


def test_offensive_words_include_inflections_and_compounds_but_not_lookalikes():
    assert all(map(is_offensive, ["fucking", "bastards", "bullshitter", "asshole's"]))
    assert not any(map(is_offensive, ["sexual", "assess", "scunthorpe", "spices", "cocktail", "snigger", "shiitake"]))


def test_data_and_key_files_are_not_prose():
    assert not any(
        map(can_contain_prose, ["app.log", "app.log.1", "DATA.CSV", "id_rsa", "requirements-dev.txt", ".env"])
    )
    assert all(map(can_contain_prose, ["notes.txt", "catalog.md", "COMMIT_EDITMSG", "Untitled-1"]))
