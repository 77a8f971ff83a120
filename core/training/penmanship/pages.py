"""Lays characters out in lines, across or down a page, and gives each its box."""

import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from ...arrays import Array
from ...errors import LafitaError
from ...runtime.architectures import CHARACTER_SIZE
from ...text.scripts import is_chinese
from ..augment import log_uniform, pick, weighted
from .glyphs import Glyph, Strokes
from .paper import on_paper, rule
from .pen import FINE, random_pen, shape
from .prose import Prose
from .symbols import PLACES, Place, draw_symbol, scan_name
from .variation import crossed

SMALLEST_BOX = 9
"""Pixels. A thinner box could fall between the finest level's cells."""


class Page(NamedTuple):
    grey: Array
    boxes: Array
    """(characters, 4) as left, top, right and bottom."""
    text: str
    """A character for each box."""


class Scribe:
    def __init__(
        self,
        sets: Sequence[tuple[Mapping[str, Sequence[Glyph]], float]],
        characters: str,
        unit: int = CHARACTER_SIZE,
    ) -> None:
        """`sets` holds each set's glyphs, and how often to draw on it. `unit` is the usual size of
        a character, in pixels."""
        self._sets, self._known, self._unit = sets, frozenset(characters), unit
        self._cumulative = np.cumsum([share for _, share in sets])
        rng = np.random.default_rng(0)
        drawable = "".join(c for c in characters if self._glyph(c, rng))
        if not any(c in glyphs for c in drawable for glyphs, _ in sets):
            raise LafitaError("the strokes and scans hold none of the model's characters")
        ink = {c: float(np.mean([*map(_length, g[c][:4])])) for g, _ in reversed(sets) for c in g}
        self._prose = Prose(drawable, ink)

    def write(
        self, size_wh: tuple[int, int], clutter: Callable[[], Array] | None, rng: Generator
    ) -> Page:
        unit = self._unit * log_uniform(rng, *pick([(0.82, 1.2)] * 8 + [(0.6, 2.2)], rng))
        unit = min(unit, 0.8 * min(size_wh))
        downward = size_wh[1] > 3 * unit and rng.random() < 0.12
        length, depth = size_wh[::-1] if downward else size_wh
        ink = np.zeros((FINE * size_wh[1], FINE * size_wh[0]), np.uint8)
        slope = rng.normal(0, 0.07) * (rng.random() < 0.25) * min(1, 1.5 * depth / length)
        hand = _Hand(unit, slope, downward, rng)
        pitch = unit * (rng.uniform(1, 1.3) if rng.random() < 0.85 else rng.uniform(1.3, 2.5))
        if hand.square:
            pitch = hand.square * pick((1, rng.uniform(1.15, 1.9)), rng)
        rows = max(int(depth / pitch), 1)
        middles = (np.arange(rows) + 0.5) * pitch + rng.random() * (depth - rows * pitch)
        middles -= slope * length / 2
        text = self._text(hand.cramped, rng)
        placed = [
            found
            for middle in middles
            for found in self._line(ink, middle, length, hand, text, rng)
            if found[0] in self._known
        ]
        if not downward:
            self._rule(ink, middles, hand, rng)
        boxes = np.array([box for _, box in placed], np.float32).reshape(-1, 4)
        grey = on_paper(cv2.resize(ink, size_wh, interpolation=cv2.INTER_AREA), clutter, rng)
        return Page(grey, boxes, "".join(character for character, _ in placed))

    def _text(self, simple: bool, rng: Generator) -> Iterator[str]:
        """With the odd handwritten Latin word, which gets no boxes."""
        for character in self._prose.characters(rng, simple):
            yield character
            if rng.random() < 0.002:
                yield from (pick(string.ascii_lowercase, rng) for _ in range(rng.integers(2, 8)))

    def _line(
        self,
        ink: Array,
        middle: float,
        length: int,
        hand: "_Hand",
        text: Iterator[str],
        rng: Generator,
    ) -> Iterator[tuple[str, Array]]:
        unit, axis = hand.unit, int(hand.downward)
        at = 0.0 if hand.square else rng.uniform(0, 0.4 * unit)
        if rng.random() < 0.08:
            length = int(length * rng.random())
        for character in text:
            if not (glyph := self._glyph(character, rng)):
                continue
            place = PLACES.get(character, Place(0.55, 0.1) if character.isascii() else Place())
            size, gap, drift = rng.standard_normal(3)
            size = unit * place.size * np.exp(hand.unevenness * np.clip(size, -2, 1.6))
            mark = shape(glyph, size, hand.matrix, hand.spread * is_chinese(character), rng)
            extent = mark.size_wh[axis]
            step = hand.square or extent + unit * max(hand.gap + 0.08 * gap, -0.15 * place.size)
            if not hand.square and not is_chinese(character):
                step = (
                    max(step, extent + 0.08 * unit) + unit * (place.size < 0.5) * 0.3 * rng.random()
                )
            start = at + (step - extent) * (rng.uniform(0.05, 0.75) if hand.square else 0.3)
            if start + extent > length:
                return
            at += step
            across = middle + hand.slope * start + unit * (place.middle + 0.05 * drift)
            corner = np.array([start, across - mark.size_wh[1 - axis] / 2])[:: 1 - 2 * axis]
            if corner.min() < -2 or (FINE * (corner + mark.size_wh - 2) > ink.shape[::-1]).any():
                continue
            pen = random_pen(rng) if hand.mixed else hand.pen
            mark.draw(ink, corner, pen, unit)
            rim = isinstance(glyph, Strokes) * (pen.width * unit + 0.5)
            half = np.maximum(mark.size_wh + rim, SMALLEST_BOX) / 2
            centre = corner + mark.size_wh / 2
            yield character, np.concatenate([centre - half, centre + half])

    def _glyph(self, character: str, rng: Generator) -> Glyph | None:
        first = weighted(self._cumulative, rng)
        name = scan_name(character)
        real = next((g[name] for g, _ in (self._sets[first], *self._sets) if name in g), None)
        if real and (is_chinese(character) or rng.random() < 0.25):
            one, other = pick(real, rng), pick(real, rng)
            if isinstance(one, Strokes) and isinstance(other, Strokes) and rng.random() < 0.6:
                return crossed(one, other, rng)
            return one
        return draw_symbol(character, rng) or (pick(real, rng) if real else None)

    def _rule(self, ink: Array, middles: Array, hand: "_Hand", rng: Generator) -> None:
        height, width = ink.shape
        kind = rng.random()
        if hand.square:
            # A row that was cut from its page may have lost the line along its top.
            spans = FINE * (middles[:, None] + np.array([-0.5, 0.5]) * hand.square)
            unders = spans[:, 1] if kind < 0.4 else spans.ravel()
            posts = np.arange(0, width, FINE * hand.square)
            rule(ink, unders, posts, hand.slope, rng, spans.tolist())
        elif kind < 0.3:
            rule(ink, FINE * (middles + hand.unit * rng.uniform(0.3, 0.6)), [], hand.slope, rng)
        elif kind < 0.34:  # Graph paper, which the writing ignores.
            side = FINE * hand.unit * rng.uniform(0.4, 1.3)
            faint = np.zeros_like(ink)
            rule(faint, np.arange(3, height, side), np.arange(3, width, side), hand.slope, rng)
            np.maximum(ink, faint // 3, out=ink)


def _length(glyph: Glyph) -> float:
    """About how much ink it takes, in sides of its box."""
    if isinstance(glyph, Strokes):
        steps = np.hypot(*np.diff(glyph.points.astype(float), axis=0).T)
        return float(steps[glyph.joined].sum() / max(np.ptp(glyph.points).item(), 1))
    return float((glyph.ink > 100).sum() / (0.06 * max(glyph.ink.shape) ** 2))


class _Hand:
    """What stays the same over a page."""

    def __init__(self, unit: float, slope: float, downward: bool, rng: Generator) -> None:
        self.unit, self.slope, self.downward = unit, slope, downward
        turn = -slope if downward else slope
        self.cramped = rng.random() < 0.27
        narrow = log_uniform(rng, *((0.72, 1) if self.cramped else (0.85, 1.22)))
        self.matrix = np.array([[narrow, rng.normal(0, 0.07) - turn], [turn, 1]])
        self.pen, self.mixed = random_pen(rng), rng.random() < (0.75 if self.cramped else 0.3)
        self.unevenness = rng.uniform(0.04, 0.2)
        self.gap = rng.uniform(-0.03, 0.2) if rng.random() < 0.88 else rng.uniform(0.2, 0.8)
        self.gap = rng.uniform(0.01, 0.15) if self.cramped else self.gap
        self.spread = rng.uniform(0, 0.45) * (not self.cramped and rng.random() < 0.3)
        self.gap += self.spread / 3
        squared = not downward and rng.random() < (0.2 if self.spread else 0.1)
        self.square = unit * rng.uniform(1.15 + self.spread, 2.1) * squared
        """The side of a cell, on paper that has one for each character."""
