"""Reads regions: straightens each, finds which way up it is, and splits it at spaces."""

import re
from collections.abc import Sequence

from .arrays import Pixels
from .layout import PlacedWord
from .runtime.models import Reader
from .settings import ReaderName
from .strips import TALL, Strip, cut
from .text.decoding import Reading

MARGIN = (0.08, 0.05)
"""Context around a detected outline, along and across, in heights."""
DOUBT = 0.75
"""Below this probability a character, a word is also tried upside down."""


def read_strips(
    reader: Reader,
    head: ReaderName,
    pixels: Pixels,
    strips: Sequence[Strip],
    margin: tuple[float, float] = MARGIN,
) -> list[tuple[Strip, Reading]]:
    """Each strip, turned the way that it reads best, and its reading."""

    def read(batch: Sequence[Strip]) -> list[Reading]:
        sizes = (reader.crop_size(strip.padded(*margin)) for strip in batch)
        crops = [cut(pixels, s.padded(*margin), size) for s, size in zip(batch, sizes, strict=True)]
        return reader.read(crops, head)

    best = list(zip(strips, read(strips), strict=True))
    others = [(i, other) for i, found in enumerate(best) for other in _other_ways(*found)]
    merits = [_merit(reading) * 1.5 for _, reading in best]  # Most text is upright.
    for (i, strip), reading in zip(others, read([strip for _, strip in others]), strict=True):
        if _merit(reading) > merits[i] and reading.per_character > DOUBT:
            best[i], merits[i] = (strip, reading), _merit(reading)
    return best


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


def _other_ways(strip: Strip, reading: Reading) -> list[Strip]:
    ways = [strip.flipped()] if reading.per_character < DOUBT else []
    if len(strip.top) == 2 and strip.height > TALL * strip.length:
        ways += [strip.turned(), strip.turned().flipped()]
    return ways


def _merit(reading: Reading) -> float:
    """A sure reading of several letters is better evidence than a sure reading of one."""
    return float(reading.per_character**4 * min(len(reading.visual), 4) ** 0.5)
