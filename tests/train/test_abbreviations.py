from foreword import Predictor
from foreword.store.format import ABBREVIATIONS_TABLE
from foreword.store.reader import Store
from trained_models import SMALL_LIMITS, train_exact_model, train_model

PLAIN_TEXT = "We ran it. Then we ran again. It held.\n" * 40
CITATIONS = "Lee et al. showed that. Kim et al., too, said so. See Roy et al.\n" * 6


def learn_abbreviations(directory, text):
    train_model(directory, text)
    with Store(directory / "model.db") as store:
        return set(store.read_side_entries(ABBREVIATIONS_TABLE))


def test_period_inside_sentence_marks_abbreviation(tmp_path):
    assert learn_abbreviations(tmp_path, PLAIN_TEXT + CITATIONS) == {"al"}


def test_no_abbreviation_is_learned_from_lowercase_corpus(tmp_path):
    assert learn_abbreviations(tmp_path, (PLAIN_TEXT + CITATIONS).lower()) == set()


def test_abbreviation_periods_do_not_affect_model_across_shards():
    with_periods = train_exact_model(CITATIONS + PLAIN_TEXT + CITATIONS, SMALL_LIMITS, tokenized=False)
    without_periods = train_exact_model((CITATIONS + PLAIN_TEXT + CITATIONS).replace("al.", "al"), tokenized=False)
    assert with_periods == without_periods


def test_suggestion_is_lowercase_after_learned_abbreviation(tmp_path):
    train_model(tmp_path, PLAIN_TEXT + CITATIONS)
    with Predictor([tmp_path / "model.db"], learn=False) as predictor:
        assert predictor.suggest("So Wu et al. ")[0].text == "showed"
