"""Renders one word or phrase as a detector would cut it from a photo."""

import cv2
import numpy as np
from numpy.random import Generator

from ...arrays import Array, Pixels
from ...geometry import box
from ...images import rescale
from ..augment import log_uniform, pick
from .lettering import bend, stack_letters, stands_apart
from .materials import ARABIC_SHARE, Materials
from .paint import paint, photograph

HEIGHT = 40


def render_word(materials: Materials, rng: Generator) -> tuple[Pixels, str]:
    """A crop and its logical-order text. A few crops hold no text, so a reader learns to say so."""
    if rng.random() < 0.015:
        size = (int(HEIGHT * log_uniform(rng, 0.7, 5)), HEIGHT)
        return photograph(materials.backgrounds.scenery(size, rng), rng, blur=1), ""
    length = pick((2, 2, 2, 2, 3, 3, 4), rng) if rng.random() < 0.16 else 1
    text, line, style = materials.line(rng.random() < ARABIC_SHARE, length, rng)
    ink = line.ink
    if text.isalpha() and stands_apart(text) and text == text.upper() and rng.random() < 0.08:
        # As a tall region is turned to be read.
        ink = np.rot90(stack_letters(text, style, rng).ink)
    elif rng.random() < 0.12:
        sag = rng.uniform(0.3, 3) * ink.shape[0] / ink.shape[1]
        ink = bend(line, min(sag, 0.9) * pick((-1, 1), rng)).ink
    ink = frame(ink, rng)
    size = (ink.shape[1], ink.shape[0])
    pixels = paint(materials.backgrounds.surface(size, rng), ink, 0.85 * HEIGHT, rng)
    height = log_uniform(rng, 15, HEIGHT) if rng.random() < 0.55 else HEIGHT
    pixels = rescale(pixels, height / HEIGHT)
    return photograph(pixels, rng, blur=0.2 + height / 42), text


def frame(ink: Array, rng: Generator, neighbours: float = 0.17) -> Array:
    """Cut loosely and askew around the ink, catching the edges of neighbouring text and rules."""
    rows, columns = ink.shape
    unit = max(rows, 20)
    canvas = np.pad(np.ascontiguousarray(ink), unit)
    for side in range(4):
        if rng.random() < neighbours:
            gap = unit * rng.uniform(0.12, 0.35) if side < 2 else unit * rng.uniform(-0.05, 0.2)
            sign = (-1, 1)[side % 2]
            slide = rng.uniform(-0.5, 0.5) * columns
            x, y = (sign * (columns + gap), 0) if side < 2 else (slide, sign * (rows + gap))
            move = np.array([[1, 0, unit + x], [0, 1, unit + y]], np.float32)
            canvas = np.maximum(canvas, cv2.warpAffine(ink, move, canvas.shape[::-1]))
    if rng.random() < 0.08:
        y = int(unit + pick((-0.15 * unit, rows + 0.1 * unit), rng))
        canvas[y : y + rng.integers(1, 5)] = 255

    left, top, right, bottom = unit * (rng.beta(1.6, 4, 4) * 0.42 - (0.01, 0.02, 0.01, 0.02))
    corners = box(columns + left + right, rows + top + bottom) + (unit - left, unit - top)
    aspect = (columns + left + right) / (rows + top + bottom) * log_uniform(rng, 0.68, 1.3)
    corners += rng.normal(0, 0.03 * unit, (4, 2))
    if rng.random() < 0.3:  # Slant, which the frame widens to keep whole.
        slant = rng.normal(0, 0.17) * rows
        corners[:, 0] += (min(slant, 0), max(slant, 0), max(-slant, 0), min(-slant, 0))
    if rng.random() < 0.25:  # Tilt, likewise.
        tilt = rng.normal(0, 0.16) * rows
        corners[:, 1] += (min(tilt, 0), min(-tilt, 0), max(-tilt, 0), max(tilt, 0))
    size = (max(8, round(HEIGHT * aspect)), HEIGHT)
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), box(*size))
    return cv2.warpPerspective(canvas, matrix, size)
