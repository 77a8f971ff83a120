"""CTW1500's older files: a line of text a row, as a box and 14 offsets from its top left."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..geometry import bounds
from ..strips import Strip, strip_around
from .labels import Label, LabelledPhoto, to_polygon, write_lines

POINTS = 14
_ROW = re.compile(rf"(\s*-?[0-9]{{1,7}}\s*,){{{2 * POINTS + 3}}}\s*-?[0-9]{{1,7}}\s*")


def fits(line: str) -> bool:
    """Whether the row has 32 whole numbers, whose offsets span their box."""
    if not _ROW.fullmatch(line):
        return False
    corner, opposite, *offsets = to_polygon(line.split(","))
    spanned = bounds(np.array(offsets)) - (0, 0, *(opposite - corner))
    return bool(np.abs(spanned).max() <= 2 + 0.25 * np.abs(opposite - corner).max())


def parse(line: str) -> Label:
    points = to_polygon(line.split(","))
    return Label(points[2:] + points[0])


def write(out: Path, photos: Sequence[LabelledPhoto]) -> None:
    for photo in photos:
        rows = (_row(label) for label in photo.labels if not label.ignored)
        write_lines(photo.path.with_suffix(".txt"), rows)


def _row(label: Label) -> str:
    polygon = label.polygon
    if len(polygon) != POINTS:
        strip = strip_around(polygon)
        starts = [strip.part(at, at) for at in np.linspace(0, 1, POINTS // 2)]
        top, bottom = np.array([(start.top[0], start.bottom[0]) for start in starts]).swapaxes(0, 1)
        polygon = Strip(top, bottom).polygon
    points = np.rint(polygon).astype(int)
    return ",".join(map(str, [*bounds(points), *(points - points.min(0)).ravel()]))
