"""Completion inside inline code, link targets, citation keys, labels and commit trailers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editor_session import Session
from foreword import Predictor
from foreword.text.markup.references import ReferenceKind
from foreword.workspace.reference_index import ReferenceIndex
from marked_text import MarkedDraft

FILES = {
    "a.md": "Run `orbit bookmark create` first, and set `max_retry_count`.\n\n```\nflush_batches --dry-run\n```\n",
    "b.md": "Names are cheap with `orbit bookmark create`.\n\nTry `zephyr deploy staging`, or [this](gone.md).\n",
    "operation-log.md": "# Operation log\n\n## Undoing `orbit` changes?\n\n## Limits {#hard-limits}\n\n"
    "```\n# Shell\n```\n",
    "images/tide chart.png": "",
    "refs.BIB": "@string{jot = {J}}\n@article{halvorsen2019tides,\n title = {Tides}}\n@book( okafor:2021 ,\n)\n",
    "method.tex": "\\section{Method}\\label{sec:method}\n% \\label{sec:obsolete}\n",
    "method.typ": "= Results <results-table>\nSee #ref(<missing>).\n",
    "figure.qmd": "![Map](map.png){#fig-harbour}\n\n```{r}\n#| label: tbl-depths\n```\n",
}


def get_list(project, text, syntax="markdown", **options):
    draft, cursor = project.open_draft(text, syntax=syntax)
    return [suggestion.text for suggestion in draft.suggest(cursor, 20, **options)]


@pytest.mark.parametrize(
    ("syntax", "text", "expected"),
    [
        ("markdown", "Then run `orbit bookm", "ark create`"),
        ("markdown", "Then run `orbit bookm▮` again.", "ark create"),
        ("markdown", "Then run `orbit bookm▮ and `this`.", "ark create`"),
        ("markdown", "Then run ``orbit bookm", "ark create``"),
        ("markdown", "Raise `max_ret▮` now.", "ry_count"),
        ("markdown", "Raise `max_▮retry` now.", ""),
        ("markdown", "Call `await flush_▮`", "batches"),
        ("markdown", "Use `tide_table.rows` and `tide_▮`", "table.rows"),
        ("markdown", "Use `tide_▮` as in `tide_table.rows`.", "table.rows"),
        ("markdown", "```\nrun `orbit bookm", ""),
        ("rst", "Run ``orbit bookm▮``", "ark create"),
        ("org", "Run ~orbit bookm", "ark create~"),
        ("markdown", "See [the log](oper▮)", "ation-log.md"),
        ("markdown", "See [the log](oper", "ation-log.md)"),
        ("markdown", "See [it](operation-log.md#un▮)", "doing-orbit-changes"),
        ("markdown", "See ![it](im▮)", "ages"),
        ("markdown", "See ![it](images/ti▮)", "de%20chart.png"),
        ("markdown", "# Tide tables\n\nSee [above](#ti▮)", "de-tables"),
        ("markdown", "See [it](go▮)", ""),
        ("markdown", "As shown [@hal▮].", "vorsen2019tides"),
        ("markdown", "See @fig-", "harbour"),
        ("markdown", "See @tb", "l-depths"),
        ("markdown", "Write to me@hal", ""),
        ("latex", "As shown~\\citep[p.~3]{okafor:2021, hal▮}.", "vorsen2019tides"),
        ("latex", "See \\cref{sec:▮}.", "method"),
        ("latex", "See \\ref{hal▮}.", ""),
        ("latex", "% See \\cite{hal▮}.", ""),
        ("latex", "See \\eqref{eq▮}.\n\n\\begin{equation}\\label{eq:drift}\\end{equation}", ":drift"),
        ("typst", "See @res", "ults-table"),
        ("typst", "See #cite(<ok▮>)", "afor:2021"),
        ("typst", "See @sec", ""),
        ("commit", "Fix the parser\n\nSigned-o", "ff-by:"),
        ("commit", "Fix the parser\n\nCo-a", "uthored-by:"),
    ],
)
def test_ghost_text_completes_reference(project, syntax, text, expected):
    assert project.write_files(FILES).get_ghost_text(text, syntax=syntax) == expected


@pytest.mark.parametrize(
    ("syntax", "text", "expected"),
    [
        ("latex", "See \\cite{▮}", {"halvorsen2019tides", "okafor:2021"}),
        ("latex", "See \\ref{▮}", {"sec:method"}),
        ("markdown", "See [it](i▮)", {"images/"}),
        ("markdown", "See [it](../▮)", set()),
        ("markdown", "# A\n\n# A\n\nSee [it](#▮)", {"#a", "#a-1"}),
        (
            "markdown",
            "See [it](operation-log.md#▮)",
            {f"operation-log.md#{anchor}" for anchor in ("operation-log", "undoing-orbit-changes", "hard-limits")},
        ),
    ],
)
def test_list_has_what_exists_only_on_request(project, syntax, text, expected):
    project.write_files(FILES)
    assert set(get_list(project, text, syntax)) == expected
    assert get_list(project, text, syntax, is_automatic=True) == []


def test_code_from_one_file_needs_two_characters_and_ends_with_its_word(project):
    project.write_files(FILES | {"copy.md": FILES["b.md"]})
    assert get_list(project, "Try `z") == []
    assert get_list(project, "Try `ze") == ["zephyr"]
    assert get_list(project, "Try `zephyr ") == []


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("Use `sk-live-9fQ2xLm81ZpTr7Vb` here.", "sk-"),
        ("Use `ghp_abcdefghijklmnop` here.", "gh"),
        ("The password is `marmalade`.", "ma"),
        ("Use `correct-horse-battery-staple` here.", "co"),
        ("Use `Tr0ub4dor&3` here.", "Tr"),
        ("Run `mysql -u root -pmarmalade` here.", "mysql -u root -p"),
        ("Open `postgres://app:marmalade@db` here.", "postgres://app:ma"),
        ("```\ncurl -H Authorization: Bearer marmalade\n```", "ma"),
        ("```\nconnect('marmalade')\n```", "ma"),
        ("> They said `marmalade`.", "ma"),
    ],
)
def test_secret_is_not_offered_from_any_file(project, line, typed):
    project.write_files({"a.md": f"Ships leave at dawn.\n\n{line}\n", "b.md": f"{line}\n\nNobody reads old charts.\n"})
    assert get_list(project, f"{line}\n\nNow type `{typed}") == []


def test_private_files_give_no_paths_or_keys(project):
    names = ["public.png", "passwords.md", "private/plan.md", "pruned.png", ".profile", "plans/excluded.md"]
    bibliographies = {"pruned.bib": "@book{ignored2020,\n}", "plans/a.bib": "@book{excluded2020,\n}"}
    project.write_files(dict.fromkeys(names, "") | bibliographies | {".gitignore": "pruned.*\n"})
    project.update_config(exclude=["plans"])
    assert get_list(project, "See [it](▮)") == ["public.png"]
    assert get_list(project, "See [it](private/▮)") == get_list(project, "See \\cite{▮}", "latex") == []


def test_blocked_word_is_not_offered(project):
    project.write_files(FILES).update_config(blocked_words=["bookmark", "halvorsen"])
    assert get_list(project, "Run `orbit bookm") == get_list(project, "See [@hal") == []
    assert project.get_ghost_text("Run `orbit bookm") == ""


def test_server_lists_references_only_on_request_and_omits_forgotten_words(project, wait_until):
    project.write_files(FILES)
    with Session(root=project.directory) as session:
        buffer = session.open_buffer(project.directory / "today.md", "Try `ze")
        wait_until(lambda: buffer.get_labels() == ["zephyr"])
        assert buffer.get_labels(trigger_kind=2) == []
        session.execute_command("forget", "zephyr")
        assert buffer.get_labels() == []
        assert not buffer.get_ghost_text()


def test_changed_files_change_the_references(project):
    project.write_files({"refs.bib": "@book{older2019,\n}", "a.md": "Set `first_name` here."})
    assert get_list(project, "See [@") == ["older2019"]
    project.write_files({"refs.bib": "@book{newest2020,\n}", "a.md": "Set `first_option` here."})
    assert get_list(project, "See [@") == ["newest2020"]
    assert get_list(project, "Set `fi") == ["first_option"]
    (project.directory / "refs.bib").unlink()
    assert get_list(project, "See [@") == []


def test_ghost_text_stays_while_typed_along_and_prose_resumes(shared_predictor):
    draft = MarkedDraft(shared_predictor, "Run `orbit sync --all` daily.\n\nRun `or▮")
    remainder = "bit sync --all`"
    for index, key in enumerate(remainder):
        assert draft.get_ghost_text() == remainder[index:]
        draft.type_keys(key)
    assert draft.type_keys(" and let me know if you have any qu").get_ghost_text().startswith("estions")


def test_accepted_reference_is_not_learned(tmp_path):
    options = {"learn": True, "personal_store": tmp_path / "personal.db"}
    with Predictor(**options) as predictor:
        for index in range(3):
            draft = predictor.open("", "markdown")
            for key in f"Note {index}: the zanthorize step runs `quorblex` and then `quorblex` again.\n":
                draft.edit(draft.end, draft.end, key)
                draft.ghost(draft.end)
            draft.saved(tmp_path / f"{index}.md")
    with Predictor(**options) as predictor:
        assert "zanthorize" in map(str, predictor.suggest("the zanth"))
        assert "quorblex" not in map(str, predictor.suggest("runs quorb"))


@given(st.lists(st.tuples(st.sampled_from("abc"), st.none() | st.sets(st.sampled_from("wxyz")))))
def test_index_matches_its_files_after_any_changes(changes):
    index, files = ReferenceIndex(), {}
    for path, texts in changes:
        files[path] = texts or set()
        if texts is None:
            index.remove_file(path)
        else:
            index.add_file(path, {ReferenceKind.CODE: tuple(texts)})
        table = index.create_snapshot(lambda: None).tables[ReferenceKind.CODE]
        assert table.texts == sorted(set().union(*files.values()))
        assert list(map(set, table.paths)) == [{path for path in files if text in files[path]} for text in table.texts]
