"""White, coloured and photographic surfaces to write on."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ...arrays import Array, Pixels
from ...formats.labels import Label
from ...images import load_named, rescale
from ..augment import log_uniform, pick

MAX_PHOTOS = 500
PATCH = 384
LUMA = np.array([0.299, 0.587, 0.114])


def random_colour(rng: Generator) -> Array:
    """Signs are often white, black or strongly coloured."""
    kind = rng.random()
    if kind < 0.45:
        grey = rng.uniform(205, 255) if kind < 0.27 else rng.uniform(0, 55)
        return (grey + rng.uniform(-10, 10, 3)).clip(0, 255)
    return 255 * rng.beta(0.7, 0.7, 3)


def contrasting(colour: Array, rng: Generator, least: float) -> Array:
    """A colour whose brightness differs from `colour`'s by at least `least` (under 120)."""
    while abs(((other := random_colour(rng)) - colour) @ LUMA) < least:
        pass
    return other


def smooth_noise(size_wh: tuple[int, int], cells: int, rng: Generator) -> Array:
    """(height, width) float32 in 0 to 1, with about `cells` changes along each side."""
    return cv2.resize(rng.random((cells, cells), np.float32), size_wh)


def mix(under: Pixels, over: Pixels, alpha: Array) -> Pixels:
    return cv2.blendLinear(under, over, 1 - alpha, alpha)


def flat(colour: Array, size_wh: tuple[int, int]) -> Pixels:
    return cv2.repeat(colour.astype(np.uint8).reshape(1, 1, 3), size_wh[1], size_wh[0])


class Backgrounds:
    def __init__(self, photos: Sequence[tuple[Path, Sequence[Label]]], rng: Generator) -> None:
        """Keeps square patches of the photos that lie clear of every label."""
        self.patches = [
            patch
            for index in rng.permutation(len(photos))[:MAX_PHOTOS]
            for patch in _clear_patches(load_named(photos[index][0]), photos[index][1], rng)
        ]

    def surface(self, size_wh: tuple[int, int], rng: Generator) -> Pixels:
        """What a word is written on: plain, shaded, or with a photo showing through."""
        kind = rng.random()
        plain = flat(np.full(3, 255) if kind < 0.06 else random_colour(rng), size_wh)
        if kind < 0.45:
            return plain
        if kind < 0.6:
            shade = smooth_noise(size_wh, int(rng.integers(2, 6)), rng) * rng.uniform(0.1, 0.6)
            return mix(plain, flat(random_colour(rng), size_wh), shade)
        share = min(1.0, rng.uniform(0.2, 1.4))
        return cv2.addWeighted(plain, 1 - share, self.scenery(size_wh, rng), share, 0)

    def scenery(self, size_wh: tuple[int, int], rng: Generator) -> Pixels:
        """Part of a photo, or made-up clutter when there are no photos."""
        if not self.patches:
            return _clutter(size_wh, rng)
        patch = pick(self.patches, rng)
        side = len(patch)
        zoom = min(side / max(size_wh), log_uniform(rng, 0.7, 3))
        width, height = (max(1, int(length * zoom)) for length in size_wh)
        x, y = rng.integers(side - width + 1), rng.integers(side - height + 1)
        return cv2.resize(patch[y : y + height, x : x + width], size_wh)


def _clear_patches(pixels: Pixels, labels: Sequence[Label], rng: Generator) -> list[Pixels]:
    height, width = pixels.shape[:2]
    boxes = np.array([[*x.polygon.min(0), *x.polygon.max(0)] for x in labels]).reshape(-1, 4)
    patches = []
    for fraction in np.linspace(0.9, 0.3, 40):
        side = max(1, int(fraction * min(height, width)))
        x, y = rng.integers(width - side + 1), rng.integers(height - side + 1)
        if not ((boxes[:, :2] < (x + side, y + side)) & (boxes[:, 2:] > (x, y))).all(1).any():
            patches.append(rescale(pixels[y : y + side, x : x + side], min(1, PATCH / side)))
            boxes = np.vstack([boxes, (x, y, x + side, y + side)])
    return patches[:3]


def _clutter(size_wh: tuple[int, int], rng: Generator) -> Pixels:
    canvas = flat(random_colour(rng), size_wh)
    for _ in range(rng.integers(2, 12)):
        corners = (rng.uniform(-0.3, 1.3, (3, 2)) * size_wh).astype(np.int32)
        cv2.fillPoly(canvas, [corners], random_colour(rng).tolist(), cv2.LINE_AA)
    return mix(canvas, flat(random_colour(rng), size_wh), 0.6 * smooth_noise(size_wh, 12, rng))
