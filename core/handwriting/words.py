"""Weighs each box's likeliest characters by the words they would make with their neighbours."""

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
    links = [_favour(one[:, None], other) for one, other in pairwise(codes)]
    ahead = _messages(chances, links)
    behind = _messages(chances[::-1], [link.T for link in reversed(links)])[::-1]
    weights = chances * ahead * behind
    unlisted = (1 - chances.sum(1, keepdims=True)).clip(0)
    return weights / (weights.sum(1, keepdims=True) + unlisted + 1e-12)


def _messages(chances: Array, links: Sequence[Array]) -> Array:
    """The favour that each guess gets from the characters before it."""
    favours = [np.ones(chances.shape[1])]
    for before, link in zip(chances, links, strict=False):
        weights, unlisted = before * favours[-1], max(1 - before.sum(), 1e-9)
        favours.append((weights @ link + unlisted) / (weights.sum() + unlisted))
    return np.array(favours)


def _favour(first: Array, second: Array) -> Array:
    keys, ratios = _table()
    wanted = pair_key(first, second)
    at = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    return np.where(keys[at] == wanted, np.minimum(1 + ratios[at] / 10, MOST_FAVOUR), 1)


@cache
def _table() -> tuple[Array, Array]:
    """Each pair, with ten times the ratio of its frequency in words to that of a chance pair."""
    with np.load(FILE) as file:
        return file["keys"], file["ratios"].astype(float)
