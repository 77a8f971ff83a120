"""Straightens the inside of an outline, tilted or curved, into an upright crop."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from .arrays import Array, Pixels, Polygon
from .geometry import box, thickness
from .images import rescale

CURVE_POINTS = 12
TALL = 1.4
"""An outline this many times taller than wide may hold text that runs up or down."""


@dataclass(frozen=True, eq=False)
class Strip:
    """The top and bottom edges of a piece of text, as matching points from its left to right."""

    top: Array
    bottom: Array

    @classmethod
    def from_outline(cls, outline: Polygon) -> "Strip":
        """The inverse of `polygon`: the top edge's points, then as many back along the bottom."""
        half = len(outline) // 2
        return cls(outline[:half], outline[: half - 1 : -1])

    @cached_property
    def spine(self) -> Array:
        return (self.top + self.bottom) / 2

    @cached_property
    def length(self) -> float:
        return float(_walk(self.spine)[-1])

    @cached_property
    def stations(self) -> Array:
        """How far along the strip each pair of points lies, from 0 to 1."""
        walked = _walk(self.spine) + 1e-6 * np.arange(len(self.top))
        return np.asarray(walked / walked[-1])

    @cached_property
    def height(self) -> float:
        return max(float(np.linalg.norm(self.top - self.bottom, axis=1).mean()), 1e-3)

    @cached_property
    def polygon(self) -> Polygon:
        """Clockwise from the text's top left."""
        return np.concatenate([self.top, self.bottom[::-1]]).astype(np.float32)

    def flipped(self) -> "Strip":
        """The same region, read upside down."""
        return Strip(self.bottom[::-1], self.top[::-1])

    def turned(self) -> "Strip":
        """The same region, read from its top to its bottom."""
        corners = np.array([self.top[-1], self.bottom[-1], self.bottom[0], self.top[0]])
        return Strip.from_outline(corners)

    def boxed(self) -> "Strip":
        """The level rectangle around it, which is what a reader gets if nothing is straightened."""
        return fit_along(self.polygon, np.array([1.0, 0.0]))

    def part(self, start: float, stop: float) -> "Strip":
        """The stretch between two fractions of its length."""
        wanted = np.linspace(start, stop, len(self.top))
        return Strip(*(_along(edge, self.stations, wanted) for edge in (self.top, self.bottom)))

    def padded(self, along: float, across: float) -> "Strip":
        """Grown at each end and on each side by these fractions of its height."""
        down = (self.bottom - self.top) * across
        top, bottom = self.top - down, self.bottom + down
        for end, inner in ((0, 1), (-1, -2)):
            outward = self.spine[end] - self.spine[inner]
            step = outward * along * self.height / max(np.linalg.norm(outward), 1e-3)
            top[end] += step
            bottom[end] += step
        return Strip(top, bottom)


def fit_strip(polygon: Polygon) -> Strip:
    """The strip that covers an outline, taking the text to be as near upright as it can be."""
    polygon = polygon.astype(np.float32)
    area = cv2.contourArea(polygon)
    straight = fit_straight(polygon)
    if len(polygon) > 4 and area < 0.78 * straight.length * straight.height:
        long_enough = area > 2.5 * thickness(polygon) ** 2
        curved = _fit_curved(polygon) if long_enough else None
        # A curve must fit clearly better, or it only follows the outline's bumps.
        if curved and curved.length * curved.height < 0.85 * straight.length * straight.height:
            return curved
    return straight


def strip_around(polygon: Polygon) -> Strip:
    """The strip of a labelled outline. Four corners keep their perspective."""
    fitted = fit_strip(polygon)
    if len(polygon) != 4 or not cv2.isContourConvex(polygon.astype(np.float32)):
        return fitted
    order = np.square(fitted.polygon[:, None] - polygon).sum(2).argmin(1)
    return Strip.from_outline(polygon[order]) if len(set(order)) == 4 else fitted


def join_strips(strips: Sequence[Strip]) -> Strip:
    """One strip over a chain of words: a rectangle if they are in line, else along their edges."""
    if len(strips) == 1:
        return strips[0]
    chain = Strip(*(np.concatenate([getattr(s, e) for s in strips]) for e in ("top", "bottom")))
    heading = chain.spine[-1] - chain.spine[0]
    straight = fit_along(chain.polygon, heading / max(np.linalg.norm(heading), 1e-6))
    if straight.height < 1.7 * max(strip.height for strip in strips):
        return straight
    # Where neighbours overlap, the edge would double back and cross itself.
    steps = np.diff(chain.spine, axis=0)
    joins = np.cumsum([len(strip.top) for strip in strips])[:-1]
    backward = joins[(steps[joins - 1] * steps[joins]).sum(1) <= 0]
    return Strip(np.delete(chain.top, backward, 0), np.delete(chain.bottom, backward, 0))


