"""What English words mean, as unit vectors that lie close for words of like meaning."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from toolproof_evaluator.checks.answer.english import FUNCTION_WORDS

Floats = NDArray[np.float64]
VECTORS_FILE = Path(__file__).with_name("word_vectors.npz")


@cache
def _table() -> tuple[dict[str, int], NDArray[np.int8]]:
    with np.load(VECTORS_FILE) as stored:
        return {word: row for row, word in enumerate(stored["words"].tobytes().decode().split("\n"))}, stored["vectors"]


def vectors_of(words: Iterable[str]) -> Floats:
    """A row for each word. An unknown word has that of the word without its ending, or else the first, of zeros."""
    rows, vectors = _table()
    return vectors[[rows.get(word) or rows.get(word[:-1]) or rows.get(word[:-2], 0) for word in words]] / 127


def closeness(words: list[str], others: Iterable[str]) -> Floats:
    """How close each word is to the nearest of the others, from 0 to 1. Words of grammar count for nothing."""
    return np.asarray((vectors_of(words) @ vectors_of(sorted(set(others) - FUNCTION_WORDS)).T).max(axis=1, initial=0))
