"""Strokes for digits and punctuation, which the sets of pen strokes lack."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..augment import pick
from .glyphs import Strokes

# A point is two digits, x then y. A slash lifts the pen; a point given twice is a corner.
_RING = "50 11 04 18 59 88 94 81 40"
_FORMS = {
    "0": ("30 02 07 29 57 52 30", "40 12 07 19 47 52 30 11"),
    "1": ("10 09", "00 09", "02 20 20 29", "20 09"),
    "2": ("02 20 51 44 09 09 69", "01 30 52 28 08 17 49 68", "00 50 50 09 09 69"),
    "3": ("01 30 52 24 24 55 58 29 08", "00 50 50 24 24 55 48 09", "11 40 42 14 14 55 38 09"),
    "4": ("30 06 06 66/41 49", "10 05 05 65/40 39", "49 40 40 06 06 76"),
    "5": ("10 04 04 33 56 39 08/10 60", "60 10 10 04 04 44 57 29 08", "20 14 14 44 47 09/21 70"),
    "6": ("40 13 07 29 57 45 16", "30 04 08 39 56 34 06"),
    "7": ("00 60 60 34 29", "02 00 00 50 50 29", "01 50 50 39"),
    "8": ("51 20 02 35 57 29 07 34 51", "40 11 24 47 29 07 34 60"),
    "9": ("51 20 02 14 43 51 51 39", "51 20 02 24 51 51 57 29 08", "50 11 03 24 51 51 29"),
    "，": ("30 44 09", "40 09", "21 40 52 45 09"),
    "。": (_RING,),
    "、": ("00 54 89", "00 99"),
    ".": ("00 55 34",),
    "：": ("00 11/08 19",),
    "；": ("20 31/36 37 09",),
    "？": ("01 20 51 43 24 26/28 39", "02 20 42 25 26/28 29"),
    "！": ("10 16/08 19", "20 06/08 09"),
    "“": ("30 04 19/80 54 69", "00 29/50 79"),
    "”": ("20 34 09/70 84 59", "30 09/80 59"),
    "（": ("30 03 06 29",),
    "）": ("00 33 36 09",),
    "《": ("40 05 05 49/70 35 35 79",),
    "》": ("00 45 45 09/30 75 75 39",),
    "…": ("00 10/40 50/80 90",),
    "-": ("00 90",),
    "%": ("70 19/20 01 13 32 20/66 47 59 78 66",),
    "/": ("50 09",),
}
_IN_SCANS = dict(zip("，：；？！（）", ",:;?!()", strict=True))


class Place(NamedTuple):
    """A symbol's longer side, and the height of its middle, as shares of a character's size."""

    size: float = 1
    middle: float = 0


_LOW, _HIGH = Place(0.24, 0.3), Place(0.3, -0.3)
PLACES = {"，": _LOW, "。": _LOW, "、": _LOW, ".": Place(0.1, 0.35), "“": _HIGH, "”": _HIGH}
PLACES |= {"：": Place(0.42, 0.12), "；": Place(0.5, 0.15), "…": Place(0.7), "-": Place(0.35)}
PLACES |= dict.fromkeys("0123456789%？！《》/", Place(0.72, 0.04))


def scan_name(character: str) -> str:
    return _IN_SCANS.get(character, character)


def draw_symbol(character: str, rng: Generator) -> Strokes | None:
    """The symbol in a new hand, or None if it has no form here."""
    plain = unicodedata.normalize("NFKC", character)
    if character in _FORMS:
        paths = _paths(pick(_FORMS[character], rng), rng)
    elif plain in _FORMS and plain.isdigit():  # A circled number.
        digit = [0.6 * path + (2.8, 1.8) for path in _paths(pick(_FORMS[plain], rng), rng)]
        paths = [*(1.15 * path - 0.6 for path in _paths(_RING, rng)), *digit]
    else:
        return None
    joined = np.concatenate([np.arange(len(path), 0, -1) > 1 for path in paths])
    return Strokes(np.concatenate(paths), joined[:-1])


def _paths(form: str, rng: Generator) -> list[np.ndarray]:
    shake = rng.normal(0, 0.38, (10, 10, 2))
    paths = []
    for stroke in form.split("/"):
        corners = np.array([(int(x), int(y)) for x, y in map(tuple, stroke.split())])
        path = corners + shake[corners[:, 0], corners[:, 1]] * min(len(corners) / 5, 1)
        for _ in range(2):  # Cutting the corners twice rounds them.
            cuts = np.stack([3 * path[:-1] + path[1:], path[:-1] + 3 * path[1:]], axis=1) / 4
            path = np.vstack([path[:1], cuts.reshape(-1, 2), path[-1:]])
        paths.append(path)
    return paths
