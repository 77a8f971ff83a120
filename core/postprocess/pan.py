"""PAN++'s post-processing: threshold, label the kernels, aggregate pixels, filter, outline."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..arrays import Array, Labels, Mask
from ..settings import PanSettings
from .trace import Maps, Trace, components, finish, mean_by_label, trace_outlines

TEXT, KERNEL, EMBEDDING = 0, 1, slice(2, None)

Test: TypeAlias = Callable[[Array, Array, Labels], Mask]
"""Says which cells, given by row and column, each of the given kernels may take."""


def find_regions(maps: Maps, settings: PanSettings) -> Trace:
    """`maps` holds text logits, kernel logits, and then the embedding."""
    text = maps.values[TEXT] > _logit(settings.text_threshold)
    kernels = components(text & (maps.values[KERNEL] > _logit(settings.kernel_threshold)))
    specks = (kernels > 0) & (np.bincount(kernels.ravel()) < settings.min_kernel)[kernels]
    kernels[specks] = 0
    test = None
    if settings.aggregate and settings.embedding_test:
        test = _embedding_test(kernels, text, maps.values[EMBEDDING], settings)
    instances, rings, refused = aggregate(kernels, text & settings.aggregate, test)
    if settings.reclaim and refused.any():
        instances, later, _ = aggregate(instances, text, None)
        rings[later > 0] = rings.max() + later[later > 0]
    scores = mean_by_label(instances, probability(maps.values[TEXT]))
    candidates = ((outline, scores[number]) for number, outline in trace_outlines(instances))
    steps = {"text": text, "specks": specks, "kernels": kernels}
    steps |= {"instances": instances, "rings": rings, "refused": refused}
    return finish(steps, candidates, maps, settings)


def probability(logits: Array) -> Array:
    return 1 / (1 + np.exp(-logits.clip(-30, 30)))


def kernel_centres(kernels: Labels, embedding: Array) -> Array:
    """(channels, kernels + 1): each kernel's mean embedding."""
    return np.stack([mean_by_label(kernels, channel) for channel in embedding])


def aggregate(kernels: Labels, text: Mask, test: Test | None) -> tuple[Labels, Array, Mask]:
    """Grow every kernel a ring at a time through `text`; the first to reach a cell keeps it.

    Gives the grown labels, the ring in which each cell joined, and the cells that `test` refused.
    """
    # A border that is never text lets neighbours be plain offsets into the flat array.
    grown = np.pad(kernels, 1)
    labels, free = grown.ravel(), np.pad(text & (kernels == 0), 1).ravel()
    rings, refused = np.zeros(grown.shape, np.uint16), np.zeros(grown.shape, bool)
    stride = grown.shape[1]
    frontier, count = np.flatnonzero(labels), 0
    while len(frontier):
        ring = []
        for offset in (-1, 1, -stride, stride):
            sources = frontier[free[frontier + offset]]
            cells, owners = sources + offset, labels[sources]
            if test:
                near = test(cells // stride - 1, cells % stride - 1, owners)
                refused.ravel()[cells[~near]] = True
                cells, owners = cells[near], owners[near]
            labels[cells], free[cells] = owners, False
            ring.append(cells)
        frontier, count = np.concatenate(ring), count + 1
        rings.ravel()[frontier] = count
    return grown[1:-1, 1:-1], rings[1:-1, 1:-1], refused[1:-1, 1:-1]


def _embedding_test(kernels: Labels, text: Mask, embedding: Array, settings: PanSettings) -> Test:
    centres = kernel_centres(kernels, embedding)
    limits = np.full(centres.shape[1], settings.embedding_distance**2, float)
    if settings.embedding_ratio > 1:
        limits[~_has_unequal_neighbour(kernels, text, settings.embedding_ratio)] = np.inf

    def test(rows: Array, columns: Array, owners: Labels) -> Mask:
        return np.square(embedding[:, rows, columns] - centres[:, owners]).sum(0) <= limits[owners]

    return test


def _has_unequal_neighbour(kernels: Labels, text: Mask, ratio: int) -> Mask:
    """By kernel: whether its patch of text has another that is `ratio` times its size, or 1/."""
    areas = np.bincount(kernels[kernels > 0], minlength=1)
    patches = mean_by_label(kernels, components(text)).round().astype(int)
    smallest, largest = np.full(patches.max() + 1, np.inf), np.zeros(patches.max() + 1)
    np.minimum.at(smallest, patches, areas)
    np.maximum.at(largest, patches, areas)
    return (areas >= ratio * smallest[patches]) | (ratio * areas <= largest[patches])


def _logit(chance: float) -> float:
    return math.log(chance / (1 - chance))
