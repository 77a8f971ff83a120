"""A detector's maps, and the record of the steps that turn them into regions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Array, Labels, Mask, Polygon
from ..settings import OutlineSettings
from ..strips import Strip, fit_straight, fit_strip


@dataclass(frozen=True, eq=False)
class Maps:
    values: Array
    """(channels, rows, columns) float32, as the decoder gave them."""
    cell_wh: tuple[float, float]
    """The size of one cell in pixels of the photo."""
    attention: tuple[Array, ...] = ()
    """The segmenter's weight for each channel, a row for each level of each pooling module."""


@dataclass(frozen=True, eq=False)
class Region:
    outline: Polygon
    """Along the edges of its cells, in pixels of the photo."""
    score: float
    """The mean probability of text inside it."""
    strip: Strip

    @classmethod
    def around(cls, strip: Strip) -> "Region":
        """A region that is known to be text, without a detector."""
        return cls(strip.polygon, 1.0, strip)


@dataclass(frozen=True, eq=False)
class Rejected:
    outline: Polygon
    reason: str


@dataclass(frozen=True, eq=False)
class Trace:
    steps: dict[str, Array]
    """Each step's output by name, in order, at the size of the maps."""
    regions: tuple[Region, ...]
    rejected: tuple[Rejected, ...]


def finish(
    steps: dict[str, Array],
    candidates: Iterable[tuple[Polygon, float]],
    maps: Maps,
    settings: OutlineSettings,
) -> Trace:
    """Filter scored outlines, which are in map coordinates, and fit a strip to each that stays."""
    fit = fit_strip if settings.polygons else fit_straight
    regions, rejected = [], []
    for cells, score in candidates:
        outline, area = (cells * maps.cell_wh).astype(np.float32), cv2.contourArea(cells)
        if settings.filter and area < settings.min_area:
            rejected.append(Rejected(outline, f"{area:.0f} cells, under {settings.min_area}"))
        elif settings.filter and score < settings.min_score:
            reason = f"text score {np.floor(100 * score) / 100:.2f}, under {settings.min_score:.2f}"
            rejected.append(Rejected(outline, reason))
        else:
            regions.append(Region(outline, float(score), fit(outline)))
    return Trace(steps, tuple(regions), tuple(rejected))


def components(mask: Mask, diagonals: bool = False) -> Labels:
    return cv2.connectedComponents(mask.view(np.uint8), connectivity=8 if diagonals else 4)[1]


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
