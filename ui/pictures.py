"""Compressed pictures for the browser, as data URIs."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageColor

from core.arrays import Array, Labels, Mask, Pixels
from core.export import to_jpeg
from core.images import rescale
from core.postprocess.trace import Trace

PREVIEW_SIDE = 1800

BACKGROUND, TEXT, BOUNDARY = "#440154", "#35b779", "#fde725"
CHANGED, PROTECTED, UNCLAIMED = "#ff5c1f", "#74c0fc", "#8d8d99"
KERNELS = ("#56b4e9", "#e69f00", "#2fd3a5", "#f0e442", "#f19bd0", "#ff7a45", "#b3a2ff")
NIGHT, CLEAR = "#16161d", "#00000000"
WORD, LEFT_OUT, MARKED = "#ff0090", "#00b7ff", "#ffffff"
GROWN, BOXED = "#2b5a74", "#0072b2"
CLASS_KEY = {"background": BACKGROUND, "text": TEXT, "boundary": BOUNDARY}
KERNEL_KEY = {"kernel": KERNELS[0], "grown": GROWN, "unclaimed": UNCLAIMED}


def jpeg(pixels: Pixels) -> str:
    return data_uri("jpeg", to_jpeg(pixels, quality=85))


def reduced(pixels: Pixels, side: int = PREVIEW_SIDE) -> Pixels:
    return rescale(pixels, min(1, side / max(pixels.shape)))


def classes(indices: Array) -> str:
    return indexed(indices, (BACKGROUND, TEXT, BOUNDARY))


def dilated_boundaries(trace: Trace) -> str:
    steps = trace.steps
    return layered(
        BACKGROUND,
        (steps["text"], TEXT),
        (steps["dilated"], CHANGED),
        (steps["boundary"], BOUNDARY),
        (steps["protected"], PROTECTED),
    )


def kernels(text: Mask, kernels: Labels, instances: Labels) -> str:
    """Each kernel in a bright colour, and the pixels that it gathered in a darker shade of it."""
    count, indices = len(KERNELS), text.astype(np.uint8)
    for labels, first in ((instances, 2 + count), (kernels, 2)):
        inside = labels > 0
        indices[inside] = first + labels[inside] % count
    return indexed(indices, (NIGHT, UNCLAIMED, *KERNELS, *map(darker, KERNELS)))


def layered(ground: str, *layers: tuple[Mask, str]) -> str:
    """Each mask in its colour, over those before it."""
    indices = np.zeros(layers[0][0].shape, np.uint8)
    for number, (mask, _) in enumerate(layers, 1):
        indices[mask] = number
    return indexed(indices, (ground, *(colour for _, colour in layers)))


def ramp(chances: Array, colour: str) -> str:
    """Probabilities, from the dark ground at 0 to `colour` at 1."""
    shades = np.linspace(ImageColor.getrgb(NIGHT), ImageColor.getrgb(colour), 64).astype(int)
    return indexed(levels(chances, 0, 1) >> 2, [f"rgb{tuple(shade)}" for shade in shades.tolist()])


def levels(values: Array, low: float, high: float) -> Array:
    return ((values - low) * (255 / (high - low)) + 0.5).clip(0, 255).astype(np.uint8)


def darker(colour: str) -> str:
    return "#" + "".join(f"{value // 2:02x}" for value in ImageColor.getrgb(colour))


def indexed(indices: Array, colours: Sequence[str]) -> str:
    image = Image.fromarray(indices)
    image.putpalette(
        [v for colour in colours for v in Image.new("RGBA", (1, 1), colour).tobytes()], "RGBA"
    )
    return _png(image)


def lossless(values: Array) -> str:
    """Grey or RGB bytes, exactly."""
    return _png(Image.fromarray(values))


def _png(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return data_uri("png", file.getvalue())


def data_uri(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
