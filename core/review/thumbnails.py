"""A failure as a small picture, with the label's outline and the model's."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import ImageColor

from ..arrays import Pixels, Polygon
from ..export import to_jpeg
from ..geometry import bounds, corners
from ..strips import Strip, cut

SIZE = (300, 130)
LABELLED, PREDICTED = "#00b7ff", "#ff0090"


def thumbnail(pixels: Pixels, label: Polygon | None, predictions: Sequence[Polygon]) -> bytes:
    outlines = [(label, LABELLED)] if label is not None else []
    outlines += [(polygon, PREDICTED) for polygon in predictions]
    low, high = bounds(np.concatenate([polygon for polygon, _ in outlines])).reshape(2, 2)
    scale = min(0.78 * (SIZE / np.maximum(high - low, 1)).min(), 4)
    start = (low + high - np.divide(SIZE, scale)) / 2
    view = Strip.from_outline(corners(np.concatenate([start, start + np.divide(SIZE, scale)])))
    picture = cut(pixels, view, SIZE)
    across, down = (start[i] + np.arange(SIZE[i]) / scale for i in (0, 1))
    picture[(down < 0) | (down > pixels.shape[0])] = 22
    picture[:, (across < 0) | (across > pixels.shape[1])] = 22
    for polygon, colour in outlines:
        points = np.rint((polygon - start) * scale).astype(np.int32)
        cv2.polylines(picture, [points], True, ImageColor.getrgb(colour), 2, cv2.LINE_AA)
    return to_jpeg(picture, quality=80)
