"""Chooses among a word's possible readings by how common each is in Arabic or English."""

import math
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ..arrays import Array
from .decoding import Guess
from .order import word_to_logical
from .scripts import UNREAD, fold

FILE = Path(__file__).with_name("frequencies") / "words.npz"
UNLISTED, COMMON = 1.0, 5.0
"""On the Zipf scale, log₁₀ of uses in a billion words. Commoner words get no further favour."""
WEIGHT = 1.1
"""One step on that scale is worth e to this power in the reader's probability."""
ODD_CASE = 0.1
"""The favour left to a word such as cOffee: o, s and w look alike in both cases."""
SUPPORT = 0.02
"""The least probability that an alternative needs, as a share of the first reading's."""

_VARIANTS = str.maketrans("ىأإآة", "ياااه")


def key(word: str) -> bytes:
    """Spellings that signs use interchangeably share a key, so the image alone decides them."""
    return fold(word).translate(_VARIANTS).encode("cp1256", "replace")


def frequency(word: str) -> float:
    keys, tenths = _table()
    wanted = key(word)
    index = min(int(keys.searchsorted(wanted[: keys.itemsize])), len(keys) - 1)
    return (
        float(np.clip(tenths[index] / 10, UNLISTED, COMMON)) if keys[index] == wanted else UNLISTED
    )


def is_word(text: str) -> bool:
    """Numbers, codes and marks are never corrected, and nothing is corrected into one."""
    letters = fold(text)
    return letters.isalpha() and len(letters) > 1 and " " not in text and UNREAD not in text


def rank(guesses: Sequence[Guess]) -> list[Guess]:
    """A word's first reading and its alternatives, in visual order → the same, best first.

    Each probability then counts frequency too. Only what the image supports can come first.
    """
    first = guesses[0]
    if len(guesses) == 1 or not is_word(first.text):
        return [first, *sorted(guesses[1:], key=lambda guess: -guess.probability)]

    weights = [guess.probability * _favour(guess.text) for guess in guesses]
    total = sum(weights) + max(1 - sum(guess.probability for guess in guesses), 0)
    least = SUPPORT * first.probability
    order = sorted(range(len(guesses)), key=lambda i: -weights[i])
    best = next(i for i in order if guesses[i].probability >= least and is_word(guesses[i].text))
    order.remove(best)
    return [Guess(guesses[i].text, weights[i] / total) for i in (best, *order)]


def _favour(visual: str) -> float:
    zipf = frequency(word_to_logical(visual)) if is_word(visual) else UNLISTED
    odd_case = re.search("[a-z][A-Z]|[A-Z]{2}[a-z]", visual)
    return math.exp(WEIGHT * (zipf - UNLISTED)) * (ODD_CASE if odd_case else 1)


@cache
def _table() -> tuple[Array, Array]:
    with np.load(FILE) as file:
        return file["keys"], file["tenths"]
