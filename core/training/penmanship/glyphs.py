"""Real characters, as pen strokes or as scans, from a folder with one `.npz` file a writer."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias
from zipfile import BadZipFile

import cv2
import numpy as np

from ...arrays import Array
from ...errors import LafitaError


class Strokes(NamedTuple):
    points: Array
    """(points, 2), at any scale."""
    joined: Array
    """(points - 1,) bool: whether the pen stays down from each point to the next."""


class Scan(NamedTuple):
    ink: Array
    """uint8, cut close, with 0 for paper."""


Glyph: TypeAlias = Strokes | Scan


def holds_glyphs(folder: Path) -> bool:
    return any(folder.glob("*.npz"))


def read_glyphs(folder: Path) -> dict[str, list[Glyph]]:
    glyphs = defaultdict(list)
    for path in sorted(folder.glob("*.npz")):
        for character, glyph in read_writer(path):
            glyphs[character].append(glyph)
    return dict(glyphs)


def read_writer(path: Path) -> Iterator[tuple[str, Glyph]]:
    try:
        with np.load(path) as file:
            glyphs = map(_scan, file["images"]) if "images" in file else _strokes(file)
            yield from zip(file["characters"].tolist(), glyphs, strict=True)
    except (KeyError, ValueError, BadZipFile) as error:
        raise LafitaError(f"{path} is not a file of strokes or scans: {error}") from None


def _strokes(file: np.lib.npyio.NpzFile) -> Iterator[Glyph]:
    counts = file["point_counts"].astype(int)
    # A tap of the pen is a stroke of no length.
    points = file["points"].repeat(np.repeat(1 + (counts == 1), counts), axis=0)
    ends = (counts + (counts == 1)).cumsum()
    joined = np.ones(len(points), bool)
    joined[ends - 1] = False
    stops = ends[file["stroke_counts"].cumsum(dtype=int) - 1].tolist()
    for start, stop in zip([0, *stops], stops, strict=False):
        yield Strokes(points[start:stop], joined[start : stop - 1])


def _scan(grey: Array) -> Glyph:
    ink = 255 - grey
    x, y, width, height = cv2.boundingRect((ink > 0.2 * ink.max()).astype(np.uint8))
    return Scan(cv2.convertScaleAbs(ink[y : y + height, x : x + width], alpha=255 / ink.max()))
