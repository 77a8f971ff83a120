"""Turns a reader's log-probabilities into text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .beam import likeliest_labels
from .charset import BLANK, Charset
from .order import to_visual, visual_order

CERTAIN = 0.97
"""A reading this likely is not searched for alternatives."""
SMOOTHING = 0.1
"""The probability that a decoder is taught to spread over all classes, however sure it is."""
FAINT_SPACE = 0.1
_NUMBER_AND_WORD = re.compile(r"\d(?=[\u0621-\u064a])|[\u0621-\u064a](?=\d)")


class Guess(NamedTuple):
    text: str
    probability: float


@dataclass(frozen=True, eq=False)
class Reading:
    visual: str
    """The characters from left to right."""
    probability: float
    positions: tuple[float, ...]
    """Where each character lies, as a fraction of the crop's width."""
    certainties: tuple[float, ...]
    """The probability of each character where it lies."""
    doubt: tuple[Array, Charset] | None = field(default=None, repr=False)
    """A CTC head's output, kept if there are other readings worth finding in it."""
    rivals: tuple[Guess, ...] = ()
    """A decoder's second choice in place of each character."""

    @property
    def per_character(self) -> float:
        """The probability spread over the characters, to compare readings of unlike lengths."""
        return float(self.probability ** (1 / len(self.visual))) if self.visual.strip() else 0.0

    @cached_property
    def spans(self) -> list[tuple[str, float, float]]:
        """Each word from left to right, with its start and end as fractions of the width."""
        matches = list(re.finditer(r"\S+", self.visual))
        cuts = [0.0, *(self.positions[match.end()] for match in matches[:-1]), 1.0]
        return list(zip((match[0] for match in matches), cuts, cuts[1:], strict=False))

    def guesses(self, search: bool) -> list[list[Guess]]:
        """For each word, in visual order, the word as it was read and then its alternatives."""
        if search and self.doubt:
            return self._searched
        share = 1 / sum(len(word) for word, _, _ in self.spans) if self.spans else 0
        return [[Guess(word, self.probability ** (len(word) * share))] for word, _, _ in self.spans]

    @cached_property
    def _searched(self) -> list[list[Guess]]:
        assert self.doubt
        (frames, charset), searched = self.doubt, []
        for [greedy], (_, start, stop) in zip(self.guesses(False), self.spans, strict=True):
            chances = {greedy.text: 0.0}
            own = frames[round(start * len(frames) + 0.5 * bool(start)) : int(stop * len(frames))]
            for label, chance in likeliest_labels(own.astype(np.float32)):
                text = charset.decode(label).strip()
                chances[text] = chances.get(text, 0) + chance
            chances[greedy.text] = chances[greedy.text] or greedy.probability
            searched.append([Guess(text, min(chance, 1)) for text, chance in chances.items()])
        return searched


def decode_ctc(log_probabilities: Array, charset: Charset) -> list[Reading]:
    """(N, frames, classes) → the likeliest class of each frame, without repeats and blanks."""
    paths = np.array([ctc_path(frames, charset) for frames in log_probabilities])
    emitted = (paths != BLANK) & (np.diff(paths, prepend=BLANK) != 0)
    labels = [path[kept] for path, kept in zip(paths, emitted, strict=True)]
    probabilities = ctc_probability(log_probabilities, labels)
    return [
        Reading(
            charset.decode(label),
            float(probability),
            tuple(((np.flatnonzero(kept) + 0.5) / len(kept)).tolist()),
            _certainties(frames, kept, label),
            None if probability >= CERTAIN else (frames.astype(np.float16), charset),
        )
        for frames, label, probability, kept in zip(
            log_probabilities, labels, probabilities, emitted, strict=True
        )
    ]


def ctc_path(frames: Array, charset: Charset) -> Array:
    """Each frame's likeliest class, but with a space between a digit and an Arabic letter wherever
    there may be one. A number is often set tight against its unit, and is seldom part of a word."""
    path = frames.argmax(1)
    drawn = np.flatnonzero(path)
    for pair in _NUMBER_AND_WORD.finditer(charset.decode(path[drawn].tolist())):
        start, stop = drawn[pair.start()] + 1, drawn[pair.start() + 1]
        if stop > start and charset.covers(" "):
            chances = np.exp(frames[start:stop, charset.encode(" ")[0]])
            if chances.sum() > FAINT_SPACE:
                path[start + chances.argmax()] = charset.encode(" ")[0]
    return path


def _certainties(frames: Array, first_frames: Array, label: Array) -> tuple[float, ...]:
    """Each character's highest probability between its first frame and the next character's."""
    if not len(label):
        return ()
    peaks = np.maximum.reduceat(frames[:, label], np.flatnonzero(first_frames)).diagonal()
    return tuple(np.exp(peaks).tolist())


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


def decode_steps(log_probabilities: Array, charset: Charset, logical: bool) -> list[Reading]:
    """(N, steps, classes) from a decoder that writes a character a step and ends with a blank."""
    readings = []
    for steps in log_probabilities:
        path = steps.argmax(1)
        length = int(np.append(path, BLANK).tolist().index(BLANK))
        chances = np.minimum(np.exp(steps[: length + 1].max(1)) / (1 - SMOOTHING), 1)
        positions = tuple((np.arange(length) + 0.5) / max(length, 1))
        text, order = charset.decode(path[:length]), list(range(length))
        if logical:
            text, order = to_visual(text), visual_order(text)
        certainties = tuple(chances[order].tolist())
        seconds = steps[order].argsort(1)[:, -2].tolist()
        rivals = tuple(
            Guess(charset.decode([n]), float(np.exp(steps[i, n])) / (1 - SMOOTHING))
            for i, n in zip(order, seconds, strict=True)
        )
        probability = float(chances.prod())
        readings.append(Reading(text, probability, positions, certainties, rivals=rivals))
    return readings


def join_readings(parts: Sequence[tuple[Reading, float, float]]) -> Reading:
    """One reading of a line, from those of its pieces, each with where it starts and stops."""
    characters = []
    for reading, start, stop in parts:
        places = (start + at * (stop - start) for at in reading.positions)
        characters += [
            (" ", start, 1.0),
            *zip(reading.visual, places, reading.certainties, strict=True),
        ]
    visual, positions, certainties = list(zip(*characters[1:], strict=True))
    probability = float(np.prod([reading.probability for reading, _, _ in parts]))
    return Reading("".join(visual), probability, positions, certainties)
