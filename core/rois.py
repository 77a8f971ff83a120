"""A word as PAN++'s heads take it: the upright box around it, with the word's mask."""

import math

import numpy as np

from .arrays import Array, Pixels
from .geometry import fill
from .strips import Strip, cut, fit_along


def cut_roi(pixels: Pixels, strip: Strip, size_wh: tuple[int, int], tilt: float = 0) -> Array:
    """(height, width, 4) uint8, with the mask last. The box is turned by quarter turns, so that
    the text runs about left to right, and then by `tilt` radians."""
    across, down = strip.spine[-1] - strip.spine[0]
    angle = round(math.atan2(down, across) / (math.pi / 2)) * math.pi / 2 + tilt
    heading = np.array([math.cos(angle), math.sin(angle)])
    frame = fit_along(strip.polygon, heading)
    inside = (strip.polygon - frame.top[0]) @ np.array([heading, (-heading[1], heading[0])]).T
    mask = np.zeros(size_wh[::-1], np.uint8)
    fill(mask, inside * size_wh / (max(frame.length, 1e-3), frame.height), 255)
    return np.dstack([cut(pixels, frame, size_wh), mask])
