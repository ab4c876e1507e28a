"""What each part of the ranking gives: next-word accuracy with one part changed at a time. See docs/ranking.md."""

import argparse
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from foreword.analysis.evaluation import evaluate_paths
from foreword.completion.weights import RankingWeights, load_bundled_weights
from foreword.config import Config
from foreword.train.options import CorpusOptions

_CLOSED_GATE_BIAS = -50.0


def close_gates(weights: RankingWeights, *names: str) -> RankingWeights:
    gates = weights.gates.copy()
    gates[[weights.row_by_name[name] for name in names], 0] = _CLOSED_GATE_BIAS
    return replace(weights, gates=gates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="held-out text, as `foreword eval` takes it")
    parser.add_argument("--words", type=int, default=6000, help="of each set")
    options = parser.parse_args()

    bundled = load_bundled_weights()
    mixture = replace(bundled, reranker={})
    offline = replace(bundled, reranker=bundled.reranker | {"rates": 0 * bundled.reranker["rates"]})
    no_substitutes = patch("foreword.store.side_tables.SideTables._find_substitutes", lambda *_: [])
    no_vectors = patch("foreword.completion.models.FeedForwardModel", lambda *_: None)
    variants: dict[str, tuple[RankingWeights, AbstractContextManager[object]]] = {
        "The mixture": (mixture, nullcontext()),
        "  without skip-grams": (close_gates(mixture, "skip_grams"), nullcontext()),
        "  without WordNet's substitutes": (mixture, no_substitutes),
        "  without recent words": (close_gates(mixture, "recent", "latest"), nullcontext()),
        "Reranked": (bundled, nullcontext()),
        "  without the feed-forward model": (bundled, no_vectors),
        "  without the online weights": (offline, nullcontext()),
    }
    for name, (weights, change) in variants.items():
        with change, patch("foreword.session.predictor.load_bundled_weights", return_value=weights):
            figures = evaluate_paths(
                options.sets, Config("en", learn=False), options.words, CorpusOptions(), ghost=False
            )
        top1, top3, saved = (
            mean(vars(each)[key] for each in figures.values()) for key in ("top1", "top3", "keys_saved")
        )
        print(f"{name:34} top-1 {top1:.2f}  top-3 {top3:.2f}  saved {saved:.2f}", flush=True)


if __name__ == "__main__":
    main()
