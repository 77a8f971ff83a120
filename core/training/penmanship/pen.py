"""Draws a glyph in ink, with the small changes that make one hand into many."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from ...arrays import Array
from ..augment import log_uniform
from .glyphs import Glyph, Scan, Strokes
from .variation import bent

FINE = 2
"""Ink is drawn this many times larger, and then reduced."""
_SHIFT = 3


@dataclass(frozen=True)
class Pen:
    width: float
    """As a share of a character's size."""
    darkness: float
    lightness: float
    """How much ink is left where the pen is pressed least."""


def random_pen(rng: Generator) -> Pen:
    """From a fine ballpoint to a marker."""
    width = log_uniform(rng, 0.028, 0.07) if rng.random() < 0.9 else rng.uniform(0.06, 0.105)
    return Pen(width, rng.uniform(0.55, 1), rng.uniform(0.4, 1))


@dataclass(frozen=True)
class Mark:
    """A glyph at its final size, with its top left at the origin."""

    glyph: Glyph
    size_wh: Array

    def draw(self, ink: Array, corner: Array, pen: Pen, unit: float, rng: Generator) -> None:
        """`ink` is `FINE` times the page's size, and `unit` is a character's size."""
        if isinstance(self.glyph, Scan):
            x, y = (FINE * corner).astype(int).clip(0)
            part = ink[y : y + len(self.glyph.ink), x : x + self.glyph.ink.shape[1]]
            drawn = self.glyph.ink[: part.shape[0], : part.shape[1]] * pen.darkness
            np.maximum(part, drawn.astype(np.uint8), out=part)
            return
        points = (((self.glyph.points + corner) * FINE - 0.5) * 2**_SHIFT).astype(np.int32)
        segments: Any = np.stack([points[:-1], points[1:]], axis=1)[self.glyph.joined]
        noise = rng.random(len(segments) + 2)
        # A pen that moves up the page is mostly on its way to the next stroke, and hardly touches.
        rising = segments[:, 1, 1] < segments[:, 0, 1] - 0.15 * unit * FINE * 2**_SHIFT
        pressed = noise[:-2] + noise[1:-1] + noise[2:] > 1.2 + 0.7 * rising
        width, dark = FINE * pen.width * unit, 255 * pen.darkness
        thin = max(round(width * (0.45 + 0.5 * pen.lightness) - 0.5), 1)
        cv2.polylines(ink, segments, False, dark * pen.lightness, thin, shift=_SHIFT)
        cv2.polylines(ink, segments[pressed], False, dark, max(round(width - 0.5), 1), shift=_SHIFT)


def shape(glyph: Glyph, size: float, matrix: Array, spread: float, rng: Generator) -> Mark:
    """`glyph` bent a little, put through the 2×2 `matrix`, with a longer side of `size`. With
    `spread`, it is wider."""
    matrix = matrix + 0.075 * rng.standard_normal((2, 2))
    if isinstance(glyph, Scan):
        height, width = glyph.ink.shape
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)]) @ matrix.T
        scale = FINE * size / np.ptp(corners, axis=0).max()
        affine = scale * np.column_stack([matrix, -corners.min(0)])
        drawn = cv2.warpAffine(glyph.ink, affine, (int(FINE * size) + 1,) * 2)
        x, y, width, height = cv2.boundingRect((drawn > 50).astype(np.uint8))
        return Mark(Scan(drawn[y : y + height, x : x + width]), np.array([width, height]) / FINE)
    points, joined = bent(glyph, spread, rng)
    points = points @ matrix.T
    points -= points.min(0)
    extent = points.max(0)
    scale = size / max(extent[0] / (1 + 0.6 * spread), extent[1], 1e-3)
    return Mark(Strokes(points * scale, joined), extent * scale)
