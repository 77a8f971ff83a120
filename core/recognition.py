"""Reads regions: straightens each, finds which way up it is, and mends word breaks."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from .arrays import Pixels
from .layout import PlacedWord
from .postprocess.trace import Region
from .runtime.models import Reader
from .settings import ReaderName
from .strips import TALL, Strip, cut, fit_along, join_strips
from .text.decoding import Reading
from .text.lexicon import frequency, rank
from .text.lines import close_pairs
from .text.scripts import NON_JOINING, UNREAD, has_latin

MARGIN = (0.03, 0.06)
"""Context around a detected outline, along and across, in heights."""
SURE = 0.8
"""A probability for each character. Below it, a word is also tried upside down."""
CONFIDENT = 0.95
ALIGNED = 0.985
"""The cosine of ten degrees."""
TOUCHING = 0.3
"""Regions nearer than this many heights may be pieces of one word."""
JOINING_ROUNDS = 3
RARE = 3.5
"""A Zipf frequency. A rarer Latin word may be a piece of another."""
MAX_REMEMBERED = 5000

UPRIGHT, DOWNWARD, UPSIDE_DOWN, UPWARD = range(4)


class Found(NamedTuple):
    strip: Strip
    reading: Reading
    region: Region


class Recogniser:
    """Reads strips of one picture with one head, and never the same strip twice."""

    def __init__(
        self, reader: Reader, head: ReaderName, pixels: Pixels, margin: tuple[float, float] = MARGIN
    ) -> None:
        self._reader, self._head, self._pixels, self._margin = reader, head, pixels, margin
        self._readings: dict[bytes, Reading] = {}

    def read(self, regions: Sequence[Region]) -> list[Found]:
        """Each region, turned the way that it reads best, and its reading.

        NO upside down is ON, so a short word lies the way that most of the picture's text does.
        """
        strips = [region.strip for region in regions]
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
        return [
            Found(_turn(region.strip, way), readings[way], region)
            for region, readings, way in zip(regions, tried, ways, strict=True)
        ]

    def realign(self, found: Sequence[Found]) -> list[Found]:
        """Try each short, doubtful word at the angle of the long, sure one that ends nearest it.

        A short word's outline is too round to show which way it runs.
        """
        guides = [f.strip for f in found if f.reading.per_character > SURE and _is_long(f.strip)]
        if not guides:
            return list(found)
        ends = np.concatenate([strip.spine[[0, -1]] for strip in guides])
        headings = np.concatenate([np.diff(strip.spine, axis=0)[[0, -1]] for strip in guides])
        headings /= np.linalg.norm(headings, axis=1, keepdims=True) + 1e-9
        tree, trials = shapely.STRtree(shapely.points(ends)), {}
        for i, (strip, reading, region) in enumerate(found):
            if reading.per_character < CONFIDENT and not _is_long(strip):
                centre, own = shapely.Point(strip.spine.mean(0)), strip.spine[-1] - strip.spine[0]
                for end in tree.query_nearest(centre, 3 * strip.height, all_matches=False):
                    if headings[end] @ own < ALIGNED * np.linalg.norm(own):
                        trials[i] = fit_along(region.outline, headings[end])
        better = dict(enumerate(found))
        for (i, strip), reading in zip(trials.items(), self._read([*trials.values()]), strict=True):
            if reading.per_character > found[i].reading.per_character:
                better[i] = Found(strip, reading, found[i].region)
        return list(better.values())

    def rejoin(self, found: Sequence[Found]) -> list[Found]:
        """Merge touching regions that read as one word: Arabic words have gaps inside them, and
        large or spaced letters have gaps between them."""
        for _ in range(JOINING_ROUNDS):
            before, found = len(found), self._join_pairs(found)
            if len(found) == before:
                break
        return list(found)

    def _join_pairs(self, found: Sequence[Found]) -> list[Found]:
        pairs = [
            pair
            for pair in close_pairs([item.strip for item in found], TOUCHING)
            if _may_be_one_word(*(found[i].reading for i in pair))
        ]
        strips = [join_strips([found[i].strip for i in pair]) for pair in pairs]
        joins = sorted(
            zip(pairs, strips, self._read(strips), strict=True), key=lambda j: -j[2].per_character
        )
        apart, joined = dict(enumerate(found)), []
        for (left, right), strip, reading in joins:
            if (
                left in apart
                and right in apart
                and _is_whole(reading, found[left].reading, found[right].reading)
            ):
                parts = (apart.pop(left).region, apart.pop(right).region)
                joined.append(Found(strip, reading, max(parts, key=lambda part: part.score)))
        return [*apart.values(), *joined]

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


def split_at_spaces(strip: Strip, reading: Reading, beam_search: bool) -> list[PlacedWord]:
    """The words in a region, from left to right; a detector at times joins close neighbours."""
    words = []
    for (_, start, stop), guesses in zip(reading.spans, reading.guesses(beam_search), strict=True):
        part = strip if len(reading.spans) == 1 else strip.part(start, stop)
        best, *others = rank(guesses)
        words.append(PlacedWord(part, *best, tuple(others)))
    return words


def _may_be_one_word(left: Reading, right: Reading) -> bool:
    """The right-hand part ends in a letter that leaves a gap after it, or a part is in doubt."""
    return right.visual[:1] in NON_JOINING or any(
        part.per_character < SURE
        or (has_latin(part.visual) and (len(part.visual) < 3 or frequency(part.visual) < RARE))
        for part in (left, right)
    )


def _is_whole(both: Reading, left: Reading, right: Reading) -> bool:
    """Whether the parts, read together, show no new space, lose no letters and are as likely."""
    return (
        both.visual.count(" ") <= left.visual.count(" ") + right.visual.count(" ")
        and len(both.visual) >= len(left.visual) + len(right.visual) - 2
        and both.per_character > SURE
        and both.probability > 0.5 * left.probability * right.probability
    )


def _is_long(strip: Strip) -> bool:
    return strip.length > 2.2 * strip.height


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
