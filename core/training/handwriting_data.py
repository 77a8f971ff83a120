"""Endless batches of handwriting: composed pages, labelled pictures, and photos without any."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..errors import LafitaError
from ..formats.folders import holds_characters, read_photos
from ..formats.labels import Label, LabelledPhoto
from ..images import resize
from ..runtime.architectures import CHARACTER_SIZE
from ..text.scripts import is_chinese
from .augment import log_uniform, pick, soften
from .batches import Batches
from .penmanship.glyphs import holds_glyphs, read_glyphs
from .penmanship.pages import Page, Scribe
from .photos import PhotoCache
from .recipe import Source

SHAPES = ((256, 256), (256, 256), (384, 192), (512, 128), (640, 96), (192, 320))
"""Widths and heights. EMA pools over the whole picture, so it has to see lines and pages."""


class HandwritingBatches(Batches):
    def __init__(
        self, sources: Sequence[Source], size: int, characters: str, cache: PhotoCache
    ) -> None:
        super().__init__(sources, size)
        self.pages = PageMaker(sources, characters, CHARACTER_SIZE, cache)

    def make(self, rng: Generator) -> dict[str, Array]:
        size = pick(SHAPES, rng)
        pages = [self.pages.page(source, size, rng) for source in self.pick_sources(rng)]
        most = max(1, *(len(page.text) for page in pages))
        boxes, classes = (
            np.zeros((len(pages), most, 4), np.float32),
            np.full((len(pages), most), -1),
        )
        for i, page in enumerate(pages):
            boxes[i, : len(page.text)] = page.boxes
            classes[i, : len(page.text)] = [self.pages.numbers[c] for c in page.text]
        return {"pixels": np.stack([p.grey for p in pages]), "boxes": boxes, "classes": classes}


class PageMaker:
    """Pages with characters of about `unit` pixels. Photos labelled in other scripts lend clutter,
    and show what to ignore."""

    def __init__(
        self, sources: Sequence[Source], characters: str, unit: int, cache: PhotoCache
    ) -> None:
        self.unit, self.cache = unit, cache
        self.numbers = {character: i for i, character in enumerate(characters)}
        sets = [(read_glyphs(s.folder), s.share) for s in sources if holds_glyphs(s.folder)]
        self.scribe = Scribe(sets, characters, unit) if sets else None
        self.boxed: dict[int, list[LabelledPhoto]] = {}
        self.others: dict[int, list[LabelledPhoto]] = {}
        for i, source in enumerate(sources):
            if not holds_glyphs(source.folder):
                photos = read_photos(source.folder)
                if holds_characters(photos):
                    self.boxed[i] = photos
                elif others := [p for p in photos if not any(map(_has_chinese, p.labels))]:
                    self.others[i] = others
                else:
                    raise LafitaError(f"{source.folder} has Chinese, but no box for each character")

    def page(self, source: int, size_wh: tuple[int, int], rng: Generator) -> Page:
        if source in self.boxed:
            return self._labelled(pick(self.boxed[source], rng), size_wh, rng)
        if source in self.others:
            grey = self._scenery(size_wh, rng, source)
            return Page(255 - grey if rng.random() < 0.4 else grey, np.zeros((0, 4)), "")
        assert self.scribe
        clutter = partial(self._scenery, size_wh, rng) if self.others else None
        return self.scribe.write(size_wh, clutter, rng)

    def _scenery(
        self, size_wh: tuple[int, int], rng: Generator, source: int | None = None
    ) -> Array:
        """Part of a photo, often around one of its words."""
        photo = pick(self.others[pick(list(self.others), rng) if source is None else source], rng)
        pixels = self.cache[photo.path]
        frame = np.array(pixels.shape[1::-1])
        window = np.maximum(
            np.multiply(size_wh, min(log_uniform(rng, 0.6, 3), *frame / size_wh)), 1
        )
        on_word = photo.labels and source is not None and rng.random() < 0.7
        centre = pick(photo.labels, rng).polygon.mean(0) if on_word else rng.random(2) * frame
        x, y = np.clip(centre - window / 2, 0, np.maximum(frame - window, 0)).astype(int)
        part = pixels[y : y + int(window[1]), x : x + int(window[0])]
        return cv2.cvtColor(resize(part, size_wh), cv2.COLOR_RGB2GRAY)

    def _labelled(self, photo: LabelledPhoto, size_wh: tuple[int, int], rng: Generator) -> Page:
        """The part around one character, scaled to about the size at which characters are read."""
        grey = cv2.cvtColor(self.cache[photo.path], cv2.COLOR_RGB2GRAY)
        labels = [label for label in photo.labels if label.text in self.numbers]
        boxes = np.array([[*x.polygon.min(0), *x.polygon.max(0)] for x in labels]).reshape(-1, 2, 2)
        usual = np.median(np.ptp(boxes, axis=1).max(1)) if labels else self.unit
        scale = self.unit * log_uniform(rng, 0.75, 1.3) / max(usual, 4)
        window = np.divide(size_wh, scale)
        centre = pick(list(boxes), rng).mean(0) if labels else rng.random(2) * grey.shape[::-1]
        centre = centre + rng.uniform(-0.3, 0.3, 2) * window
        whole = np.rint(window).astype(int)
        part = resize(cv2.getRectSubPix(grey, whole.tolist(), centre.tolist()), size_wh)
        boxes = (boxes - centre - 0.5 + whole / 2) * size_wh / whole
        inside = np.flatnonzero(((boxes.mean(1) > 0) & (boxes.mean(1) < size_wh)).all(1))
        text = "".join(labels[i].text for i in inside)
        return Page(soften(part, rng, 0.3), boxes[inside].clip(0, size_wh).reshape(-1, 4), text)


def _has_chinese(label: Label) -> bool:
    return any(map(is_chinese, label.text))
