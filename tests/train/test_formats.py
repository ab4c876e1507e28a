"""Every input format of one corpus gives the same model as its plain text."""

import bz2
import csv
import gzip
import html
import io
import json
import lzma
import tarfile
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.io.records import read_json
from foreword.io.tables import read_table
from trained_models import load_model, run_cli, run_cli_error, run_cli_ok, train_model

POSTS = [
    "We met Zoë at the café, and it rained; nobody minded.",
    '"Come in," she said to the <very> wet guests & their dog.',
    "Buy milk",
    'He is 6" taller than his brother is',
    "Später führt die Straße über die Brücke.",
]
CLEAN = "".join(f"{post}\n" for post in POSTS)
RECORDS = [{"id": index, "author": "Ann Lee", "story": post} for index, post in enumerate(POSTS)]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
HTML = (
    "<!DOCTYPE html><title>Not this</title><style>p { color: red }</style><nav><a href=/>Home</a></nav><pre>x = y</pre>"
    + "".join(
        f"<p id=p><b>{html.escape(post[0])}</b>{html.escape(post[1:])}".replace(" the ", "\n the<br>") for post in POSTS
    )
    + "<script>let unseen</script><!-- a comment -->"
)


def format_table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


ROWS = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]


def create_docx():
    document, data = docx.Document(), io.BytesIO()
    for post in POSTS[:-1]:
        document.add_paragraph(post[:5]).add_run(post[5:]).bold = True
    document.add_table(1, 1).cell(0, 0).text = POSTS[-1]
    document.save(data)
    return data.getvalue()


def create_tar(files, compression=""):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


CORPUS_FILES = {
    "a.jsonl": JSONL,
    "jsonl.txt": JSONL,
    "list.json": json.dumps(RECORDS, indent=2),
    "nested.json": json.dumps({"version": "one", "data": [{"post": record} for record in RECORDS]}),
    "a.ndjson.xz": lzma.compress(JSONL.encode()),
    "a.csv": format_table(ROWS),
    "excel.CSV": ("sep=;\r\nMy posts;;\r\n;;\r\n" + format_table(ROWS, delimiter=";")).encode("cp1252"),
    "joined.csv": format_table(ROWS[:3] + ROWS[:1] + ROWS[3:], quoting=csv.QUOTE_ALL),
    "no header.csv": format_table(ROWS[1:]),
    "one column.csv": format_table([["text"], *([post] for post in POSTS)]),
    "bare column.csv": f"text\n{CLEAN}",
    "quoted.tsv": format_table(ROWS, delimiter="\t"),
    "bare.tsv": "".join(f"{index}\t{post}\n" for index, post in enumerate(POSTS)),
    "a.html": HTML,
    "page": HTML.encode("utf-16"),
    "a.docx": create_docx(),
    "a.txt.bz2": bz2.compress(CLEAN.encode()),
    "a.xz": lzma.compress(CLEAN.encode()),
    "a.tar": create_tar({"./corpus/a.txt": CLEAN.encode(), "corpus/._a.txt": b"fork"}),
    "a.tar.gz": create_tar({"a.jsonl.gz": gzip.compress(JSONL.encode())}, "gz"),
    "a.tbz2": create_tar({"a.docx": create_docx()}, "bz2"),
    "a.tar.xz": create_tar({"a.csv": format_table(ROWS).encode()}, "xz"),
    "mac.txt": CLEAN.replace("\n", "\r").encode("mac-roman"),
}


@pytest.mark.parametrize("name", CORPUS_FILES)
def test_each_format_gives_same_model_as_plain_text(tmp_path, name):
    assert train_model(tmp_path, CORPUS_FILES[name], name=name) == train_model(tmp_path, CLEAN)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.html", "a.docx"])
def test_eval_and_report_read_the_same_words(tmp_path, name):
    train_model(tmp_path, CORPUS_FILES[name], name=name)
    metrics = json.loads(run_cli_ok("eval", tmp_path / name, "-m", tmp_path / "model.db", "--json"))
    report = run_cli_ok("report", tmp_path / name, "--language", "pl", "-o", tmp_path / "r.html", "--json", "-")
    size = json.loads(report)["total"]["size"]
    assert metrics[str(tmp_path / name)]["words"] == size["words"] == 38
    assert (size["lines"], size["characters"]) == (len(POSTS), len("".join(POSTS)))


def test_quotation_after_sample_of_unquoted_table_is_text(tmp_path):
    posts = [POSTS[0]] * 300 + POSTS
    rows = "".join(f"{index}\t{post}\n" for index, post in enumerate(posts))
    assert train_model(tmp_path, rows, name="a.tsv") == train_model(tmp_path, "\n".join(posts))


