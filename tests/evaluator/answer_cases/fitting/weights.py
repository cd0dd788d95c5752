"""`python -m evaluator.answer_cases.fitting.weights` fits the doubt's networks on all but the held replies."""

from collections import Counter
from typing import NamedTuple
from unittest import mock

import jax
import numpy as np
import optax

from evaluator.answer_cases import FILES, WRITTEN, check, load
from toolproof_evaluator.checks.answer.doubt.features import Described
from toolproof_evaluator.checks.answer.doubt.networks import REACHES, WEIGHTS_FILE, inputs_of, word_doubts
from toolproof_evaluator.checks.answer.readers import LINE_DOUBT, PROSE_DOUBT

NETWORKS, WIDTH, EPOCHS, BATCH = 4, 56, 10, 32
LENGTHS = (24, 32, 48, 72, 112, 200)  # A batch is padded to one of these. Longer replies are left out.
RATE, DECAY, UNIT_DROPOUT, WORD_DROPOUT = 4e-3, 0.5, 0.1, 0.15
IS_LINE = -88  # Its place among the inputs: before the task's other 23 features and the word's vector.


class Example(NamedTuple):
    described: Described
    is_wrong: bool
    is_pinned: bool


def example(case):
    """A case as the networks see it; None if its verdict does not depend on them."""
    with mock.patch("toolproof_evaluator.checks.answer.readers.doubt", return_value=(-np.inf, 0)) as doubt:
        finding = check(case)
    is_open = doubt.called and (case["right"] or finding.outcome == "pass" or finding.ungrounded)
    return Example(doubt.call_args.args[0], not case["right"], "replies" not in case) if is_open else None


def vocabulary_of(examples):
    """The words that get weights of their own: those that several replies have and their questions lack."""
    counts = Counter()
    for described, *_ in examples:
        asked = int(described.features[:, 0].sum())
        counts.update({*described.tags[asked:]} - {*described.words[:asked]})
    return {word: n for n, word in enumerate(["", *sorted(word for word in counts if counts[word] >= 5)])}


def padded(examples, vocabulary):
    """The examples as arrays, a set for each length: inputs, ids, which places are filled, labels and pins."""
    for shorter, length in zip((0, *LENGTHS), LENGTHS, strict=False):
        own = [one for one in examples if shorter < len(one.described.tags) <= length]
        width = inputs_of(examples[0].described, vocabulary)[0].shape[1]
        inputs, ids = np.zeros((len(own), length, width), np.float16), np.zeros((len(own), length, 3), np.int32)
        filled = np.arange(length) < np.array([len(one.described.tags) for one in own])[:, None]
        for n, one in enumerate(own):
            inputs[n, filled[n]], ids[n, filled[n]] = inputs_of(one.described, vocabulary)
        yield inputs, ids, filled, *(np.array([one[n] for one in own], bool) for n in (1, 2))


def first_weights(random, inputs, words):
    def drawn(scale, *shape):
        return random.normal(0, scale / np.sqrt(shape[-2]), shape).astype(np.float32)

    layers = len(REACHES)
    return {
        "input": drawn(2, inputs, WIDTH),
        "words": drawn(0.2 * np.sqrt(words), words, WIDTH),
        "near": drawn(1, layers, 5 * WIDTH, WIDTH),
        "bias": drawn(0, layers, WIDTH),
        "whole": drawn(0.3, layers // 2, 3 * WIDTH, WIDTH),
        "back": drawn(0.5, layers, WIDTH, WIDTH),
        "output": drawn(0.1, WIDTH, 1)[:, 0],
    }


@jax.jit
def odds(weights, inputs, ids, filled, keep):
    """A reply is wrong if any of its words makes it so."""
    doubts = word_doubts(jax.numpy, weights, inputs.astype(np.float32), ids, keep * filled[..., None])
    return jax.nn.logsumexp(doubts, 1, where=filled)


def loss(weights, inputs, ids, filled, labels, keep):
    """The labels are softened, since a few are mistaken."""
    return optax.sigmoid_binary_cross_entropy(odds(weights, inputs, ids, filled, keep), 0.002 + 0.996 * labels).mean()


def pinned_misses(weights, inputs, ids, filled, labels, pins):
    """The places of the pinned cases that are not well on their side of the limit for a line or for prose."""
    found = np.array(odds(weights, inputs[pins], ids[pins], filled[pins], np.ones((len(REACHES), 1, 1, 1))))
    found -= np.where(inputs[pins, 0, IS_LINE], LINE_DOUBT, PROSE_DOUBT)
    return np.flatnonzero(pins)[np.where(labels[pins], found < 2, found > -1)]


def fitted(sets, words, seed):
    """One network's weights."""
    random = np.random.default_rng(seed)
    steps = EPOCHS * sum(len(labels) // BATCH for *_, labels in sets)
    schedule = optax.warmup_cosine_decay_schedule(0, RATE, steps // 20, steps * 1.1)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=DECAY))

    @jax.jit
    def step(weights, state, *batch):
        updates, state = optimiser.update(jax.grad(loss)(weights, *batch), state, weights)
        return optax.apply_updates(weights, updates), state

    weights = first_weights(random, sets[0][0].shape[2], words)
    state = optimiser.init(weights)
    kept = (random.random((len(REACHES), 9 * BATCH, LENGTHS[-1], WIDTH)) > UNIT_DROPOUT) / np.float32(1 - UNIT_DROPOUT)
    places = [np.arange(len(own[-1])) for own in sets]
    for epoch in range(EPOCHS):
        # A pinned case that is still misjudged is shown more often from then on.
        for n, own in enumerate(sets if epoch >= EPOCHS // 2 else ()):
            places[n] = np.r_[places[n], pinned_misses(weights, *own).repeat(3)]
        orders = [(own, random.permutation(shown)) for own, shown in zip(sets, places, strict=True)]
        batches = [(own, order[at - BATCH : at]) for own, order in orders for at in range(BATCH, len(order) + 1, BATCH)]
        for own, chosen in (batches[n] for n in random.permutation(len(batches))):
            inputs, ids, filled, labels, _ = (array[chosen] for array in own)
            ids[..., 1] *= random.random(filled.shape) > WORD_DROPOUT
            keep = kept[:, random.integers(8 * BATCH) :][:, :BATCH, : filled.shape[1]]
            weights, state = step(weights, state, inputs, ids, filled, labels, keep)
    return weights


def save(networks, vocabulary):
    stacked = {name: np.stack([weights[name] for weights in networks]).astype(np.float16) for name in networks[0]}
    np.savez_compressed(WEIGHTS_FILE, vocabulary=list(vocabulary), **stacked)


def main():
    # An ungrounded reply is wrong for no word of its own.
    cases = (case for path in [*FILES, *WRITTEN] for case in load(path) if case.get("tag") != "ungrounded")
    examples = [*filter(None, map(example, cases))]
    vocabulary = vocabulary_of(examples)
    sets = list(padded(examples, vocabulary))
    save([fitted(sets, len(vocabulary), seed) for seed in range(NETWORKS)], vocabulary)


if __name__ == "__main__":
    main()
