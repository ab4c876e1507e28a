"""Fits the ghost text trigger by policy iteration, to save a touch typist the most keys for each wasted ghost text."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch

from foreword.completion.rendering.trigger import ExtensionFeatures, ShowFeatures, Trigger
from foreword.text.markup import MARKDOWN
from recipes.corpora import read_held_out_projects
from recipes.optimization import minimize_loss
from recipes.ranking import read_writers_by_length
from recipes.replay import Writer
from recipes.trigger_traces import Option, Step

# A wasted ghost text costs as much as this many keys.
_WASTE_COST = 1.6
_ITERATION_COUNT, _WEIGHT_DECAY = 3, 0.03
_WRITER_COUNT, _WORDS_PER_WRITER, _WORDS_PER_PROJECT = 12, 450, 1400
# The fit starts from these weights and is regularized towards them. A weaker prior saves no more keys on other text.
_INITIAL_SHOW_WEIGHTS = {
    "bias": 0.28,
    "log_odds": 1,
    "is_last_chance": 0.12,
    "is_short": -0.1,
    "next_letter_information": -0.48,
    "competitor_probability": 1,
}
_INITIAL_TRIGGER = Trigger(
    [_INITIAL_SHOW_WEIGHTS.get(name, 0) for name in ShowFeatures._fields],
    [name == "log_odds" for name in ExtensionFeatures._fields],
)


class _Decision(NamedTuple):
    is_extension: bool
    features: Sequence[float]
    advantage: float  # in keys, of showing the phrase


def create_writers(sources: Path) -> Iterator[Writer]:
    for documents in read_writers_by_length(sources)[:_WRITER_COUNT]:
        yield Writer(documents, _WORDS_PER_WRITER)
    for files in read_held_out_projects(sources):
        yield Writer(files[len(files) // 2 :], _WORDS_PER_PROJECT, files[: len(files) // 2], MARKDOWN)


def fit_traces(traces: Sequence[list[Step]]) -> Trigger:
    trigger, decisions = _INITIAL_TRIGGER, list[_Decision]()
    for _ in range(_ITERATION_COUNT):
        # The last policy's decisions are kept, which damps oscillation.
        latest = [decision for steps in traces for decision in _Simulation(steps, trigger).iterate_decisions()]
        shown, extended = ([each for each in decisions + latest if each.is_extension == kind] for kind in (False, True))
        trigger = Trigger(
            _fit_weights(shown, _INITIAL_TRIGGER.show_weights),
            _fit_weights(extended, _INITIAL_TRIGGER.extension_weights),
        )
        decisions = latest
    return trigger


class _Simulation:
    """A state is an offset, and whether an accept ends there. Its value is keys saved minus the cost of waste."""

    def __init__(self, steps: list[Step], trigger: Trigger) -> None:
        self._steps, self._trigger = steps, trigger
        self._values: dict[tuple[int, bool], float] = {}
        for offset in reversed(range(len(steps))):
            for is_after_accept in (False, True):
                options = steps[offset].options[is_after_accept]
                shown = self._select_option(options)
                self._values[offset, is_after_accept] = self._compute_value(offset, is_after_accept, shown)

    def iterate_decisions(self) -> Iterator[_Decision]:
        """Yield the decisions in the states that the trigger leads to."""
        state = 0, False
        while state[0] < len(self._steps):
            options, shown = self._steps[state[0]].options[state[1]], None
            for index, previous, features, is_chosen in self._iterate_choices(options):
                alternative = None if previous is None else options[previous]
                advantage = self._compute_value(*state, options[index]) - self._compute_value(*state, alternative)
                yield _Decision(previous is not None, features, advantage)
                shown = options[index] if is_chosen else shown
            _, state = self._apply_option(*state, shown)

    def _select_option(self, options: list[Option]) -> Option | None:
        chosen = [options[index] for index, _, _, is_chosen in self._iterate_choices(options) if is_chosen]
        return chosen[-1] if chosen else None

    def _iterate_choices(self, options: list[Option]) -> Iterator[tuple[int, int | None, Sequence[float], bool]]:
        """Yield each option's index, that of the option shown so far, the trigger's inputs, and its decision."""
        shown: int | None = None
        for index, option in enumerate(options):
            if shown is not None:
                is_chosen = self._trigger.score_extension(option.extension_features[shown]) > 0
                yield index, shown, option.extension_features[shown], is_chosen
                if not (is_chosen or option.has_longer_parts):
                    return
            elif is_chosen := option.features is not None:
                is_chosen = self._trigger.score_phrase(option.features) > 0
                yield index, None, option.features, is_chosen
            shown = index if is_chosen else shown

    def _compute_value(self, offset: int, is_after_accept: bool, option: Option | None) -> float:
        reward, state = self._apply_option(offset, is_after_accept, option)
        return reward + self._values.get(state, 0)

    def _apply_option(
        self, offset: int, is_after_accept: bool, option: Option | None
    ) -> tuple[float, tuple[int, bool]]:
        """Return the reward and the next state."""
        cost = _WASTE_COST if option and not option.is_taken else 0
        if option and option.accept_length:
            return option.accept_length - 1 - cost, (offset + option.accept_length, option.is_taken)
        free_length = is_after_accept and self._steps[offset].has_deferred_space
        # Wrong ghost text stays until a key differs from it.
        return free_length - cost, (offset + 1 + max(option.typed_along_length if option else 0, free_length), False)


def _fit_weights(decisions: Sequence[_Decision], prior: Sequence[float]) -> list[float]:
    """Fit a logistic regression on the sign of the advantage, weighted by its size."""
    features = torch.tensor([list(map(float, each.features)) for each in decisions])
    advantages, prior_weights = torch.tensor([each.advantage for each in decisions]), torch.tensor(prior).float()

    def compute_loss(weights: Any) -> Any:
        losses = advantages.abs() * torch.nn.functional.softplus(-advantages.sign() * (features @ weights))
        return losses.sum() / advantages.abs().sum() + _WEIGHT_DECAY * (weights - prior_weights)[1:].square().sum()

    return [round(weight, 3) for weight in minimize_loss(compute_loss, prior_weights.clone())[0].tolist()]
