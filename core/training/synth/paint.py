"""Puts ink on a surface, and photographs the result."""

import cv2
import numpy as np
from numpy.random import Generator

from ...arrays import Array, Pixels
from ..augment import shake
from .backgrounds import contrasting, flat, mix, random_colour, smooth_noise


def paint(surface: Pixels, ink: Array, text_height: float, rng: Generator) -> Pixels:
    """Colour `ink` so that it stands out, at times with an outline, a shadow or depth."""
    size = (ink.shape[1], ink.shape[0])
    mean, spread = (values.ravel() for values in cv2.meanStdDev(surface, mask=ink))
    colour = contrasting(mean, rng, min(45 + 1.3 * spread.mean(), 105))
    effect = rng.random()
    reach = max(1, round(text_height * rng.uniform(0.025, 0.075)))
    if effect < 0.16 or spread.mean() > 55:
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2)
        if rng.random() < 0.3:  # The outline alone sets the letters off.
            colour = random_colour(rng)
        edge = flat(contrasting(colour, rng, 90), size)
        surface = mix(surface, edge, _alpha(cv2.dilate(ink, disc)))
    elif effect < 0.32:
        trail = np.zeros((2 * reach + 3,) * 2, np.uint8)
        centre = np.array([reach + 1] * 2)
        cv2.line(trail, centre.tolist(), rng.integers(0, len(trail), 2).tolist(), 1)
        shadow = cv2.dilate(ink, trail)
        if rng.random() < 0.5:
            shadow = cv2.blur(shadow, (2 * reach + 1,) * 2)
        shade = mean * rng.uniform(0, 0.5) if colour.mean() > 90 else contrasting(colour, rng, 60)
        surface = mix(surface, flat(shade, size), _alpha(shadow))
    fill = flat(colour, size)
    if rng.random() < 0.2:
        second = flat(random_colour(rng), size)
        fill = mix(fill, second, 0.5 * smooth_noise(size, int(rng.integers(2, 9)), rng))
    alpha = _alpha(ink)
    if rng.random() < 0.08:  # Worn paint.
        alpha *= (smooth_noise(size, int(rng.integers(8, 30)), rng) * 2.2 + 0.1).clip(0, 1)
    return mix(surface, fill, alpha)


def photograph(pixels: Pixels, rng: Generator, blur: float) -> Pixels:
    """Add uneven light, glare, blur of up to `blur` pixels, sharpening and sensor noise."""
    size = (pixels.shape[1], pixels.shape[0])
    if rng.random() < 0.4:
        light = flat(np.full(3, 255 * (rng.random() < 0.4)), size)
        falloff = smooth_noise(size, int(rng.integers(2, 5)), rng) ** 2
        pixels = mix(pixels, light, falloff * rng.uniform(0.2, 0.7))
    lens = rng.random()
    if lens < 0.5:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.3, 1) * blur)
    elif lens < 0.6:
        pixels = shake(pixels, max(1, round(rng.uniform(0.5, 1.6) * blur)), rng)
    if rng.random() < 0.2:
        pixels = cv2.addWeighted(pixels, 1.7, cv2.GaussianBlur(pixels, (0, 0), 1.2), -0.7, 0)
    if rng.random() < 0.5:
        noise = rng.standard_normal((*pixels.shape[:2], 1), np.float32) * rng.uniform(1, 8)
        pixels = (pixels + noise).clip(0, 255).astype(np.uint8)
    return pixels


def _alpha(ink: Array) -> Array:
    return ink.astype(np.float32) / 255
