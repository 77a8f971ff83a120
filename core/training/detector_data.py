"""Endless batches of augmented square crops from labelled photos."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from ..arrays import Array, Pixels
from ..formats.folders import read_photos
from ..formats.labels import Label, LabelledPhoto
from ..geometry import box, thickness, transform
from ..images import rescale
from ..runtime.architectures import PADDING, DetectorArchitecture
from .augment import log_uniform, recolour, soften
from .batches import Batches
from .photos import PhotoCache
from .recipe import Source
from .targets import detector_targets

WORD_HEIGHTS = (13, 130)
"""The range, in pixels, into which the word that a crop is taken around is scaled."""
SMALLEST_WORD = 6
"""Thinner words are ignored: nothing could read them."""


class DetectorBatches(Batches):
    def __init__(
        self,
        sources: Sequence[Source],
        size: int,
        architecture: DetectorArchitecture,
        cache: PhotoCache,
    ) -> None:
        super().__init__(sources, size)
        self.architecture, self.cache = architecture, cache
        self.photos = [read_photos(source.folder) for source in sources]
        # Photos with many words have more to teach, but must not crowd out the rest.
        weights = [np.sqrt([1 + len(p.labels) for p in photos]) for photos in self.photos]
        self.chances = [weight / weight.sum() for weight in weights]

    def make(self, rng: Generator) -> dict[str, Array]:
        samples, side = [], self.architecture.crop
        for source in self.pick_sources(rng):
            photo = self.photos[source][
                rng.choice(len(self.photos[source]), p=self.chances[source])
            ]
            pixels, labels = random_crop(self.cache[photo.path], photo, side, rng)
            samples.append(
                {
                    "pixels": soften(recolour(pixels, rng, invert=0.08), rng, chance=0.15),
                    "words": np.array(not photo.whole_lines),
                    **detector_targets(labels, side, self.architecture),
                }
            )
        return {key: np.stack([sample[key] for sample in samples]) for key in samples[0]}


def random_crop(
    pixels: Pixels, photo: LabelledPhoto, side: int, rng: Generator
) -> tuple[Pixels, list[Label]]:
    """A scaled and turned square of the photo, usually around a word, and the labels in it."""
    height, width = pixels.shape[:2]
    scale = min(1000 / max(height, width), 1.1) * log_uniform(rng, 0.55, 1.4)
    words = [label for label in photo.labels if not label.ignored]
    if words and rng.random() < 0.76:
        word = words[rng.integers(len(words))].polygon
        word_height = max(thickness(word), 4)
        wanted = scale * word_height
        if rng.random() < 0.12:  # Large letters have wide gaps, at which words tend to break.
            wanted = max(wanted, min(rng.uniform(50, 120), 2.5 * word_height))
        scale = float(np.clip(wanted, *WORD_HEIGHTS)) / word_height
        centre = word.mean(0) + rng.uniform(-0.35, 0.35, 2) * side / scale
    else:
        if rng.random() < 0.3:  # Large words are looked for from further off, among everything.
            scale *= 0.5
        centre = rng.random(2) * (width, height)
    # Stay mostly inside the photo, since padding teaches nothing.
    margin = np.minimum(0.45 * side / scale, (width / 2, height / 2))
    centre = np.clip(centre, margin, (width, height) - margin)

    turn = rng.choice(3, p=(0.78, 0.15, 0.07))
    degrees = (rng.normal(0, 5), rng.uniform(-50, 50), rng.normal(90 * rng.integers(1, 4), 10))
    stretch = log_uniform(rng, 0.85, 1.18)
    linear = cv2.getRotationMatrix2D((0, 0), degrees[turn], scale)[:, :2]
    linear = linear @ np.array([[stretch, rng.normal(0, 0.06)], [0, 1 / stretch]])
    matrix = np.column_stack([linear, side / 2 - linear @ centre])

    labels = []
    for label in photo.labels:
        polygon = transform(label.polygon, matrix)
        if (polygon.max(0) > 0).all() and (polygon.min(0) < side).all():
            ignored = label.ignored or thickness(polygon) < SMALLEST_WORD
            labels.append(replace(label, polygon=polygon, ignored=ignored))
    return _warp(pixels, matrix, scale, side), labels


def _warp(pixels: Pixels, matrix: Array, scale: float, side: int) -> Pixels:
    """Warp only the part that is needed, reducing it first so that it does not alias."""
    corners = transform(box(side, side), cv2.invertAffineTransform(matrix))
    left, top = np.maximum(corners.min(0), 0).astype(int)
    right, bottom = np.ceil(corners.max(0)).astype(int)
    part = pixels[top:bottom, left:right]
    reduced = rescale(part, scale) if scale < 0.7 else part
    linear = matrix[:, :2] * np.divide(part.shape[1::-1], reduced.shape[1::-1])
    # OpenCV counts from pixel centres, and polygons from pixel corners.
    shift = matrix @ (left, top, 1) + linear @ (0.5, 0.5) - 0.5
    return cv2.warpAffine(
        reduced, np.column_stack([linear, shift]), (side, side), borderValue=PADDING
    )
