"""What is written on, and how it is lit, photographed or scanned. Everything is grey."""

from collections.abc import Callable, Iterable, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from ...arrays import Array
from ..augment import log_uniform, shake
from ..synth.backgrounds import smooth_noise


def rule(
    ink: Array,
    unders: Iterable[float],
    posts: Iterable[float],
    slope: float,
    rng: Generator,
    spans: Sequence[Sequence[float]] = (),
) -> None:
    """Draw lines across the page at the heights `unders`, and down it at `posts`: the whole way,
    or from each top to each bottom in `spans`."""
    height, width = ink.shape
    dark, thickness = int(rng.uniform(30, 255)), int(rng.integers(1, 4))
    lines = [[(0, y), (width, y + slope * width)] for y in unders]
    across, ends = len(lines), spans or [(-height, 2 * height)]
    lines += [[(x, y + slope * x) for y in span] for x in posts for span in ends]
    rules = np.zeros_like(ink)
    cv2.polylines(rules, list(np.array(lines, np.int32)), False, dark, thickness)
    if rng.random() < 0.15:
        rules[:, np.arange(width) % 16 < 7] = 0
    if len(lines) == across and rng.random() < 0.6:  # Where a rule ends, it looks like 一.
        left, right = (width * rng.uniform(0, 0.35, 2)).astype(int)
        rules[:, :left] = rules[:, width - right :] = 0
    np.maximum(ink, rules, out=ink)


def on_paper(ink: Array, clutter: Callable[[], Array] | None, rng: Generator) -> Array:
    """`ink`, uint8 with 0 for none, as a camera or a scanner would give it."""
    size = (ink.shape[1], ink.shape[0])
    cover = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.25, 0.55)).astype(np.float32) / 255
    if rng.random() < 0.6:  # Pencil's grain, and ink that runs thin.
        grain = cv2.resize(rng.random((size[1] // 3, size[0] // 3), np.float32), size)
        cover *= 1 - rng.uniform(0.1, 0.6) * grain
    if rng.random() < 0.22:
        return _binarised(cover, rng)
    paper = np.full(ink.shape, rng.uniform(170, 255), np.float32)
    if clutter and rng.random() < 0.1:
        paper += rng.uniform(0.1, 0.5) * (clutter() - paper)
    if rng.random() < 0.08:  # Writing that shows through from the back, or was wiped off.
        paper *= 1 - rng.uniform(0.05, 0.2) * cv2.blur(cover[::-1, ::-1], (4, 4))
    grey: Array = paper * (1 - cover)
    if rng.random() < 0.35:  # A shadow, soft or sharp, or the glare on a whiteboard.
        edge = (smooth_noise(size, int(rng.integers(2, 5)), rng) - 0.5) * log_uniform(rng, 1, 25)
        grey += (
            rng.uniform(0.15, 0.6) * (edge + 0.5).clip(0, 1) * (255 * (rng.random() < 0.25) - grey)
        )
    if rng.random() < 0.15:  # Low light.
        grey *= rng.uniform(0.2, 0.6)
    lens = rng.random()
    if lens < 0.24:
        grey = cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.5, 1))
    elif lens < 0.27:
        grey = shake(grey, 1, rng)
    if rng.random() < 0.4:
        grey += (rng.random(ink.shape, np.float32) - 0.5) * (rng.uniform(0.02, 0.14) * grey.mean())
    return _speckled(grey.clip(0, 255).astype(np.uint8), rng, chance=0.1)


def _binarised(cover: Array, rng: Generator) -> Array:
    """Thresholded at this size, or at a finer one and then reduced."""
    zoom = 1 if rng.random() < 0.4 else 1.6
    fine = cv2.resize(cover, None, fx=zoom, fy=zoom)
    darkest = cv2.dilate(fine, np.ones((9, 9), np.uint8))
    black = fine > np.maximum(darkest * rng.uniform(0.22, 0.55), 0.08)
    grey = cv2.resize(np.where(black, np.uint8(0), np.uint8(255)), cover.shape[::-1])
    return _speckled(grey, rng, chance=0.1)


def _speckled(grey: Array, rng: Generator, chance: float) -> Array:
    if rng.random() < chance:
        spots = rng.integers(grey.size, size=int(grey.size * log_uniform(rng, 0.004, 0.05)))
        flat = grey.reshape(-1)
        toward = 255 * (rng.random(len(spots)) < 0.4) - flat[spots].astype(int)
        flat[spots] = flat[spots] + toward * rng.uniform(0.2, 1, len(spots)) ** rng.uniform(0, 2)
    return grey
