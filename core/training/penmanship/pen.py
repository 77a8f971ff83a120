"""Draws a glyph in ink, with the small changes that make one hand into many."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from ...arrays import Array
from ..augment import log_uniform
from .glyphs import Glyph, Scan
from .pressure import pressed
from .variation import bent

FINE = 2
"""Ink is drawn this many times larger, and then reduced."""
MOST_INK = 0.42
"""The share of its square that a character's lines may take. More would be a blot."""
_SHIFT = 3
_PRESSURES = (0.42, 0.64, 0.86)
"""Where one shade of ink gives way to the next."""


@dataclass(frozen=True)
class Pen:
    width: float
    """As a share of a character's size."""
    darkness: float
    lightness: float
    """How much ink is left where the pen is pressed least."""


def random_pen(rng: Generator) -> Pen:
    """From a fine ballpoint to a marker."""
    width = log_uniform(rng, 0.028, 0.07) if rng.random() < 0.88 else rng.uniform(0.06, 0.12)
    return Pen(width, rng.uniform(0.42, 1), rng.uniform(0.2, 0.8))


class Trail(NamedTuple):
    pieces: Array
    """(K, 2, 2): where each starts and ends."""
    pressure: Array


@dataclass(frozen=True)
class Mark:
    """A glyph at its final size, with its top left at the origin."""

    glyph: Scan | Trail
    size_wh: Array

    def draw(self, ink: Array, corner: Array, pen: Pen, unit: float) -> None:
        """`ink` is `FINE` times the page's size, and `unit` is a character's size."""
        if isinstance(self.glyph, Scan):
            x, y = (FINE * corner).astype(int).clip(0)
            part = ink[y : y + len(self.glyph.ink), x : x + self.glyph.ink.shape[1]]
            drawn = self.glyph.ink[: part.shape[0], : part.shape[1]] * pen.darkness
            np.maximum(part, drawn.astype(np.uint8), out=part)
            return
        pieces, pressure = self.glyph
        length = np.hypot(*(pieces[:, 1] - pieces[:, 0]).T).sum() + 1
        width = FINE * min(pen.width * unit, MOST_INK * max(*self.size_wh, unit / 2) ** 2 / length)
        fixed = (((pieces + corner) * FINE - 0.5) * 2**_SHIFT).astype(np.int32)
        levels = np.digitize(pressure, _PRESSURES)
        for level, share in enumerate(np.arange(len(_PRESSURES) + 1) / len(_PRESSURES)):
            lines: Any = fixed[levels == level]
            dark = 255 * pen.darkness * (pen.lightness + (1 - pen.lightness) * share)
            thickness = max(round(width * (0.45 + 0.55 * share) - 0.5), 1)
            cv2.polylines(ink, lines, False, dark, thickness, shift=_SHIFT)


def shape(glyph: Glyph, size: float, matrix: Array, spread: float, rng: Generator) -> Mark:
    """`glyph` bent a little, put through the 2×2 `matrix`, with a longer side of `size`. With
    `spread`, it is wider."""
    matrix = matrix + 0.06 * rng.standard_normal((2, 2))
    if isinstance(glyph, Scan):
        height, width = glyph.ink.shape
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)]) @ matrix.T
        scale = FINE * size / np.ptp(corners, axis=0).max()
        affine = scale * np.column_stack([matrix, -corners.min(0)])
        drawn = cv2.warpAffine(glyph.ink, affine, (int(FINE * size) + 1,) * 2)
        x, y, width, height = cv2.boundingRect((drawn > 50).astype(np.uint8))
        return Mark(Scan(drawn[y : y + height, x : x + width]), np.array([width, height]) / FINE)
    pieces, pressure = pressed(bent(glyph, spread, rng), rng)
    points = pieces.reshape(-1, 2) @ matrix.T
    points -= points.min(0)
    extent = points.max(0)
    scale = size / max(extent[0] / (1 + 0.6 * spread), extent[1], 1e-3)
    return Mark(Trail(scale * points.reshape(pieces.shape), pressure), extent * scale)
