import json
import shlex

import numpy as np
import pytest

from foreword import Predictor
from foreword.analysis.evaluation import Measurement, Metrics
from foreword.analysis.margins import compute_margin_of_error
from foreword.analysis.sweep import CorpusSplitter, Trial, compare_trials, select_recommended_row
from foreword.train.options import ModelOptions
from trained_models import generate_text, run_cli_error, run_cli_ok, train_model

CORPUS = "Green apples taste sour\n" * 50 + "Ripe pears smell sweet and look very nice too\n" * 10


def run_eval(directory, text, *options, name="text.txt"):
    (directory / name).write_text(text, encoding="utf-8")
    output = run_cli_ok("eval", directory / name, "--model", directory / "model.db", "--json", *options)
    return json.loads(output)[str(directory / name)]


def compute_first_word_probability(predictor, folded_word):
    """Return the mixture's probability of `folded_word` in an empty draft, from the completion core's internals."""
    draft = predictor.open()
    probabilities = draft.prepare_scorer(draft.end).table.compute_probabilities([folded_word])
    return probabilities.item()


def test_list_metrics_match_expected_values(tmp_path):
    train_model(tmp_path, CORPUS)
    metrics = run_eval(tmp_path, "Green apples taste bitter\n")
    assert (metrics["words"], metrics["top1"], metrics["top3"], metrics["unknown"]) == (4, 75, 75, 25)
    assert metrics["keys_saved"] == pytest.approx(100 * (4 + 5 + 4) / (5 + 6 + 5 + 6))
    assert 0 < metrics["p50_ms"] <= metrics["p99_ms"]


def test_ghost_metrics_match_expected_values(tmp_path):
    train_model(tmp_path, CORPUS)
    # Line 1: "G", then Tab accepts the rest. Line 2: "R", then a wrong ghost text whose first word is not accepted.
    ghost = run_eval(tmp_path, "Green apples taste sour\nRiper\n")["ghost"]
    assert ghost == pytest.approx({"keys_saved": 100 * 21 / 28, "taken": 100 / 5, "wasted": 100 / 5})


def test_perplexity_uses_predictor_probabilities_of_known_words(tmp_path):
    train_model(tmp_path, CORPUS)
    with Predictor([tmp_path / "model.db"], learn=False) as predictor:
        probability = compute_first_word_probability(predictor, "ripe")
    assert run_eval(tmp_path, "Ripe mangoes\n")["perplexity"] == pytest.approx(1 / probability)


def test_perplexity_is_null_for_unnormalized_scores(tmp_path):
    train_model(tmp_path, CORPUS, "--smoothing", "stupid-backoff")
    assert run_eval(tmp_path, "Green apples\n")["perplexity"] is None


def test_only_prose_is_scored(tmp_path):
    train_model(tmp_path, CORPUS)
    text = "---\ntitle: no\n---\nGreen `not this` [apples](nor/this) https://example.com\n\n```\nnor this\n```\n"
    assert run_eval(tmp_path, text, name="text.md")["words"] == 2


def test_eval_prints_one_row_per_input_and_does_not_write_personal_store(tmp_path, data_home):
    train_model(tmp_path, CORPUS)
    lines = run_cli_ok(
        "eval", tmp_path / "corpus.txt", "-", "-m", tmp_path / "model.db", "--words", 7, "--no-ghost", stdin="Green"
    )
    assert [line.split()[-8] for line in lines.splitlines()[1:]] == ["7", "1"]
    assert not list(data_home.iterdir())


def test_learned_and_workspace_options_increase_keys_saved(tmp_path):
    def measure_keys_saved(*options):
        return run_eval(tmp_path, "We met Brackenridge\n", *options, name="notes/new.md")["keys_saved"]

    train_model(tmp_path, CORPUS)
    (notes := tmp_path / "notes").mkdir()
    baseline = measure_keys_saved()
    assert measure_keys_saved("--workspace", notes) == baseline
    for name, text in {
        "one.md": "Ask Brackenridge about it today.",
        "two.md": "The plan of Brackenridge is fine.",
    }.items():
        (notes / name).write_text(text, "utf-8")
    run_cli_ok("learn", notes / "one.md", notes / "two.md")
    assert (
        measure_keys_saved()
        == baseline
        < min(measure_keys_saved("--workspace", notes), measure_keys_saved("--learned"))
    )


