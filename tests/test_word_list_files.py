"""Plain, cSpell and Hunspell word list files."""

import gzip

import pytest

from foreword.errors import ForewordError
from foreword.io.word_list_files import MAX_WORD_LIST_SIZE, read_word_list


def read_files(directory, files):
    for name, content in files.items():
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_word_list(directory / next(iter(files)))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.txt": ""}, []),
        ({"a.txt": "C#\nC++\nDisney+\nTCP/IP\n2024\na b"}, ["C#", "C++", "Disney+", "TCP/IP", "2024", "a b"]),
        ({"a.txt": "# note\none # note\n*two*\n+three\nfour+\nfive*\n+Six+"}, "one two three four five Six".split()),
        ({"a.txt": "colour\n!colour\n!teh\nCafé\n~café\n~cafe\n~other"}, ["Café", "other"]),
        ({"a.txt": "*Code*\nPre+\nC++"}, ["Code", "Pre", "C++"]),
        ({"a.txt.gz": gzip.compress(b"one\r\ntwo\r\n")}, ["one", "two"]),
        ({"a.dic": "3\n\tA comment\none/SM\ntwo po:noun\nthree/M\tst:3\n# note"}, ["one", "two", "three"]),
        ({"a.DIC": "\ufeff2 # count\r\nkm\\/h/M\r\nNew York/M po:noun\r\n"}, ["km/h", "New York"]),
        ({"a.dic": "one/two\n*three\n"}, ["one"]),
        ({"a.dic": "1\nżółć/A".encode("iso8859-2"), "a.aff": "SET ISO8859-2\r\n"}, ["żółć"]),
        ({"a.dic": "1\nёж/A".encode("cp1251"), "a.aff": "SET microsoft-cp1251"}, ["ёж"]),
        ({"a.dic": "3\none/Ah\ntwo/!\nthree/A", "a.aff": "NEEDAFFIX h\nNOSUGGEST !"}, ["three"]),
        ({"a.dic": "2\none/AaBb\ntwo/aBAa", "a.aff": "FLAG long\nFORBIDDENWORD aB"}, ["one"]),
        ({"a.dic": "2\none/1\ntwo/2", "a.aff": "FLAG num\nAF 2\nAF 17,3\nAF 3,7\nNOSUGGEST 7"}, ["one"]),
    ],
)
def test_entries_are_read(tmp_path, files, expected):
    assert read_files(tmp_path, files) == expected


@pytest.mark.parametrize("name", ["a.txt", "a.dic"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encoding_is_detected(tmp_path, name, encoding):
    words = ["café crème", "déjà", "fiancée", "protégé", "façade"]
    assert read_files(tmp_path, {name: "\r\n".join(words).encode(encoding)}) == words


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.txt.gz": gzip.compress(b"one\n" * 99)[:-9]}, "cannot be read"),
        ({"a.txt.gz": gzip.compress(b"a" * (MAX_WORD_LIST_SIZE + 1))}, "over the limit of 5,000,000 bytes"),
        ({"a.trie": "#!/usr/bin/env cspell-trie reader\nTrieXv3\n"}, "compiled cSpell trie"),
        ({"a.dic": b"1\ncaf\xe9", "a.aff": "SET UTF-8"}, "not valid utf-8, which its .aff file declares"),
        ({"a.dic": "1\none", "a.aff": "SET ISCII-DEVANAGARI"}, "unknown encoding ISCII-DEVANAGARI"),
    ],
)
def test_invalid_file_raises_an_error_with_the_cause(tmp_path, files, reason):
    with pytest.raises(ForewordError, match=reason):
        read_files(tmp_path, files)
