"""What a writer sees at the cursor, which is marked ▮, with the bundled model."""

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from foreword import Position, Predictor, Syntax
from foreword.completion.ranking.reranker import Reranker


def open_marked_text(predictor, text):
    before, after = text.split("▮")
    draft = predictor.open(before + after, Syntax.MARKDOWN)
    return draft, Position(before.count("\n"), len(before.rpartition("\n")[2]))


def get_suggestions(predictor, text, count=5):
    draft, cursor = open_marked_text(predictor, text)
    return [suggestion.text for suggestion in draft.suggest(cursor, count)]


def get_ghost_text(predictor, text):
    draft, cursor = open_marked_text(predictor, text)
    return (suggestion := draft.ghost(cursor)) and suggestion.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thank you very ▮", "much"),
        ("Thank you *very* ▮", "much"),
        ("> Thank you\n> very ▮", "much"),
        ("Thank you very m▮ indeed.", "much"),
        ("They moved to Los ▮", "Angeles"),
        ("They moved to lond▮", "London"),
        ("It is hosted on Gith▮", "GitHub"),
        ("Nevertheless it rained. It was neverth▮", "nevertheless"),
        ("Neverth▮", "Nevertheless"),
        ("PLEASE READ CAREFU▮", "CAREFULLY"),
        ("THANK YOU VERY ▮", "MUCH"),
        ("THANK YO▮", "YOU"),
        ("We joined the UNES▮", "UNESCO"),
        ("# Remote Work Policy\n\nWe have a new remote work pol▮", "policy"),
        ("We read Hacker News on a slow news day, for the news. It was on Hacker ▮", "News"),
        ("Pick it in the dropd▮", "dropdown"),
        ("As in the paper by the authors et al. an▮", "and"),
        ("They wont▮", "won't"),
        ("I think ive▮", "I've"),
        ("It’s so. They didnt▮", "didn’t"),
        ("It’s fine and I couldn▮", "couldn’t"),
        ("It's fine and I couldn▮", "couldn't"),
        ("a last-min▮", "minute"),
        ("We use QuorbleDB here. Stop Quor▮", "QuorbleDB"),
        ("Ask Mirabe▮\n\nWe saw Mirabellow today.", "Mirabellow"),
        ("We went to Zürichsee, then Zu\u0308ri▮", "Zu\u0308richsee"),
        ("Its flavour and odour vary. What a lovely colo▮", "colour"),
        ("Its flavor and odor vary. What a lovely colo▮", "color"),
        ("It was neccessary then.\nIt was nec▮", "necessary"),
        ("I want tomorow off.\nI want tomo▮", "tomorrow"),
    ],
)
def test_first_suggestion_is_the_expected_word(predictor, text, expected):
    assert get_suggestions(predictor, text)[0] == expected


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Than▮", "Thank"),
        ("I beleiv▮", "believe"),
        ("the envirom▮", "environment"),
        ("It is imporrt▮", "important"),
        ("at the resteur▮", "restaurant"),
        ("We saw Þórsmörk and Håkonsvern.\nAt Hako▮", "Håkonsvern"),
        ("an obstreper▮", "obstreperous"),
        ("Hello,▮", " there"),
    ],
)
def test_word_is_in_the_list(predictor, text, word):
    assert word in get_suggestions(predictor, text, 10)


def test_complete_word_gets_corrections_below_its_probable_extensions(predictor):
    words = get_suggestions(predictor, "the quiet▮", 20)
    assert words.index("quietly") < words.index("quite") < words.index("quietude")


@pytest.mark.parametrize(
    "text",
    ["```\nthe inform▮", "`the inform▮`", "$x = inform▮$", "<a href=inform▮", "[a](inform▮)", "www.inform▮", "漢字▮"],
)
def test_nothing_is_offered_outside_prose(predictor, text):
    assert get_suggestions(predictor, text) == []
    assert get_ghost_text(predictor, text) is None


@pytest.mark.parametrize(("text", "unexpected"), [("Please review my PR▮", "PROBLEM"), ("Change the IP▮", "IPHONE")])
def test_two_capitals_are_an_acronym(predictor, text, unexpected):
    assert unexpected not in get_suggestions(predictor, text, 20)


def test_list_has_the_requested_length_and_no_duplicates(predictor):
    for text in ("I think ▮", "a s▮", "the sta▮"):
        assert len(set(get_suggestions(predictor, text, 50))) == 50


def test_earlier_suggestion_is_offered_again(predictor):
    draft = predictor.open("Thank you very ")
    for letter in "mu":
        assert draft.suggest(draft.end)[0].text == "much"
        draft.edit(draft.end, draft.end, letter)


def test_blocked_and_offensive_words_are_filtered():
    def suggest_with_options(text, **options):
        with Predictor(learn=False, **options) as predictor:
            return [suggestion.text for suggestion in predictor.suggest(text)]

    assert "bullshit" not in suggest_with_options("Such bullshit. That is bullsh")
    assert "bullshit" in suggest_with_options("That is bullsh", allow_offensive=True)
    assert "London" not in suggest_with_options("in Lond", blocked_words=["LONDON"])
    assert len(suggest_with_options("of ", blocked_words=suggest_with_options("of "))) == 5


def test_the_bundled_vocabulary_has_no_fillers_or_common_misspellings(predictor):
    excluded_words = "uh um yeah dont im recieve goverment definately seperate alot thier untill occured".split()
    assert [word for word in excluded_words if word in predictor.primary_models.lexicon] == []


def test_distant_word_of_a_large_document_is_offered_after_indexing(predictor):
    draft = predictor.open("We met Mirabellow.\n\n" + "Some other words here.\n\n" * 20_000 + "Ask Mirabe")
    assert "Mirabellow" not in [suggestion.text for suggestion in draft.suggest(draft.end)]
    while draft.read_on(100):
        pass
    assert draft.suggest(draft.end)[0].text == "Mirabellow"


def test_the_ranking_adapts_to_the_writer_across_documents():
    def get_probability_of_so(predictor):
        return next(each.probability for each in predictor.suggest("Thank you ", 20) if each.text == "so")

    with Predictor(learn=False) as predictor:
        before = get_probability_of_so(predictor)
        for _ in range(20):
            draft = predictor.open("Thank you ")
            draft.suggest(draft.end)
            draft.edit(draft.end, draft.end, "so ")
            draft.suggest(draft.end)
        assert get_probability_of_so(predictor) > 1.2 * before


def test_requests_do_not_change_the_ranking():
    def get_probabilities(predictor):
        return [(each.text, each.probability) for each in predictor.suggest("Thank you ")]

    with Predictor(learn=False) as predictor:
        before = get_probabilities(predictor)
        draft = predictor.open("Thank you so much for the kernel patch. " * 5)
        for column in range(len(draft.text)):
            draft.suggest(Position(0, column))
        assert get_probabilities(predictor) == before


def test_a_lone_string_is_one_item_of_a_list_option():
    with Predictor("en", learn=False, blocked_words="much") as predictor:
        assert "much" not in get_suggestions(predictor, "Thank you very ▮")


def test_blas_has_one_thread_only_during_a_request(predictor, monkeypatch):
    def get_thread_counts():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    during, score = [], Reranker.score_shortlist
    monkeypatch.setattr(Reranker, "score_shortlist", lambda *args: during.append(get_thread_counts()) or score(*args))
    with threadpool_limits(2):
        predictor.suggest("I look forward ")
        assert (1 in during[0], get_thread_counts()) == (True, {2})
