"""BGE-YOLO's post-processing: filter the candidate boxes, suppress overlaps, and vote."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ..arrays import Array
from ..geometry import box_overlaps
from ..settings import HandwritingSettings

NESTED = 0.7
"""The share of the smaller of two boxes that must lie in the larger."""
VOTERS = 0.65
"""The IoU above which a removed box votes."""


@dataclass(frozen=True, eq=False)
class Candidates:
    boxes: Array
    """(K, 4) as left, top, right and bottom, in pixels of the photo."""
    strides: Array
    """The stride of the level that gave each."""
    scores: Array
    """How sure the network is that the box fits a character."""
    classes: Array
    """(K, 5) numbers of the likeliest characters, best first."""
    chances: Array

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, chosen: Array) -> "Candidates":
        return Candidates(*(getattr(self, item.name)[chosen] for item in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Candidates"]) -> "Candidates":
        return cls(
            *(np.concatenate([getattr(p, item.name) for p in parts]) for item in fields(cls))
        )

    @property
    def sizes(self) -> Array:
        return (self.boxes[:, 2:] - self.boxes[:, :2]).max(1)

    @property
    def strengths(self) -> Array:
        """How sure it is of both the box and its character."""
        return self.scores * self.chances[:, 0]


@dataclass(frozen=True, eq=False)
class BoxTrace:
    weak: Candidates
    """Below the score threshold."""
    suppressed: Candidates
    kept: Candidates


def select(candidates: Candidates, settings: HandwritingSettings) -> BoxTrace:
    strong = candidates.scores >= settings.min_box_score
    weak, passed = candidates[~strong], candidates[strong]
    # A box whose character is clear goes before one that cuts it, or takes in a neighbour's stroke.
    passed = passed[np.argsort(-passed.strengths, kind="stable")]
    one, other, iou, inside = box_overlaps(passed.boxes, passed.boxes)
    clash = (iou > settings.max_overlap) | (settings.drop_nested & (inside > NESTED))
    removes = settings.suppress & clash & (one < other)
    alive = _removers(one[removes], other[removes], len(passed)) == np.arange(len(passed))
    voting = alive[one] & ((one == other) | (~alive[other] & (iou > VOTERS)))
    named = _vote(passed, one[voting], other[voting]) if settings.vote else passed
    return BoxTrace(weak, passed[~alive], named[alive])


def stand_ins(candidates: Candidates, alike: float) -> Array:
    """For each candidate, the index of a stronger one with an IoU above `alike`, or its own."""
    order = np.argsort(-candidates.strengths, kind="stable")
    one, other, iou, _ = box_overlaps(candidates.boxes[order], candidates.boxes[order])
    near = (iou > alike) & (one < other)
    return order[_removers(one[near], other[near], len(order))][np.argsort(order)]


def _removers(stronger: Array, weaker: Array, count: int) -> Array:
    """Greedy suppression over sorted pairs: a box that removes each, or itself if it stays."""
    removers, starts = np.arange(count), np.searchsorted(stronger, np.arange(1, count))
    for index, removed in enumerate(np.split(weaker, starts)[:count]):
        if removers[index] == index:
            removers[removed] = index
    return removers


def _vote(candidates: Candidates, boxes: Array, voters: Array) -> Candidates:
    """Each of `boxes` takes the mean of its voters' sides and chances, weighted by their scores."""
    weights = candidates.scores[voters]
    weights = (weights / np.bincount(boxes, weights)[boxes])[:, None]
    same = candidates.classes[boxes][:, :, None] == candidates.classes[voters][:, None]
    sides, chances = np.zeros_like(candidates.boxes), np.zeros_like(candidates.chances)
    np.add.at(sides, boxes, candidates.boxes[voters] * weights)
    np.add.at(chances, boxes, (same * candidates.chances[voters][:, None]).sum(2) * weights)
    order = np.argsort(-chances, axis=1, kind="stable")
    classes, chances = (np.take_along_axis(x, order, 1) for x in (candidates.classes, chances))
    return replace(candidates, boxes=sides, classes=classes, chances=chances)
