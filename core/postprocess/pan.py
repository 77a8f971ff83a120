"""PAN++'s post-processing: threshold, label the kernels, aggregate pixels, filter, outline."""

import cv2
import numpy as np

from ..arrays import Array, Labels, Mask
from ..settings import PanSettings
from ..strips import fit_strip
from .trace import MIN_AREA, Maps, Region, Trace, components, mean_by_label, trace_outlines

MAX_EMBEDDING_DISTANCE = 3.0
MIN_KERNEL = 3
"""Map cells. A smaller kernel is noise, and would split the word that it lies in."""


def find_regions(maps: Maps, settings: PanSettings) -> Trace:
    """`maps` holds text logits, kernel logits, and then the embedding."""
    text = maps.values[0] > 0
    kernels = components(text & (maps.values[1] > 0))
    kernels[(np.bincount(kernels.ravel()) < MIN_KERNEL)[kernels]] = 0
    instances = kernels
    if settings.aggregate:
        instances = aggregate(kernels, text, maps.values[2:] if settings.embedding_test else None)
    scores = mean_by_label(instances, 1 / (1 + cv2.exp(-maps.values[0].clip(-30, 30))))
    regions = tuple(
        Region(fit_strip(outline * maps.cell_wh), float(scores[number]))
        for number, outline in trace_outlines(instances)
        if scores[number] >= settings.min_score and cv2.contourArea(outline) >= MIN_AREA
    )
    return Trace({"text": text, "kernels": kernels, "instances": instances}, regions)


def aggregate(kernels: Labels, text: Mask, embedding: Array | None) -> Labels:
    """Grow every kernel a ring at a time through `text`; the first to reach a cell keeps it."""
    # A border that is never text lets neighbours be plain offsets into the flat array.
    grown = np.pad(kernels, 1)
    labels, free = grown.ravel(), np.pad(text & (kernels == 0), 1).ravel()
    stride = grown.shape[1]
    if embedding is not None:
        centres = np.stack([mean_by_label(kernels, channel) for channel in embedding])
    frontier = np.flatnonzero(labels)
    while len(frontier):
        ring = []
        for offset in (-1, 1, -stride, stride):
            sources = frontier[free[frontier + offset]]
            cells, owners = sources + offset, labels[sources]
            if embedding is not None:
                vectors = embedding[:, cells // stride - 1, cells % stride - 1]
                near = np.square(vectors - centres[:, owners]).sum(0) <= MAX_EMBEDDING_DISTANCE**2
                cells, owners = cells[near], owners[near]
            labels[cells], free[cells] = owners, False
            ring.append(cells)
        frontier = np.concatenate(ring)
    return grown[1:-1, 1:-1]
