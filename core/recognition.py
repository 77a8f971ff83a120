"""Reads regions: straightens each, finds which way up it is, and splits it at spaces."""

import re
from collections import Counter
from collections.abc import Sequence

from .arrays import Pixels
from .layout import PlacedWord
from .runtime.models import Reader
from .settings import ReaderName
from .strips import TALL, Strip, cut
from .text.decoding import Reading

MARGIN = (0.08, 0.05)
"""Context around a detected outline, along and across, in heights."""
SURE = 0.8
"""A probability for each character. Below it, a word is also tried upside down."""
MAX_REMEMBERED = 20_000

UPRIGHT, DOWNWARD, UPSIDE_DOWN, UPWARD = range(4)


class Recogniser:
    """Reads strips of one picture with one head, and never the same strip twice."""

    def __init__(
        self, reader: Reader, head: ReaderName, pixels: Pixels, margin: tuple[float, float] = MARGIN
    ) -> None:
        self._reader, self._head, self._pixels, self._margin = reader, head, pixels, margin
        self._readings: dict[bytes, Reading] = {}

    def read(self, strips: Sequence[Strip]) -> list[tuple[Strip, Reading]]:
        """Each strip, turned the way that it reads best, and its reading.

        NO upside down is ON, so a short word lies the way that most of the picture's text does.
        """
        tried = [{UPRIGHT: reading} for reading in self._read(strips)]

        def also_try(wanted: list[tuple[int, int]]) -> None:
            readings = self._read([_turn(strips[i], way) for i, way in wanted])
            for (i, way), reading in zip(wanted, readings, strict=True):
                tried[i][way] = reading

        also_try(
            [(i, way) for i, s in enumerate(strips) for way in _other_ways(s, tried[i][UPRIGHT])]
        )
        letters = Counter({UPRIGHT: 0})
        for readings in tried:
            way = _best_way(readings, UPRIGHT)
            if readings[way].per_character > SURE:
                letters[way] += len(readings[way].visual)
        [(usual, _)] = letters.most_common(1)
        also_try([(i, usual) for i, strip in enumerate(strips) if _can_turn(strip, usual)])
        ways = [_best_way(readings, usual) for readings in tried]
        return [(_turn(s, way), r[way]) for s, r, way in zip(strips, tried, ways, strict=True)]

    def _read(self, strips: Sequence[Strip]) -> list[Reading]:
        known = self._readings if len(self._readings) < MAX_REMEMBERED else {}
        keys = [strip.polygon.tobytes() for strip in strips]
        new = {
            key: strip.padded(*self._margin)
            for key, strip in zip(keys, strips, strict=True)
            if key not in known
        }
        crops = [cut(self._pixels, strip, self._reader.crop_size(strip)) for strip in new.values()]
        known.update(zip(new, self._reader.read(crops, self._head), strict=True))
        self._readings = known
        return [known[key] for key in keys]


def split_at_spaces(strip: Strip, reading: Reading) -> list[PlacedWord]:
    """The words in a region, from left to right; a detector at times joins close neighbours."""
    matches = list(re.finditer(r"\S+", reading.visual))
    if len(matches) == 1:
        return [PlacedWord(strip, matches[0].group(), reading.probability)]
    cuts = [0.0, *(reading.positions[match.end()] for match in matches[:-1]), 1.0]
    return [
        PlacedWord(strip.part(start, stop), match.group(), reading.per_character ** len(match[0]))
        for match, start, stop in zip(matches, cuts, cuts[1:], strict=False)
    ]


def _turn(strip: Strip, way: int) -> Strip:
    strip = strip.turned() if way in (DOWNWARD, UPWARD) else strip
    return strip.flipped() if way in (UPSIDE_DOWN, UPWARD) else strip


def _can_turn(strip: Strip, way: int) -> bool:
    """A curved strip already runs along its text, so it can only be flipped."""
    return way in (UPRIGHT, UPSIDE_DOWN) or len(strip.top) == 2


def _other_ways(strip: Strip, upright: Reading) -> list[int]:
    ways = [UPSIDE_DOWN] if upright.per_character < SURE else []
    if strip.height > TALL * strip.length and _can_turn(strip, DOWNWARD):
        ways += [DOWNWARD, UPWARD]
    return ways


def _best_way(readings: dict[int, Reading], usual: int) -> int:
    """The usual way, unless another gives a sure reading of several letters, and a far better."""

    def merit(way: int) -> float:
        reading = readings[way]
        evidence = reading.per_character**4 * min(len(reading.visual), 4) ** 0.5
        if way == usual or usual not in readings:
            return 1.5 * evidence
        return evidence if reading.per_character > SURE and len(reading.visual) > 2 else -1

    return max(readings, key=merit)
