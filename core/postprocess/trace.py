"""A detector's maps, and the record of the steps that turn them into regions."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Array, Labels, Mask, Polygon
from ..strips import Strip

MIN_AREA = 10
"""Map cells. A smaller region is a speck that no reader could use."""


@dataclass(frozen=True, eq=False)
class Maps:
    values: Array
    """(channels, rows, columns) float32, as the decoder gave them."""
    cell_wh: tuple[float, float]
    """The size of one cell in pixels of the photo."""


@dataclass(frozen=True, eq=False)
class Region:
    strip: Strip
    score: float
    """The mean probability of text inside it."""


@dataclass(frozen=True, eq=False)
class Trace:
    steps: dict[str, Array]
    """Each step's output by name, in order, at the size of the maps."""
    regions: tuple[Region, ...]


def components(mask: Mask) -> Labels:
    return cv2.connectedComponents(mask.view(np.uint8), connectivity=4)[1]


def mean_by_label(labels: Labels, values: Array) -> Array:
    """The mean of `values` over each label's cells, indexed by label."""
    inside = labels > 0
    numbers = labels[inside]
    return np.bincount(numbers, values[inside], 1) / np.maximum(np.bincount(numbers, None, 1), 1)


def trace_outlines(labels: Labels) -> Iterator[tuple[int, Polygon]]:
    """Each label with the outline of its cells, which must be connected, in map coordinates."""
    rows, columns = np.nonzero(labels)
    numbers = labels[rows, columns]
    order = np.argsort(numbers, kind="stable")
    found, starts = np.unique(numbers[order], return_index=True)
    cells = np.column_stack([columns, rows])[order].astype(np.int32)
    for number, own in zip(found, np.split(cells, starts[1:]), strict=False):
        left, top, width, height = cv2.boundingRect(own)
        # Marking all four corners of each cell makes the contour follow cell edges, not centres.
        corners = np.zeros((height + 1, width + 1), np.uint8)
        corners[:-1, :-1] = labels[top : top + height, left : left + width] == number
        grown = cv2.dilate(corners, np.ones((2, 2), np.uint8))
        contours, _ = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        yield int(number), (max(contours, key=len)[:, 0] + (left, top)).astype(np.float32)
