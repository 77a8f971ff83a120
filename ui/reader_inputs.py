"""What each reader is shown of a word."""

from collections.abc import Mapping

import numpy as np

from core.arrays import Pixels
from core.rois import cut_roi
from core.runtime.architectures import PATCH, HeadsArchitecture
from core.runtime.readers import Reader
from core.settings import ReaderName
from core.strips import Strip, cut

from .pictures import jpeg

ZOOM = 3
_CAPTIONS: dict[ReaderName, tuple[str, str]] = {
    "ctc": (
        "The crop",
        "Cut along the outline and 32 pixels high, for the CTC head and the Transformer decoder.",
    ),
    "patch": (
        "The patch grid",
        "Each square of 16 by 16 pixels is one token for the patch Transformer.",
    ),
    "pan-lstm": (
        "The masked RoI",
        "PAN++'s heads read the detector's features in the upright box, without the dark part.",
    ),
}


def inputs_html(readers: Mapping[ReaderName, Reader], pixels: Pixels, strip: Strip) -> str:
    figures = []
    for name, (title, caption) in _CAPTIONS.items():
        if name not in readers:
            continue
        picture = as_seen(readers[name], pixels, strip, ZOOM)
        if name == "patch":
            picture[:: ZOOM * PATCH] = picture[:, :: ZOOM * PATCH] = (255, 0, 144)
            picture[1 :: ZOOM * PATCH] = picture[:, 1 :: ZOOM * PATCH] = 255
        image = f'<img class="crop" alt="{title}" src="{jpeg(picture)}">'
        figures.append(f'<figure><b>{title}</b><p class="purpose">{caption}</p>{image}</figure>')
    return f'<div class="inputs">{"".join(figures)}</div>'


def as_seen(reader: Reader, pixels: Pixels, strip: Strip, zoom: int) -> Pixels:
    width, height = reader.crop_size(strip)
    if not isinstance(reader.architecture, HeadsArchitecture):
        return cut(pixels, strip, (zoom * width, zoom * height))
    roi = cut_roi(pixels, strip, (zoom * width, zoom * height))
    return np.where(roi[..., 3:] > 0, roi[..., :3], roi[..., :3] // 6)
