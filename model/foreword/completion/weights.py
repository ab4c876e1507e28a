"""The weights that the recipe fits on held-out text: the mixture's gates, and the reranker."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from foreword.index.array_types import Floats
from foreword.languages.bundle import DATA_DIRECTORY

RANKING_PATH = DATA_DIRECTORY / "ranking.npz"


@dataclass(frozen=True)
class RankingWeights:
    """A component that is not in `names` gets a small fixed share of the mixture, and the reranker does not see it."""

    names: list[str]  # of the candidate table's rows, in the order of the reranker's inputs
    gates: Floats  # a row for each name
    store_gate: Floats
    reranker: dict[str, Floats]  # empty if there is no reranker

    @cached_property
    def row_by_name(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def save_arrays(self, path: Path) -> None:
        arrays = {"names": np.array(self.names), "gates": self.gates, "store_gate": self.store_gate}
        np.savez(path, allow_pickle=False, **arrays, **self.reranker)


@cache
def load_bundled_weights() -> RankingWeights:
    with np.load(RANKING_PATH) as file:
        arrays = dict(file)
    return RankingWeights(arrays.pop("names").tolist(), arrays.pop("gates"), arrays.pop("store_gate"), arrays)