def cut_to_fit(pixels: Pixels, strip: Strip, longer_side: int) -> Pixels:
    scale = longer_side / max(strip.length, strip.height)
    return cut(pixels, strip, (int(scale * strip.length) + 1, int(scale * strip.height) + 1))


def cut(pixels: Pixels, strip: Strip, size_wh: tuple[int, int]) -> Pixels:
    """Sample the strip into a rectangle. Beyond the photo's edge, the edge is repeated."""
    polygon, frame = strip.polygon, np.array(pixels.shape[1::-1])
    start = np.clip(polygon.min(0) - 2, 0, frame - 1).astype(int)
    stop = np.clip(polygon.max(0) + 3, start + 1, frame).astype(int)
    part = pixels[start[1] : stop[1], start[0] : stop[0]]
    scale = max(size_wh[1] / strip.height, size_wh[0] / max(strip.length, 1))
    reduced = rescale(part, 1.2 * scale) if scale < 0.65 else part
    zoom = np.divide(reduced.shape[1::-1], part.shape[1::-1])
    top, bottom = ((edge - start) * zoom - 0.5 for edge in (strip.top, strip.bottom))

    across, down = ((np.arange(count, dtype=np.float32) + 0.5) / count for count in size_wh)
    stations = strip.stations
    upper, lower = (_along(edge, stations, across).T.astype(np.float32) for edge in (top, bottom))
    x, y = upper[:, None] + down[:, None] * (lower - upper)[:, None]
    return cv2.remap(reduced, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _walk(points: Array) -> Array:
    """The distance along a path to each of its points."""
    return np.concatenate([[0], np.hypot(*(points[1:] - points[:-1]).T).cumsum()])


def _along(points: Array, stations: Array, wanted: Array) -> Array:
    return np.column_stack([np.interp(wanted, stations, values) for values in points.T])


_ANGLES = np.radians(np.arange(-45, 45, 0.5))
_AXES = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_NORMALS = np.stack([-np.sin(_ANGLES), np.cos(_ANGLES)])


def fit_along(polygon: Polygon, heading: Array) -> Strip:
    """The enclosing rectangle whose text runs along the unit vector `heading`."""
    axes = np.array([heading, (-heading[1], heading[0])])
    level = polygon @ axes.T
    return Strip.from_outline((box(*np.ptp(level, axis=0)) + level.min(0)) @ axes)


def fit_straight(polygon: Polygon) -> Strip:
    """A small enclosing rectangle. A rounded blob fits any angle, so level ones are preferred."""
    hull = cv2.convexHull(polygon)[:, 0]
    along, across = hull @ _AXES, hull @ _NORMALS
    widths, heights = np.ptp(along, axis=0), np.ptp(across, axis=0)
    best = int(np.argmin(widths * heights * (1 + 0.3 * np.abs(np.sin(2 * _ANGLES)))))
    return fit_along(hull, _AXES[:, best])


def _fit_curved(polygon: Polygon) -> Strip | None:
    """Find the outline's two ends, fit a curve between its sides, and widen that to cover it."""
    count = 64
    closed = np.vstack([polygon, polygon[:1]])
    walked = _walk(closed)
    ring = _along(closed, walked, np.linspace(0, walked[-1], count, endpoint=False))

    # Walk from a point both ways to another: between true ends, the two walkers stay closest.
    starts, spans = (grid.reshape(-1, 1) for grid in np.mgrid[:count, count // 2 - 10 : count // 2])
    progress = np.linspace(0, 1, 21)
    one = ring[np.rint(starts + (spans + 1) * progress).astype(int) % count]
    other = ring[np.rint(starts - (count - spans - 1) * progress).astype(int) % count]
    best = np.argmin(np.square(one - other).sum((1, 2)))
    middle = ((one[best] + other[best]) / 2)[2:-2]
    if middle[0, 0] > middle[-1, 0]:
        middle = middle[::-1]
    distance = _walk(middle)
    if distance[-1] < 1:
        return None
    chord = np.linalg.norm(middle[-1] - middle[0])
    degree = 2 if chord > 0.93 * distance[-1] else 4
    fit = np.polynomial.polynomial.polyfit(distance / distance[-1], middle, degree)

    fine = np.linspace(-0.3, 1.3, 161)
    spine = np.polynomial.polynomial.polyval(fine, fit).T
    heading = np.gradient(spine, axis=0)
    normal = heading[:, ::-1] * (-1, 1) / (np.linalg.norm(heading, axis=1)[:, None] + 1e-9)
    nearest = np.square(ring[:, None] - spine).sum(2).argmin(1)
    offsets = ((ring - spine[nearest]) * normal[nearest]).sum(1)
    up, low = np.percentile(offsets, (6, 94))
    kept = np.rint(np.linspace(nearest.min(), nearest.max(), CURVE_POINTS)).astype(int)
    return Strip(spine[kept] + up * normal[kept], spine[kept] + low * normal[kept])
