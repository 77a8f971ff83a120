"""Draws the maps that the detector should predict."""

from collections.abc import Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from ..arrays import Array
from ..formats.labels import Label
from ..geometry import fill, outlines, to_shape
from ..runtime.architectures import MAP_STRIDE, DetectorArchitecture

MAX_INSTANCES = 255


def detector_targets(
    labels: Sequence[Label], size: int, architecture: DetectorArchitecture
) -> dict[str, Array]:
    """Square uint8 maps for an input of `size` pixels.

    `instances` and `kernels` number the words from 1. `classes` is 0 for background, 1 for text
    and 2 for boundary. `known` is 0 inside ignored regions. `crowded` is 1 in the narrow gaps
    between words.
    """
    # Drawn at full size and then sampled, because filling takes in every cell an edge touches.
    instances, kernels, classes, unknown, first, last = np.zeros((6, size, size), np.uint8)
    shapes = []
    for label in labels:
        if label.ignored:
            fill(unknown, label.polygon, 1)
        else:
            shapes.append(to_shape(label.polygon))
    # Small words go last, so that a large neighbour's outline cannot erase them.
    shapes = sorted((s for s in shapes if s.area > 0), key=lambda s: -s.area)[:MAX_INSTANCES]
    for number, shape in enumerate(shapes, 1):
        _paint(instances, shape, number)
    classes[instances > 0] = 2
    for number, shape in enumerate(shapes, 1):
        girth = shape.area / shape.length
        text = _inset(shape, architecture.rim * girth + architecture.rim_pixels)
        _paint(instances, text, number)
        _paint(classes, text, 1)
        depth = (1 - architecture.kernel_ratio**2) * girth
        _paint(kernels, _inset(shape, min(depth, architecture.max_inset or depth)), number)
    halos = [s.buffer(0.6 * s.area / s.length, join_style="mitre") for s in shapes]
    for number in range(len(halos)):
        _paint(last, halos[number], number + 1)
        _paint(first, halos[-1 - number], len(halos) - number)
    crowded = ((first != last) & (classes != 1)).astype(np.uint8)
    known = ((unknown == 0) | (kernels > 0)).astype(np.uint8)
    maps = {"instances": instances, "kernels": kernels, "classes": classes}
    maps |= {"known": known, "crowded": crowded}
    return {name: full[::MAP_STRIDE, ::MAP_STRIDE] for name, full in maps.items()}


def _inset(shape: BaseGeometry, depth: float) -> BaseGeometry:
    inner = shape.buffer(-depth, join_style="mitre")
    return shape if inner.is_empty else inner


def _paint(canvas: Array, shape: BaseGeometry, value: int) -> None:
    # Every cell is sampled at its first pixel, which lies this far before the cell's centre.
    for outline in outlines(shape):
        fill(canvas, outline - (MAP_STRIDE - 1) / 2, value)