def test_eval_rejects_text_without_words(tmp_path):
    train_model(tmp_path, CORPUS)
    assert "no words to type" in run_cli_error("eval", "-", "--model", tmp_path / "model.db", stdin="1 2 3")


def test_corpus_split_is_deterministic_and_disjoint():
    def split_posts(seed):
        splitter = CorpusSplitter(seed, max_post_count=1000)
        training = "".join(splitter.iter_training_posts(f"post {number}\n" for number in range(1000))).splitlines()
        return [training, *([document.text for document in part] for part in splitter.get_held_out_documents())]

    training, validation, test = split_posts(1)
    assert split_posts(1) == [training, validation, test] != split_posts(2)
    assert len({*training, *validation, *test}) == len(training) + len(validation) + len(test) == 1000
    assert all(70 < len(part) < 130 for part in (validation, test))


def test_sweep_has_one_row_per_distinct_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ["--order", 3, "--order", 1, "--smoothing", "kneser-ney", "--words", 200]
    rows = json.loads(run_cli_ok("sweep", "-", *options, "--json", stdin=generate_text(600)))
    assert [row["prune"] for row in rows] == [[0], [0, 0, 0], [0, 0, 1]]
    unigrams, unpruned, pruned = rows
    assert unigrams["ngrams"] < pruned["ngrams"] < unpruned["ngrams"]
    assert unpruned["validation"]["perplexity"] < unigrams["validation"]["perplexity"]
    (recommended_row,) = (row for row in rows if row["test"])
    assert recommended_row["bytes"] == min(row["bytes"] for row in rows if row["behind_best"] <= row["margin"])
    assert not list(tmp_path.iterdir())


def test_printed_command_trains_recommended_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my posts.txt").write_text(generate_text(300))
    (tmp_path / "blocked").write_text("bal\n")
    grid = ["--order", 2, "--smoothing", "laplace", "--prune", "0,1", "--words", 40]
    command_line = run_cli_ok("sweep", "my posts.txt", *grid, "--block-list", "blocked").splitlines()[-1]
    run_cli_ok(*shlex.split(command_line)[1:])
    (info,) = json.loads(run_cli_ok("info", "model.db", "--json"))
    assert (info["order"], info["smoothing"], info["details"]["prune"]) == (2, "laplace", [0, 1])
    assert info["details"]["removed"]["blocked"]


def test_larger_model_is_recommended_only_for_significant_gain():
    rng = np.random.default_rng(0)
    word_lengths, keys = np.full(3000, 5), rng.integers(1, 4, 3000)

    def build_trial(size, keys_saved):
        metrics = Metrics(3000, 0, 0, 100 * keys_saved.sum() / word_lengths.sum(), None, 0, None, 0, 0)
        return Trial(ModelOptions(), 0, size, Measurement(metrics, keys_saved.tolist(), word_lengths.tolist(), []))

    worse, large = keys - (rng.random(3000) < 0.05), keys + rng.choice([-1, 0, 1], 3000, p=[0.045, 0.9, 0.055])
    rows = compare_trials([build_trial(1, worse), build_trial(10, keys), build_trial(60, large)])
    assert rows[1].behind_best > 0
    assert select_recommended_row(rows).bytes == 10


def test_margin_of_error_has_95_percent_coverage():
    rng = np.random.default_rng(0)
    samples = (rng.binomial(5, rng.uniform(0.2, 0.6, 200).repeat(10)) for _ in range(400))
    covered = [abs(20 * keys.mean() - 40) <= compute_margin_of_error(keys, np.full(2000, 5)) for keys in samples]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


def test_sweep_rejects_corpus_too_small_to_split(tmp_path):
    assert "too few posts" in run_cli_error("sweep", "-", "--work-folder", tmp_path, stdin="one post\n")