QUESTIONS = [["Question", "Answer"], ["What is it that you want?", "I want to go home now."]]


def test_ambiguous_text_field_requires_field_option(tmp_path):
    (tmp_path / "qa.csv").write_text(format_table(QUESTIONS), newline="")
    train = ["train", tmp_path / "qa.csv", "-o", tmp_path / "m.db"]
    assert "text in the fields question, answer. Select one or more with --field" in run_cli_error(*train)
    assert "without the field reply. Its fields with text are question, answer" in run_cli_error(
        *train, "--field", "reply"
    )
    both = train_model(tmp_path, format_table(QUESTIONS), "--field", "answer", "--field", 1, name="qa.csv")
    assert both == train_model(tmp_path, "\n".join(QUESTIONS[1]))
    run_cli_ok(
        "train", "-", "--field", "ANSWER", "--keep-counts", "-o", tmp_path / "m.db", stdin=format_table(QUESTIONS)
    )
    assert load_model(tmp_path / "m.db") == train_model(tmp_path, QUESTIONS[1][1])


def test_layout_applies_to_each_record_separately(tmp_path):
    records = "".join(json.dumps({"text": text}) + "\n" for text in ["One\r\n*two*\n```\nopen", "Three"])
    assert train_model(tmp_path, records, "--layout", "markdown", name="a.jsonl") == train_model(
        tmp_path, "One two\nThree"
    )


def test_encoding_option_is_applied_and_validated(tmp_path):
    assert "mać" in train_model(tmp_path, "mać".encode("cp1250"), "--encoding", "cp1250").words
    assert "not an encoding" in run_cli_error("train", "-", "-o", tmp_path / "m.db", "--encoding", "rot13")


def test_summary_lists_read_and_skipped_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("more.zip", "w") as archive:
        archive.writestr("inner.tar", CORPUS_FILES["a.tar"])
    files = {
        ".secret": b"hidden",
        "mac.txt": CORPUS_FILES["mac.txt"],
        "photo.png": b"\x89PNG",
        "posts.jsonl": JSONL.encode(),
        "prices.csv": b"day,price\n1,2\n",
        "program": bytes(range(256)) * 9,
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    run_cli_ok("train", ".", "-o", "model")
    assert run_cli("train", ".", "-o", "model").stderr.splitlines() == [
        "Read 2 files (1 as MacRoman, 1 by the field story).",
        "Skipped as hidden: .secret",
        "Skipped as a model store: model",
        "Skipped as an archive inside an archive: more.zip/inner.tar",
        "Skipped as an unsupported file type: photo.png",
        "Skipped as without a field of sentences: prices.csv",
        "Skipped as not text: program",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", JSONL + '{"story": "cut\n' + JSONL, "a.jsonl, line 6: this record is not valid JSON"),
        (
            "a.csv",
            format_table(ROWS) + "9,Ann,commas, without quotes\n",
            "a.csv, line 7: 3 cells expected, and 4 found",
        ),
        ("a.csv", format_table(ROWS) + '9,Ann,"never closed\n', "a.csv, line 7: unexpected end of data"),
        ("a.tar.gz", CORPUS_FILES["a.tar.gz"][:-6], "Compressed file ended"),
        ("a.docx", CORPUS_FILES["a.docx"][:5000], "Cannot read"),
        ("a.xml", "<p>Some words</p>", "a.xml is an unsupported file type"),
    ],
    ids=lambda value: str(value)[:8],
)
def test_malformed_file_reports_error(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert message in run_cli_error("train", tmp_path / name, "-o", tmp_path / "m.db")


texts = st.lists(st.text("ab ,;|\t\"'\n{}[]\\é", max_size=12).map("x{}x".format), min_size=1, max_size=8)


@given(texts, st.sampled_from([None, 1]), st.integers(1, 30))
def test_json_parses_with_any_chunk_size(values, indent, size):
    text = json.dumps([{"n": -1.5, "text": value, "ok": True} for value in values], indent=indent)
    chunks = (text[start : start + size] for start in range(0, len(text), size))
    assert list(read_json("file", chunks)) == [[("text", value)] for value in values]


@given(texts, st.sampled_from(",;\t|"))
def test_table_round_trips(values, delimiter):
    text = format_table([["id", "text"], *enumerate(values)], delimiter=delimiter, lineterminator="\n")
    parsed = [dict(record)["text"].split() for record in read_table("file", [text], ())]
    assert parsed == [value.split() for value in values]
