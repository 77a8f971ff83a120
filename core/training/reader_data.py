"""Endless batches of augmented word crops, from crop folders and from labelled photos."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ..arrays import Array, Pixels, Polygon
from ..errors import LafitaError
from ..formats import crops
from ..formats.folders import read_photos
from ..formats.labels import Label
from ..geometry import box
from ..images import load_named, resize
from ..rois import cut_roi
from ..runtime.architectures import HeadsArchitecture, ReadingArchitecture
from ..strips import TALL, Strip, cut, fit_strip, join_strips
from ..text.charset import Charset, normalise
from ..text.lines import close_pairs
from ..text.order import to_logical, to_visual
from .augment import log_uniform, pick, recolour, shake, soften
from .batches import PooledBatches
from .photos import PhotoCache
from .recipe import Source

POOL = 12
"""Batches drawn at once and sorted by shape, so that each needs little stretching."""
CLOSE = 0.25
"""Labelled words nearer than this many heights are also taught as a pair."""


@dataclass(frozen=True, slots=True)
class _Word:
    path: Path
    visual: str
    strip: Strip | None = None
    """Where the word is in a photo; None if the file is the crop."""


class ReaderBatches(PooledBatches):
    def __init__(
        self,
        sources: Sequence[Source],
        size: int,
        architecture: ReadingArchitecture,
        cache: PhotoCache,
        longest: int,
    ) -> None:
        super().__init__(sources, size)
        self.architecture, self.cache = architecture, cache
        self.charset = Charset(architecture.characters)
        self.caseless = [source.caseless for source in sources]
        self.words = []
        for source in sources:
            words = [word for word in _words_in(source.folder) if self._suits(word.visual, longest)]
            if not words:
                raise LafitaError(f"{source.folder} has no text in the reader's character set")
            self.words.append(words)

    def _suits(self, text: str, longest: int) -> bool:
        return len(text) <= longest and self.charset.covers(text)

    def make_pool(self, rng: Generator) -> list[dict[str, Array]]:
        drawn = [self._draw(s, rng) for _ in range(POOL) for s in self.pick_sources(rng)]
        drawn.sort(key=lambda sample: sample[0].shape[1] * log_uniform(rng, 0.88, 1.14))
        return [
            self._collate(drawn[start : start + self.size])
            for start in rng.permutation(POOL) * self.size
        ]

    def _draw(self, source: int, rng: Generator) -> tuple[Pixels, str, bool]:
        word = self.words[source][rng.integers(len(self.words[source]))]
        if word.strip:
            pixels = self.cache[word.path]
            strip = _jitter(word.strip, rng)
        else:
            pixels = load_named(word.path)
            corners = box(*pixels.shape[1::-1]) + rng.normal(0, 0.025 * len(pixels), (4, 2))
            # Detectors and labellers often clip the dots above and below a word.
            strip = Strip.from_outline(corners).padded(*np.minimum(rng.uniform(-0.06, 0.05, 2), 0))
        width = self.architecture.crop_width(strip.length / strip.height)
        size = (width, self.architecture.height)
        if isinstance(self.architecture, HeadsArchitecture):
            tilt = rng.normal(0, 0.04 if word.strip else pick((0.02, 0.06, 0.16), rng))
            crop = cut_roi(pixels, strip, size, tilt)
        else:
            crop = cut(pixels, strip, size)
        crop, mask = np.ascontiguousarray(crop[..., :3]), crop[..., 3:]
        crop = soften(crop, rng, chance=0.3 if word.strip else 0.03)
        if rng.random() < (0.12 if word.strip else 0.04):
            crop = shake(crop, int(rng.integers(1, 4)), rng)
        return (
            np.dstack([recolour(crop, rng, invert=0.3), mask]),
            word.visual,
            self.caseless[source],
        )

    def _collate(self, samples: list[tuple[Pixels, str, bool]]) -> dict[str, Array]:
        pictures, texts, caseless = zip(*samples, strict=True)
        width = 16 * round(np.mean([picture.shape[1] for picture in pictures]) / 16)
        logical = self.architecture.order == "logical"
        return {
            "pixels": np.stack([resize(p, (width, self.architecture.height)) for p in pictures]),
            "labels": self._encode(texts),
            "targets": self._encode([to_logical(text) for text in texts] if logical else texts),
            "caseless": np.array(caseless),
        }

    def _encode(self, texts: Sequence[str]) -> Array:
        labels = np.zeros((len(texts), max(map(len, texts)) + 1), np.int64)
        for row, text in zip(labels, texts, strict=True):
            row[: len(text)] = self.charset.encode(text)
        return labels


def _words_in(folder: Path) -> Iterator[_Word]:
    if crops.holds_crops(folder):
        yield from (_Word(crop.path, _visual(crop.text)) for crop in crops.read_crops(folder))
        return
    for photo in read_photos(folder):
        texts, strips = [], []
        for label in photo.labels:
            if label.text and not label.ignored and (strip := _upright_strip(label)):
                texts.append(_visual(label.text))
                strips.append(strip)
                yield _Word(photo.path, texts[-1], strip)
        # A detector at times joins close neighbours, and the reader must then see the space.
        for left, right in close_pairs(strips, CLOSE):
            both = join_strips([strips[left], strips[right]])
            yield _Word(photo.path, f"{texts[left]} {texts[right]}", both)


def _visual(label: str) -> str:
    return to_visual(normalise(label))


def _upright_strip(label: Label) -> Strip | None:
    """The word's strip, unless it is too small or it is unclear which way up the word is."""
    strip = fit_strip(label.polygon)
    sideways = strip.height > TALL * strip.length and len(label.text) > 2
    if min(strip.height, 2 * strip.length) < 7 or sideways or not _starts_level(label.polygon):
        return None
    return strip


def _starts_level(polygon: Polygon) -> bool:
    """Labels start along the text's top edge, which must then point to the right."""
    across, down = polygon[1] - polygon[0]
    return bool(across > (abs(down) if len(polygon) == 4 else 0))


def _jitter(strip: Strip, rng: Generator) -> Strip:
    """Move each edge and corner about as far as a detector's outline strays from a label."""
    strip = strip.padded(rng.uniform(-0.02, 0.16), rng.uniform(-0.05, 0.13))
    ends = rng.normal(0, 0.04 * strip.height, (2, 2, 2))
    top, bottom = (np.linspace(left, right, len(strip.top)) for left, right in ends)
    slant = (rng.normal(0, 0.06) * strip.height, 0)
    return Strip(strip.top + top + slant, strip.bottom + bottom - slant)
