import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword import ForewordError
from foreword.io.decoding import Decoder, NotTextError, decode_text

POLISH = "Wczoraj wieczorem poszliśmy nad rzekę, żeby zobaczyć łabędzie. Później padał śnieg i było już ciemno.\n"
TURKISH = "Dün akşam arkadaşlarımla birlikte İstanbul'da güzel bir yürüyüş yaptık ve sonra çay içtik. Yağmur yağdı.\n"
GERMAN = "Die Straße führt über die Brücke, und später können wir dort schöne Äpfel für die Gäste kaufen.\n"
RUSSIAN = "Сегодня вечером наши соседи возвращаются из длительного путешествия.\n"
ASCII = "the words of this line are plain ascii\n"


def decode_in_chunks(data, chunk_size, encoding=None):
    return "".join(
        Decoder("file", encoding).decode(
            data[offset : offset + chunk_size] for offset in range(0, len(data), chunk_size)
        )
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (POLISH, "cp1250"),
        (TURKISH, "cp1254"),
        (GERMAN, "mac-roman"),
        (GERMAN, "cp1252"),
        (GERMAN, "utf-8"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
    ],
    ids=lambda value: value[:10],
)
@pytest.mark.parametrize("ascii_line_count", [0, 60_000])
def test_encoding_is_detected_after_any_ascii_prefix(text, encoding, ascii_line_count):
    expected = ASCII * ascii_line_count + text * 20
    assert (
        decode_in_chunks(expected.encode(encoding), 1 << 18)
        == decode_text(expected.encode(encoding), "file")
        == expected
    )


@given(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]), st.integers(40, 200))
def test_chunks_may_split_character_or_line_ending(encoding, chunk_size):
    text = (ASCII * 2 + RUSSIAN + "A smile 😀😀 here.\n" + GERMAN) * 3
    assert decode_in_chunks(text.replace("\n", "\r\n").encode(encoding), chunk_size) == text


@pytest.mark.parametrize("text", ["", "1 +AGE- 2\n", "a ~{ab~} b\n"])
def test_ascii_is_decoded_verbatim(text):
    assert decode_text(text.encode() + b"\x1a", "file") == text


def test_explicit_encoding_overrides_detection():
    assert decode_text(b"\xe6", "file", "cp1250") == "ć"


@pytest.mark.parametrize(("line_count", "encoding"), [(1000, None), (2, "utf-8")])
def test_decode_error_reports_line_and_byte_offset(line_count, encoding):
    valid_prefix = GERMAN.encode() * line_count + b"Ein Caf"
    with pytest.raises(
        ForewordError, match=f"file, line {line_count + 1:,}, byte {len(valid_prefix) + 1:,}, is not valid utf-8"
    ):
        decode_in_chunks(valid_prefix + b"\xe9.\n", 5000, encoding)


def test_binary_data_is_rejected():
    with pytest.raises(NotTextError, match="photo is not text"):
        decode_text(bytes(range(256)) * 9, "photo")
