"""Pairs predicted outlines with labelled ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Array, Polygon
from ..formats.labels import Label
from ..geometry import to_shape

MIN_IOU = 0.5


class Overlap(NamedTuple):
    """A prediction and a label that meet, with the share of each that is shared."""

    prediction: int
    label: int
    iou: float
    of_prediction: float
    of_label: float


@dataclass(frozen=True)
class Matching:
    """Indices into the predictions and the labels. Ignored ones of either appear nowhere."""

    pairs: list[tuple[int, int]]
    spurious: list[int]
    missed: list[int]
    merged: set[int]
    """The labels that lie more than half inside a prediction that also holds another."""
    overlaps: list[Overlap]


def match(predictions: Sequence[Polygon], labels: Sequence[Label]) -> Matching:
    """Drop predictions mostly inside an ignored region, then pair one to one, best IoU first."""
    predicted, labelled = _shapes(predictions), _shapes([label.polygon for label in labels])
    ignored = np.array([label.ignored for label in labels], bool)
    ones, others = shapely.STRtree(labelled).query(predicted, "intersects")
    shared = shapely.area(shapely.intersection(predicted[ones], labelled[others]))
    own = shapely.area(predicted[ones])
    theirs = shapely.area(labelled[others])
    iou = shared / (own + theirs - shared)
    holds = ~ignored[others] & (shared > theirs / 2)
    crowded = np.bincount(ones[holds], minlength=len(predictions)) > 1

    spurious = set(range(len(predictions))) - set(ones[ignored[others] & (shared > own / 2)])
    missed = set(np.flatnonzero(~ignored).tolist())
    pairs = []
    for i in np.argsort(-iou, kind="stable"):
        one, other = int(ones[i]), int(others[i])
        if iou[i] > MIN_IOU and one in spurious and other in missed:
            pairs.append((one, other))
            spurious.remove(one)
            missed.remove(other)
    merged = set(others[holds & crowded[ones]].tolist())
    columns = (ones, others, iou, shared / own, shared / theirs)
    overlaps = list(map(Overlap, *(column.tolist() for column in columns)))
    return Matching(pairs, sorted(spurious), sorted(missed), merged, overlaps)


def _shapes(polygons: Sequence[Polygon]) -> Array:
    return np.array([to_shape(polygon) for polygon in polygons], dtype=object)
