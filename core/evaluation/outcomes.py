"""What became of each label and prediction in a photo: right, or which kind of failure."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from ..arrays import Polygon
from ..formats.labels import Label
from ..geometry import thickness
from ..text.scripts import fold, has_arabic, has_latin, is_chinese
from .matching import Matching, Overlap, match

Failure: TypeAlias = Literal["missed", "spurious", "merged", "split", "loose outline", "misread"]
FAILURES: tuple[Failure, ...] = get_args(Failure)
GROUPS = {
    "script": ("Arabic", "Latin", "Chinese", "digits", "other"),
    "size": ("under 20 px", "20 to 50 px", "over 50 px"),
    "orientation": ("level", "tilted", "vertical", "curved"),
}
TOUCHES = 0.1
"""The IoU from which a prediction is an attempt at a label."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """One label with the predictions that fell on it, or one prediction that fell on none."""

    kind: Failure | Literal["right"]
    label: int | None
    predictions: tuple[int, ...]
    polygon: Polygon
    expected: str
    got: str
    predicted: int
    """How many of `predictions` count here. One that holds several labels counts with the first."""
    found: bool
    """Whether the outline matched."""

    @property
    def read(self) -> bool:
        return self.found and fold(self.got) == fold(self.expected)

    @property
    def characters(self) -> int:
        """Of the label, if it was found."""
        return len(fold(self.expected)) * self.found

    @property
    def edits(self) -> int:
        return Levenshtein.distance(fold(self.got), fold(self.expected)) if self.characters else 0

    @property
    def groups(self) -> dict[str, str]:
        height = round(thickness(self.polygon), 1)
        return {
            "script": _script(self.expected or self.got),
            "size": GROUPS["size"][(height >= 20) + (height > 50)],
            "orientation": _orientation(self.polygon, self.expected or self.got),
        }


def outcomes(found: Sequence[tuple[Polygon, str]], labels: Sequence[Label]) -> list[Outcome]:
    matching = match([polygon for polygon, _ in found], labels)
    paired = {label: one for one, label in matching.pairs}
    loose, made = set(matching.spurious), []
    attempts = defaultdict(list)
    for overlap in matching.overlaps:
        attempts[overlap.label].append(overlap)
    for index in sorted([*paired, *matching.missed]):
        label = labels[index]
        kind: Failure | Literal["right"] = "right"
        if index in paired:
            mine, counted = [paired[index]], 1
            if label.text and fold(found[mine[0]][1]) != fold(label.text):
                kind = "merged" if index in matching.merged else "misread"
        else:
            kind, mine = _unmatched(index, attempts[index], matching, loose)
            counted = len(loose.intersection(mine))
            loose.difference_update(mine)
        got = " ".join(found[one][1] for one in sorted(mine))
        outcome = (kind, index, tuple(mine), label.polygon, label.text, got, counted)
        made.append(Outcome(*outcome, found=index in paired))
    for one in sorted(loose):
        made.append(Outcome("spurious", None, (one,), found[one][0], "", found[one][1], 1, False))
    return made


def _unmatched(
    label: int, attempts: list[Overlap], matching: Matching, loose: set[int]
) -> tuple[Failure, list[int]]:
    if label in matching.merged:
        return "merged", [o.prediction for o in attempts if o.of_label > 0.5]
    free = [o for o in attempts if o.prediction in loose]
    if len(pieces := [o.prediction for o in free if o.of_prediction > 0.5]) > 1:
        return "split", pieces
    near = [(o.iou, o.prediction) for o in free if o.iou > TOUCHES]
    return ("loose outline", [max(near)[1]]) if near else ("missed", [])


def _script(text: str) -> str:
    tests = (has_arabic(text), has_latin(text), any(map(is_chinese, text)), fold(text).isdigit())
    return GROUPS["script"][(*tests, True).index(True)]


def _orientation(polygon: Polygon, text: str) -> str:
    points = polygon.astype(np.float32)
    _, (width, height), degrees = cv2.minAreaRect(points)
    if len(text) == 1 or max(width, height) < 1.3 * min(width, height):
        return "level"  # A round outline shows no direction.
    if len(points) > 4 and cv2.contourArea(points) < 0.7 * width * height:
        return "curved"
    rise = abs(math.sin(math.radians(degrees + 90 * (height > width))))
    return "level" if rise < 0.17 else "tilted" if rise < 0.87 else "vertical"
