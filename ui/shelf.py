"""One visitor's photos, with the detector's maps kept for those used last."""

import threading
from collections import OrderedDict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import streamlit as st

from core import Analysis, ImageError, Lafita
from core.arrays import Pixels
from core.images import rescale

from .pictures import jpeg, reduced

BUDGET_BYTES = 400_000_000
SMALL_SIDE = 900


@dataclass(frozen=True)
class Photo:
    key: str
    name: str
    content: bytes = field(repr=False)


@dataclass(eq=False)
class Opened:
    analysis: Analysis

    @cached_property
    def preview(self) -> str:
        return jpeg(reduced(self.analysis.pixels))

    @cached_property
    def small(self) -> Pixels:
        """For panels in which the photo is only a backdrop."""
        return rescale(self.analysis.pixels, SMALL_SIDE / max(self.analysis.pixels.shape))


class Shelf:
    def __init__(self, lafita: Lafita, budget: int = BUDGET_BYTES) -> None:
        self.errors: dict[str, ImageError | None] = {}
        """By key, every photo that was tried, and why it failed if it did."""
        self.lafita, self._budget = lafita, budget
        self._opened: OrderedDict[str, Opened] = OrderedDict()
        self._lock = threading.Lock()  # Downloads are prepared in another thread.

    def check(self, photo: Photo) -> None:
        """Open a new photo, and note whether it could be read."""
        try:
            self.open(photo)
            self.errors[photo.key] = None
        except ImageError as error:
            self.errors[photo.key] = ImageError(str(error))  # Its traceback would hold the file.

    def open(self, photo: Photo) -> Opened:
        with self._lock:
            if photo.key not in self._opened:
                self._opened[photo.key] = Opened(self.lafita.analyse(photo.content))
            self._opened.move_to_end(photo.key)
            while len(self._opened) > 1 and self._size() > self._budget:
                self._opened.popitem(last=False)
            return self._opened[photo.key]

    def keep_only(self, keys: Collection[str]) -> None:
        """Forget the photos that the visitor has removed."""
        with self._lock:
            for kept in (self._opened, self.errors):
                for key in kept.keys() - keys:
                    del kept[key]

    def _size(self) -> int:
        return sum(opened.analysis.size_in_bytes for opened in self._opened.values())


def visitor_shelf(lafita: Lafita) -> Shelf:
    """Session state belongs to one browser tab, so no visitor can reach another's photos."""
    if "shelf" not in st.session_state or st.session_state.shelf.lafita is not lafita:
        st.session_state.shelf = Shelf(lafita)
    return st.session_state.shelf
