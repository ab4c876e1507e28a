"""`foreword learn` on files that are not plain notes."""

import gzip
import json
import zipfile

import docx

from trained_models import run_cli


def test_directory_import_reads_docx_and_reports_skipped_files(store, tmp_path):
    document = docx.Document()
    document.add_paragraph("We sailed on Monday.")
    document.save(tmp_path / "letter.docx")
    (tmp_path / "saved.html").write_text("<p>They wrote this on Friday.")
    assert "saved.html" in run_cli("learn", tmp_path).stderr
    assert store.find_stored_words("monday friday") == {"monday"}
    assert run_cli("learn", tmp_path / "saved.html").exit_code == 0
    assert store.find_stored_words("friday p") == {"friday"}


def test_records_of_one_file_count_as_one_document(store, tmp_path):
    records = [{"mood": "calm", "entry": f"We saw the zebrafrog {when}"} for when in ("today", "again")]
    (tmp_path / "days.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    assert run_cli("learn", tmp_path / "days.jsonl.gz", "--field", "entry").exit_code == 0
    assert store.find_stored_words("zebrafrog calm entry") == {"zebrafrog"}
    assert not store.count_documents("today we")
    assert not store.contains_text("zebrafrog")


def test_privacy_rules_apply_inside_archives(store, tmp_path):
    members = {
        "a.md": "We sailed on Monday.\n\n```\nsunday\n```\n",
        "private/b.md": "It is on Tuesday.",
        "passwords.txt": "It is on Wednesday.",
        "server.log.gz": gzip.compress(b"It is on Thursday."),
        "export.csv": "text\nIt is on Friday.",
        "drafts/c.md": "It is on Saturday.",
    }
    with zipfile.ZipFile(tmp_path / "notes.zip", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    assert run_cli("learn", tmp_path / "notes.zip", "--exclude", "drafts").exit_code == 0
    assert store.find_stored_words("monday tuesday wednesday thursday friday saturday sunday") == {"monday"}
