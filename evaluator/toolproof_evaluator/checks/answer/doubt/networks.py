"""The networks that weigh a reply's words, and their fitted weights."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from toolproof_evaluator.checks.answer.doubt.features import Described
from toolproof_evaluator.checks.answer.doubt.word_vectors import Floats, vectors_of

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
REACHES = (1, 2, 1, 4)  # How far to either side each layer looks.


def word_doubts(xp: ModuleType, weights: Mapping[str, Any], inputs: Any, ids: Any, keep: Any) -> Any:
    """Each word's log-odds that it makes the reply wrong. `xp` is NumPy, or JAX while the weights are fitted.

    `inputs` are by reply, word and feature. `keep` is by layer too, and is zero for padding and for dropped units.
    """

    def scaled(state: Any) -> Any:
        return state / xp.sqrt((state * state).mean(-1, keepdims=True) + 1e-3)

    state = inputs @ weights["input"] + weights["words"][ids[..., :2]].sum(-2)
    parts = inputs[..., :1], inputs[..., 1:2], 1 - inputs[..., :1]
    for layer, reach in enumerate(REACHES):
        own = scaled(state) * keep[layer]
        wide = xp.pad(own, ((0, 0), (reach, reach), (0, 0)))
        partner = xp.take_along_axis(own, ids[..., 2:], 1) * inputs[..., 2:3]
        near = xp.concatenate([wide[:, : -2 * reach], own, wide[:, 2 * reach :], partner, own * partner / 2], -1)
        mixed = near @ weights["near"][layer] + weights["bias"][layer]
        if layer % 2:  # Every word also sees the whole of the question, of gold and of the reply.
            wholes = [(xp.maximum(own, 0) * part).max(1, keepdims=True) for part in parts]
            mixed += xp.concatenate(wholes, -1) @ weights["whole"][layer // 2]
        state += xp.maximum(mixed, 0) @ weights["back"][layer]
    return 3 * scaled(state) @ weights["output"] - 4


def inputs_of(described: Described, vocabulary: Mapping[str, int]) -> tuple[Floats, Any]:
    """A reply as the networks take it: each word's features and vector, its tag's and word's ids, and its partner."""
    pairs = zip(described.tags, described.words, strict=True)
    ids = [(vocabulary.get(tag, 0) * (tag != word), vocabulary.get(word, 0)) for tag, word in pairs]
    return np.hstack([described.features, 2 * vectors_of(described.words)]), np.column_stack([ids, described.partners])


@cache
def _fitted() -> tuple[dict[str, int], list[dict[str, Floats]]]:
    with np.load(WEIGHTS_FILE) as stored:
        weights = {name: stored[name].astype(float) for name in stored if name != "vocabulary"}
        vocabulary = {word: n for n, word in enumerate(stored["vocabulary"].tolist())}
    return vocabulary, [dict(zip(weights, one, strict=True)) for one in zip(*weights.values(), strict=True)]


def doubt(described: Described) -> tuple[float, int]:
    """The log-odds that a reply is wrong, and the place of the word that most makes it seem so."""
    vocabulary, networks = _fitted()
    inputs, ids = inputs_of(described, vocabulary)
    doubts = np.vstack([word_doubts(np, weights, inputs[None], ids[None], [1] * len(REACHES)) for weights in networks])
    return float(np.logaddexp.reduce(doubts, axis=1).mean()), int(doubts.mean(axis=0).argmax())
