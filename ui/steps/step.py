"""What a step's card is made of, and the measurements that several cards need."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core import Analysis, Result, Settings
from core.arrays import Labels, Mask, Polygon
from core.formats.labels import LabelledPhoto
from core.geometry import box, fill
from core.postprocess.trace import Maps, Trace

from ..viewer import Panel

T = TypeVar("T")


@dataclass(frozen=True)
class Run:
    """A photo under one choice of settings."""

    analysis: Analysis
    settings: Settings
    labelled: LabelledPhoto | None

    @property
    def maps(self) -> Maps:
        return self.analysis.maps(self.settings)

    @cached_property
    def trace(self) -> Trace:
        return self.analysis.trace(self.settings)

    @cached_property
    def result(self) -> Result:
        return self.analysis.read(self.settings)

    def cells_in(self, polygons: Iterable[Polygon]) -> Mask:
        canvas = np.zeros(self.maps.values.shape[1:], np.uint8)
        for polygon in polygons:
            fill(canvas, polygon / self.maps.cell_wh, 1)
        return canvas.view(bool)

    def frames(self, labels: Labels, chosen: Mask) -> list[Polygon]:
        """A box, in the photo, a little outside each label that `chosen` is true for."""
        rows, columns = np.nonzero(chosen[labels] & (labels > 0))
        cells, numbers = np.column_stack([columns, rows]), labels[rows, columns]
        low, high = np.full((len(chosen), 2), np.inf), np.zeros((len(chosen), 2))
        np.minimum.at(low, numbers, cells)
        np.maximum.at(high, numbers, cells)
        return [
            (box(*(high[n] - low[n] + 7)) + low[n] - 3) * self.maps.cell_wh
            for n in np.unique(numbers)
        ]


@dataclass(frozen=True)
class Step:
    title: str
    purpose: str
    draw: Callable[[Run], Panel]
    switch: str | None = None
    """The name of the setting that turns it on, within its detector's settings."""
    parameters: tuple[str, ...] = ()


def pieces_within(outer: Labels, inner: Labels) -> Labels:
    """For each label of `outer`, how many labels of `inner` have cells in it."""
    both = (outer > 0) & (inner > 0)
    base = int(inner.max()) + 1
    pairs = np.unique(outer[both].astype(np.int64) * base + inner[both])
    return np.bincount(pairs // base, minlength=int(outer.max()) + 1)


def cells(mask: Mask) -> str:
    return counted(cv2.countNonZero(mask.view(np.uint8)), "cell")


def counted(number: int, noun: str) -> str:
    plural = "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def per_maps(make: Callable[[Maps], T]) -> Callable[[Maps], T]:
    """Keep what no switch can change for as long as the maps themselves are kept."""
    made: WeakKeyDictionary[Maps, T] = WeakKeyDictionary()

    @wraps(make)
    def kept(maps: Maps) -> T:
        if maps not in made:
            made[maps] = make(maps)
        return made[maps]

    return kept
