"""Turns a reader's log-probabilities into text."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .charset import BLANK, Charset


@dataclass(frozen=True)
class Reading:
    visual: str
    """The characters from left to right."""
    probability: float
    positions: tuple[float, ...]
    """Where each character lies, as a fraction of the crop's width."""

    @property
    def per_character(self) -> float:
        """The probability spread over the characters, to compare readings of unlike lengths."""
        return float(self.probability ** (1 / len(self.visual))) if self.visual.strip() else 0.0


def decode_ctc(log_probabilities: Array, charset: Charset) -> list[Reading]:
    """(N, frames, classes) → the likeliest class of each frame, without repeats and blanks."""
    paths = log_probabilities.argmax(2)
    emitted = (paths != BLANK) & (np.diff(paths, prepend=BLANK) != 0)
    labels = [path[kept] for path, kept in zip(paths, emitted, strict=True)]
    probabilities = ctc_probability(log_probabilities, labels)
    return [
        Reading(charset.decode(label), float(p), tuple((np.flatnonzero(kept) + 0.5) / len(kept)))
        for label, p, kept in zip(labels, probabilities, emitted, strict=True)
    ]


def ctc_probability(log_probabilities: Array, labels: list[Array]) -> Array:
    """Each label's probability, summed over every way to align it with the frames."""
    ends = np.array([2 * len(label) for label in labels])
    states = np.full((len(labels), ends.max() + 1), BLANK)
    for row, label in zip(states, labels, strict=True):
        row[1 : 2 * len(label) : 2] = label
    may_skip = states != np.pad(states, ((0, 0), (2, 0)))[:, :-2]
    emissions = np.exp(np.take_along_axis(log_probabilities, states[:, None], axis=2), dtype="f8")
    reached = np.zeros((len(labels), states.shape[1] + 2))  # Two empty states lead each row.
    reached[:, 2] = 1
    for frame in emissions.transpose(1, 0, 2):
        reached[:, 2:] = frame * (reached[:, 2:] + reached[:, 1:-1] + may_skip * reached[:, :-2])
    rows = np.arange(len(labels))
    return np.minimum(reached[rows, ends + 2] + reached[rows, ends + 1], 1)


def decode_steps(log_probabilities: Array, charset: Charset) -> list[Reading]:
    """(N, steps, classes) from a decoder that writes a character a step and ends with a blank."""
    readings = []
    for steps in log_probabilities:
        path = steps.argmax(1)
        length = int(np.append(path, BLANK).tolist().index(BLANK))
        probability = float(np.exp(steps[: length + 1].max(1).sum()))
        positions = tuple((np.arange(length) + 0.5) / max(length, 1))
        readings.append(Reading(charset.decode(path[:length]), probability, positions))
    return readings
