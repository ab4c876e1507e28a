"""User-supplied words: from settings, from word list files, and from a small store."""

import pytest

from foreword import Predictor
from foreword.train.importing import import_arpa
from marked_text import MarkedDraft

WORDS = ["zygomaticomaxillary", "Contoso", "Harbour Safety Review Board", "k8s-east", "café crème"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The zyg", "zygomaticomaxillary"),
        ("Zyg", "Zygomaticomaxillary"),
        ("We met conto", "Contoso"),
        ("Ask the Harbo", "Harbour Safety Review Board"),
        ("Ask the Harbour Safety R", "Review Board"),
        ("It runs on k8", "k8s-east"),
        ("One café cr", "crème"),
    ],
)
def test_entry_is_ranked_first_for_its_prefix(project, text, expected):
    assert project.update_config(words=WORDS).get_completions(text)[0] == expected


@pytest.mark.parametrize("text", ["I look forward ", "We met c", "I look forw"])
def test_entries_do_not_change_other_suggestions(project, text):
    assert project.get_completions(text) == project.update_config(words=WORDS).get_completions(text)


def test_word_list_is_parsed_and_reloaded_on_change(project):
    project.write_files({"list": "\ufeffzygomaticomaxillary \r\n\r\n# zygoish\r\n"})
    project.update_config(word_lists=[project.directory / "list"])
    assert project.get_completions("The zygo")[0] == "zygomaticomaxillary"
    assert project.write_files({"list": "zygomorphic-ish\n"}).get_completions("The zygo")[0] == "zygomorphic-ish"


@pytest.mark.parametrize(("content", "reason"), [(None, "cannot be read"), (bytes(range(256)), "not text")])
def test_invalid_word_list_is_reported_once_and_other_words_are_offered(tmp_path, content, reason):
    problems, path = [], tmp_path / "list.txt"
    if content:
        path.write_bytes(content)
    with Predictor(learn=False, words=WORDS, word_lists=[path], on_problem=problems.append) as predictor:
        assert [predictor.suggest("The zyg")[0].text for _ in range(2)] == ["zygomaticomaxillary"] * 2
    (problem,) = problems
    assert reason in problem
    assert str(path) in problem


def get_suggestions(text, **options):
    with Predictor(learn=False, **options) as predictor:
        return [suggestion.text for suggestion in predictor.suggest(text)]


def test_hunspell_dictionary_is_reloaded_when_its_affix_file_changes(project):
    project.write_files({"a.dic": "2\nquorblex/M\nquorbling/X\n"})
    project.update_config(word_lists=[project.directory / "a.dic"])
    assert project.get_completions("The quorb")[:2] == ["quorblex", "quorbling"]
    assert "quorbling" not in project.write_files({"a.aff": "NOSUGGEST X\n"}).get_completions("The quorb")


@pytest.mark.parametrize(("text", "expected"), [("I read Mob", "Moby Dick"), ("I read Moby D", "Dick")])
def test_entry_overrides_the_built_in_block_list_but_not_blocked_words(text, expected):
    assert expected in get_suggestions(text, words=["Moby Dick"])
    for blocked_word in ("dick", "Moby Dick"):
        assert expected not in get_suggestions(text, words=["Moby Dick"], blocked_words=[blocked_word])


def test_built_in_block_list_applies_outside_the_entry_and_to_files(tmp_path):
    (path := tmp_path / "list.txt").write_text("dickhead\n")
    suggestions = get_suggestions("He is a dic", words=["Moby Dick"], word_lists=[path])
    assert {"dick", "dickhead"}.isdisjoint(map(str.lower, suggestions))


def test_large_file_does_not_displace_an_entry(tmp_path):
    (path := tmp_path / "list.txt").write_text("\n".join(f"quorba{letter}" for letter in "abcdefgh"))
    assert get_suggestions("The quorb", words=["quorbz"], word_lists=[path])[0] == "quorbz"


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        ("Okonkwo-Szabo", "Ask Oko", "Okonkwo-Szabo"),
        ("Okonkwo-Szabo", "Ask Okonkwo-", "Szabo"),
        ("e-mail", "An e-m", "mail"),
    ],
)
def test_joined_word_is_added_and_blocked_whole(word, text, expected):
    assert get_suggestions(text, words=[word])[0] == expected
    assert expected not in get_suggestions(text, words=[word], blocked_words=[word])


def test_blocked_joined_word_leaves_its_parts_and_a_full_list():
    assert "mail" in get_suggestions("It came in the mai", blocked_words=["e-mail"])
    assert len(get_suggestions("Send an e-m", blocked_words=["e-mail"])) == 5


@pytest.mark.parametrize(("blocked_words", "expected"), [([], "ately"), (["very-approximately"], "")])
def test_ghost_text_does_not_complete_a_blocked_joined_word(blocked_words, expected):
    with Predictor(learn=False, blocked_words=blocked_words) as predictor:
        assert MarkedDraft(predictor, "It took very-approxim▮").get_ghost_text() == expected


def create_predictor_with_store(words, directory):
    rows = "".join(f"-0.5\t{word}\n" for word in words)
    (directory / "m.arpa").write_text(f"\\data\\\nngram 1={len(words)}\n\n\\1-grams:\n{rows}\n\\end\\\n")
    import_arpa(directory / "m.arpa", directory / "m.db")
    return Predictor(["en", directory / "m.db"], learn=False)


@pytest.mark.parametrize("before", ["", "We use zanthorize and quorblex. "])
def test_words_of_a_small_store_need_a_prefix(tmp_path, before):
    terms = ["quorblex", "vrundel", "zanthorize"]
    with create_predictor_with_store(terms, tmp_path) as predictor:
        assert "vrundel" not in map(str, predictor.suggest(f"{before}I look forward "))
        assert predictor.suggest(f"{before}I look forward to vr")[0].text == "vrundel"


def test_words_of_an_uppercase_store_are_offered_in_lowercase(tmp_path):
    with create_predictor_with_store(["<s>", "</s>", "FORWARD", "LOOK", "QUORBLEX"], tmp_path) as predictor:
        assert [predictor.suggest(text)[0].text for text in ("I look forw", "a quorb")] == ["forward", "quorblex"]
