"""The likeliest few texts under a CTC head's output."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter

import numpy as np

from ..arrays import Array
from .charset import BLANK

WIDTH = 10
UNLIKELY = 0.004
"""A class or a prefix is dropped if it has less than this share of the best one's probability."""


def likeliest_labels(log_probabilities: Array) -> list[tuple[tuple[int, ...], float]]:
    """(frames, classes) → labels with their probabilities, best first, by prefix beam search."""
    chances = np.exp(log_probabilities)
    tried = np.nonzero(chances >= UNLIKELY * chances.max(1, keepdims=True))
    options = zip(tried[0].tolist(), tried[1].tolist(), chances[tried].tolist(), strict=True)
    # Each prefix, with the probability of all its paths and of those that end in a blank.
    beam: list[tuple[tuple[int, ...], float, float]] = [((), 1.0, 1.0)]
    for _, frame in groupby(options, itemgetter(0)):
        totals: dict[tuple[int, ...], float] = defaultdict(float)
        closed = {}
        for _, number, chance in frame:
            for prefix, total, after_blank in beam:
                if number == BLANK:
                    totals[prefix] += total * chance
                    closed[prefix] = total * chance
                elif prefix[-1:] == (number,):
                    totals[prefix] += (total - after_blank) * chance
                    totals[(*prefix, number)] += after_blank * chance
                else:
                    totals[(*prefix, number)] += total * chance
        best = sorted(totals.items(), key=itemgetter(1), reverse=True)[:WIDTH]
        beam = [(p, total, closed.get(p, 0)) for p, total in best if total > UNLIKELY * best[0][1]]
    return [(prefix, total) for prefix, total, _ in beam]
