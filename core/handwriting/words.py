"""Weighs each box's likeliest characters by how common they are, and by the words they would
make with their neighbours."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from ..arrays import Array
from ..text.lexicon import FILE as WORDS_FILE

FILE = WORDS_FILE.with_name("pairs.npz")
MOST_FAVOUR = 12
"""A pair that makes a word is at most this many times likelier, so a clear character stays."""


def pair_key(first: Array | int, second: Array | int) -> Array:
    """From code points."""
    return np.asarray(first, np.uint32) << 16 | np.asarray(second, np.uint32)


def weigh(codes: Array, chances: Array) -> Array:
    """For a line's (characters, guesses) code points, their probabilities given the whole line."""
    unlisted = (1 - chances.sum(1, keepdims=True)).clip(0)
    chances = chances * _look_up("characters", "odds", codes, 1)
    total = chances.sum(1, keepdims=True) + unlisted + 1e-12
    chances, unlisted = chances / total, unlisted / total
    links = [_favour(one[:, None], other) for one, other in pairwise(codes)]
    ahead = _messages(chances, links)
    behind = _messages(chances[::-1], [link.T for link in reversed(links)])[::-1]
    weights = chances * ahead * behind
    return weights / (weights.sum(1, keepdims=True) + unlisted + 1e-12)


def _messages(chances: Array, links: Sequence[Array]) -> Array:
    """The favour that each guess gets from the characters before it."""
    favours = [np.ones(chances.shape[1])]
    for before, link in zip(chances, links, strict=False):
        weights, unlisted = before * favours[-1], max(1 - before.sum(), 1e-9)
        favours.append((weights @ link + unlisted) / (weights.sum() + unlisted))
    return np.array(favours)


def _favour(first: Array, second: Array) -> Array:
    """The table has ten times the ratio of a pair's frequency in words to that of a chance pair."""
    ratios = _look_up("keys", "ratios", pair_key(first, second), 0)
    return np.minimum(1 + ratios / 10, MOST_FAVOUR)


def _look_up(keys: str, values: str, wanted: Array, otherwise: float) -> Array:
    table = _table()
    at = table[keys].searchsorted(wanted).clip(max=len(table[keys]) - 1)
    return np.where(table[keys][at] == wanted, table[values][at].astype(float), otherwise)


@cache
def _table() -> dict[str, Array]:
    with np.load(FILE) as file:
        return dict(file)
