"""Reads regions: straightens each, and finds which way up it is."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .arrays import Pixels
from .layout import PlacedWord
from .postprocess.trace import Region
from .runtime.readers import Reader
from .strips import TALL, Strip
from .text.decoding import Reading
from .text.lexicon import rank
from .text.scripts import UNREAD

MARGIN = (0.03, 0.06)
"""Context around a detected outline, along and across, in heights."""
SURE = 0.8
"""A probability for each character. Below it, a word is also tried upside down."""
MAX_REMEMBERED = 5000

UPRIGHT, DOWNWARD, UPSIDE_DOWN, UPWARD = range(4)


class Found(NamedTuple):
    strip: Strip
    reading: Reading
    region: Region


class Recogniser:
    """Reads strips of one picture with one reader, and never the same strip twice."""

    def __init__(
        self, reader: Reader, pixels: Pixels, margin: tuple[float, float] = MARGIN
    ) -> None:
        self._reader, self._pixels, self._margin = reader, pixels, margin
        self._readings: dict[bytes, Reading] = {}

    def read(self, regions: Sequence[Region]) -> list[Found]:
        """Each region, turned the way that it reads best, and its reading.

        NO upside down is ON, so a short word lies the way that most of the picture's text does.
        """
        strips = [region.strip for region in regions]
        tried = [{UPRIGHT: reading} for reading in self.as_they_lie(strips)]

        def also_try(wanted: list[tuple[int, int]]) -> None:
            readings = self.as_they_lie([_turn(strips[i], way) for i, way in wanted])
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
        return [
            Found(_turn(region.strip, way), readings[way], region)
            for region, readings, way in zip(regions, tried, ways, strict=True)
        ]

    def as_they_lie(self, strips: Sequence[Strip]) -> list[Reading]:
        known = self._readings if len(self._readings) < MAX_REMEMBERED else {}
        keys = [strip.polygon.tobytes() for strip in strips]
        new = {
            key: strip.padded(*self._margin)
            for key, strip in zip(keys, strips, strict=True)
            if key not in known
        }
        known.update(zip(new, self._reader.read(self._pixels, [*new.values()]), strict=True))
        self._readings = known
        return [known[key] for key in keys]


def split_at_spaces(strip: Strip, reading: Reading, beam_search: bool) -> list[PlacedWord]:
    """The words in a region, from left to right; a detector at times joins close neighbours."""
    words = []
    for (_, start, stop), guesses in zip(reading.spans, reading.guesses(beam_search), strict=True):
        part = strip if len(reading.spans) == 1 else strip.part(start, stop)
        best, *others = rank(guesses)
        words.append(PlacedWord(part, *best, tuple(others)))
    return words


def _turn(strip: Strip, way: int) -> Strip:
    strip = strip.turned() if way in (DOWNWARD, UPWARD) else strip
    return strip.flipped() if way in (UPSIDE_DOWN, UPWARD) else strip


def _can_turn(strip: Strip, way: int) -> bool:
    """A curved or a wide strip already runs along its text, so it can only be flipped."""
    wide = strip.length > TALL * strip.height
    return way in (UPRIGHT, UPSIDE_DOWN) or not (wide or len(strip.top) > 2)


def _other_ways(strip: Strip, upright: Reading) -> list[int]:
    # A word that is upside down can pass for another script.
    ways = [UPSIDE_DOWN] if upright.per_character < SURE or UNREAD in upright.visual else []
    if strip.height > TALL * strip.length and _can_turn(strip, DOWNWARD):
        ways += [DOWNWARD, UPWARD]
    return ways


def _best_way(readings: dict[int, Reading], usual: int) -> int:
    """The usual way, unless another gives a sure reading of several letters, and a far better."""

    def merit(way: int) -> float:
        reading = readings[way]
        evidence = reading.per_character**4 * min(len(reading.visual), 4) ** 0.5
        evidence *= 0.5 if UNREAD in reading.visual else 1
        if way == (usual if usual in readings else UPRIGHT):
            return 1.5 * evidence
        convincing = reading.per_character > SURE and len(reading.visual) > 2
        return evidence if convincing or way == UPRIGHT else -1

    return max(readings, key=merit)
