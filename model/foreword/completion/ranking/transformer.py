"""The neural model as a ranker, and as a source of the words that it generates. See docs/neural.md."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np

from foreword.completion.candidate import Candidate
from foreword.completion.components import Component
from foreword.completion.context import Context
from foreword.completion.ranking.gate import GateInputs, GatePosition, apply_gate, build_gate_inputs, load_gate_weights
from foreword.completion.table import Shortlist
from foreword.deadline import Deadline
from foreword.index.lexicon import Lexicon
from foreword.neural.messages import Prompt, VocabularyWord, WordQuery
from foreword.neural.prompt import build_diff_preamble, compress_prompt, get_excerpt_length
from foreword.privacy.content import hide_private_lines
from foreword.text.markup import COMMIT
from foreword.text.tokens import fold_case, is_word, normalize_text

if TYPE_CHECKING:
    from foreword.neural.client import NeuralModel

# Rarer words reach the model as candidates, once a few of their letters are typed.
_VOCABULARY_SIZE = 30_000
# The model can spell something from any letters, so an unknown word needs this share of the prefix's probability.
_MIN_GENERATED_SHARE = 0.1
# A word with a lower capital share is capitalized only because it starts a sentence.
_MIN_NAME_CAPITAL_SHARE = 0.15


class TransformerRanker:
    """The neural model at one position. If it is late, the n-gram ranking stands."""

    def __init__(
        self,
        model: NeuralModel,
        context: Context,
        components: Sequence[Component],
        lexicon: Lexicon,
        has_workspace: bool,
    ) -> None:
        self._model, self._context, self._components = model, context, components
        self._lexicon, self._has_workspace = lexicon, has_workspace
        excerpt = context.before[-get_excerpt_length(context.offset) :]
        self._prompt = Prompt(compress_prompt(excerpt), _build_preamble(context))

    def mix_candidates(
        self, ranked: list[Candidate], shortlist: Shortlist, deadline: Deadline | None
    ) -> tuple[Shortlist, list[Candidate]]:
        """Return `ranked`, which holds the words of `shortlist`, mixed with the model's probabilities."""
        if not (comparison := self.compare_candidates(ranked, shortlist, deadline)):
            return shortlist, ranked
        candidates, inputs = comparison
        contributions = apply_gate(inputs, load_gate_weights()).tolist()
        # The side that gives a word more probability chooses its case.
        return shortlist._replace(neural_prefix_probability=float(inputs.probabilities[:, 0].sum())), [
            Candidate(word, model + ngram, capital_probability, cased_text if model > ngram else "")
            for (word, _, capital_probability, cased_text), (model, ngram) in zip(
                candidates, contributions, strict=True
            )
        ]

    def compare_candidates(
        self, ranked: list[Candidate], shortlist: Shortlist, deadline: Deadline | None
    ) -> tuple[list[Candidate], GateInputs] | None:
        """Return the words of both sides, with the model's case, and the gate's inputs. None if the model is late."""
        context, typed = self._context, normalize_text(shortlist.prefix.typed)
        query = WordQuery(self._prompt, typed, tuple(self._describe_words(shortlist)), context.expects_capital)
        if not (prediction := self._model.predict_word(query, deadline)):
            return None
        spellings = prediction.known | {
            text: probability
            for text, probability in prediction.generated.items()
            if probability >= _MIN_GENERATED_SHARE * prediction.total
        }
        if not typed and not context.starts_sentence and context.before.endswith(". "):
            # The model takes an abbreviation's period for the end of a sentence.
            spellings = {text: share for text, share in spellings.items() if not self._is_sentence_opener(text)}
        candidates, from_model = {each.text: each for each in ranked}, defaultdict[str, float](float)
        for text, probability in sorted(spellings.items(), key=itemgetter(1)):
            word = fold_case(text)
            from_model[word] += probability
            candidates[word] = candidates.get(word, Candidate(word, 0, 0))._replace(cased_text=text)
        rows = [
            (from_model[word], each.probability * shortlist.prefix_probability) for word, each in candidates.items()
        ]
        return list(candidates.values()), build_gate_inputs(
            np.array(rows).reshape(-1, 2),
            (prediction.total, shortlist.prefix_probability),
            np.array([word not in self._lexicon for word in candidates], bool),
            GatePosition(len(self._prompt.text), bool(typed), self._has_workspace),
        )

    def predict_separators(self, deadline: Deadline | None) -> Mapping[str, float] | None:
        """Return the probability of each separator after the previous word, or None if the model is late."""
        return self._model.predict_separators(self._prompt._replace(text=self._prompt.text.rstrip(" ")), deadline)

    def _describe_words(self, shortlist: Shortlist) -> Iterator[VocabularyWord]:
        columns = shortlist.words, shortlist.probabilities.tolist(), shortlist.capital_probabilities
        for word, probability, capital_probability in zip(*columns, strict=True):
            forms = [
                self._context.document.get_capitalized_form(word),
                *(component.get_form(word) for component in self._components),
                self._lexicon.forms.get(word),
            ]
            mixed_case_form = next((form for form in forms if form and form[1:] != word[1:]), "")
            yield VocabularyWord(word, probability, capital_probability, mixed_case_form)

    def _is_sentence_opener(self, text: str) -> bool:
        word, lexicon = fold_case(text), self._lexicon
        return not text.islower() and word in lexicon and lexicon.get_capital_share(word) < _MIN_NAME_CAPITAL_SHARE


def iterate_vocabulary(lexicon: Lexicon) -> Iterator[VocabularyWord]:
    """Yield the most frequent words, among which the model divides a token that is not a whole word."""
    for word_id in (-lexicon.frequencies[:-1]).argsort()[:_VOCABULARY_SIZE]:
        if is_word(word := lexicon.words[word_id]):
            frequency, capital_share = lexicon.frequencies.item(word_id), lexicon.capital_shares.item(word_id)
            yield VocabularyWord(word, frequency, capital_share, lexicon.forms.get(word, ""))


def _build_preamble(context: Context) -> str:
    """Return the subject of the text: the diff under a commit message, or else the file's name."""
    if diff := COMMIT.get_described_code(context.after):
        return build_diff_preamble(hide_private_lines(diff))
    return context.path.name if context.path else ""
