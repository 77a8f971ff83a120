"""Compressed pictures for the browser, as data URIs."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageColor

from core.arrays import Array, Pixels
from core.export import to_jpeg
from core.images import rescale
from core.postprocess.trace import Trace

PREVIEW_SIDE = 1800

BACKGROUND, TEXT, BOUNDARY = "#440154", "#35b779", "#fde725"
ADDED, PROTECTED, UNCLAIMED = "#e8590c", "#74c0fc", "#8d8d99"
KERNELS = ("#56b4e9", "#e69f00", "#2fd3a5", "#f0e442", "#f19bd0", "#ff7a45", "#b3a2ff")
NIGHT = "#16161d"


def jpeg(pixels: Pixels) -> str:
    return _data_uri("jpeg", to_jpeg(pixels, quality=85))


def preview(pixels: Pixels) -> str:
    return jpeg(rescale(pixels, min(1, PREVIEW_SIDE / max(pixels.shape))))


def classes(trace: Trace) -> str:
    return _indexed(trace.steps["classes"], (BACKGROUND, TEXT, BOUNDARY))


def dilated_boundaries(trace: Trace) -> str:
    steps = trace.steps
    indices = steps["classes"].copy()
    indices[steps["dilated"] & (indices != 2)] = 3
    indices[steps["protected"]] = 4
    return _indexed(indices, (BACKGROUND, TEXT, BOUNDARY, ADDED, PROTECTED))


def kernels(trace: Trace) -> str:
    """Each kernel in a bright colour, and the pixels that it gathered in a darker shade of it."""
    steps, count = trace.steps, len(KERNELS)
    indices = steps["text"].astype(np.uint8)
    for labels, first in ((steps["instances"], 2 + count), (steps["kernels"], 2)):
        inside = labels > 0
        indices[inside] = first + labels[inside] % count
    return _indexed(indices, (NIGHT, UNCLAIMED, *KERNELS, *map(darker, KERNELS)))


def darker(colour: str) -> str:
    return "#" + "".join(f"{value // 2:02x}" for value in ImageColor.getrgb(colour))


def _indexed(indices: Array, colours: Sequence[str]) -> str:
    image = Image.fromarray(indices)
    image.putpalette([value for colour in colours for value in ImageColor.getrgb(colour)])
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return _data_uri("png", file.getvalue())


def _data_uri(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
