"""The likeliest few texts under a CTC head's output."""

from collections import defaultdict

import numpy as np

from ..arrays import Array
from .charset import BLANK

WIDTH = 12
UNLIKELY = 0.003
"""A class with less probability than this in a frame is not tried there."""


def likeliest_labels(log_probabilities: Array) -> list[tuple[tuple[int, ...], float]]:
    """(frames, classes) → labels with their probabilities, best first, by prefix beam search."""
    # For each prefix: the probability of the paths that end in a blank, and of the others.
    beam: dict[tuple[int, ...], list[float]] = {(): [1.0, 0.0]}
    for frame in np.exp(log_probabilities):
        tried = np.flatnonzero(frame >= min(UNLIKELY, frame.max()))
        following: dict[tuple[int, ...], list[float]] = defaultdict(lambda: [0.0, 0.0])
        for number, chance in zip(tried.tolist(), frame[tried].tolist(), strict=True):
            for prefix, (closed, still_open) in beam.items():
                if number == BLANK:
                    following[prefix][0] += (closed + still_open) * chance
                elif prefix[-1:] == (number,):
                    following[prefix][1] += still_open * chance
                    following[(*prefix, number)][1] += closed * chance
                else:
                    following[(*prefix, number)][1] += (closed + still_open) * chance
        beam = dict(sorted(following.items(), key=lambda item: -sum(item[1]))[:WIDTH])
    return [(prefix, sum(chances)) for prefix, chances in beam.items() if sum(chances)]
