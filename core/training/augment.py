"""Changes of colour, light and sharpness that leave labels true."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from ..arrays import Array, Pixels
from ..images import rescale, resize

T = TypeVar("T")


def pick(items: Sequence[T], rng: Generator) -> T:
    return items[int(rng.integers(len(items)))]


def weighted(cumulative: Array, rng: Generator) -> int:
    """An index, drawn by weights that have been summed up to each."""
    return int(cumulative.searchsorted(rng.random() * cumulative[-1]))


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def recolour(pixels: Pixels, rng: Generator, invert: float) -> Pixels:
    """Shift hue, saturation, contrast and brightness; make a negative with chance `invert`."""
    saturation = 0.0 if rng.random() < 0.08 else rng.uniform(0.6, 1.3)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    if rng.random() < 0.4:
        mix = mix[rng.permutation(3)]
    gain = rng.uniform(0.6, 1.25) * rng.uniform(0.92, 1.08, 3)
    if rng.random() < invert:
        gain = -gain
    offset = 128 * (1 - gain) + rng.uniform(-30, 30)
    return cv2.transform(pixels, np.column_stack([mix * gain[:, None], offset]))


def shake(pixels: Pixels, reach: int, rng: Generator) -> Pixels:
    """Blur along a line in any direction, `reach` pixels each way, as a moving camera does."""
    path = np.zeros((2 * reach + 1,) * 2, np.float32)
    start = int(rng.integers(len(path)))
    cv2.line(path, (0, start), (2 * reach, 2 * reach - start), 1)
    return cv2.filter2D(pixels, -1, (path if rng.random() < 0.5 else path.T) / path.sum())


def soften(pixels: Pixels, rng: Generator, chance: float) -> Pixels:
    """With the given chance, blur the picture or lose some of its resolution."""
    if rng.random() >= chance:
        return pixels
    if rng.random() < 0.5:
        return cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.4, 1.0))
    return resize(rescale(pixels, rng.uniform(0.5, 0.85)), (pixels.shape[1], pixels.shape[0]))
