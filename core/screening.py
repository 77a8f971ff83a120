"""Decides which regions are words, which are writing that cannot be read, and which are neither."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from .layout import PlacedWord
from .recognition import Found, split_at_spaces
from .settings import Settings
from .text.decoding import Guess
from .text.lines import close_pairs
from .text.scripts import UNREAD

MIN_LETTERS = 3
BESIDE = 0.6
"""The widest gap, in heights, across which a doubtful region is part of its neighbour's line."""
ALIKE = 1.5


def screen(found: Sequence[Found], settings: Settings) -> tuple[list[PlacedWord], list[PlacedWord]]:
    """The words, and the regions that are left out.

    A doubtful reading is nearly always wrong, so it is never passed off as text. Its region stays,
    marked as unread, if the detector is sure of it or it continues a line of writing.
    """
    sure_score = getattr(settings, settings.detector).sure_score
    read = {i for i, item in enumerate(found) if _is_read(item, settings.min_confidence)}
    writing = read | {
        i
        for i, (_, reading, region) in enumerate(found)
        if region.score >= sure_score
        and (len(reading.visual) >= MIN_LETTERS or UNREAD in reading.visual)
    }
    if len(writing) < len(found):
        writing |= _beside(found, writing)
    words, left_out = [], []
    for i, (strip, reading, _) in enumerate(found):
        if i in read:
            words += split_at_spaces(strip, reading, settings.beam_search)
        elif i in writing:
            parts = split_at_spaces(strip, reading, False) or [PlacedWord(strip, "", 0)]
            words += map(_unread, parts)
        else:
            left_out.append(PlacedWord(strip, reading.visual, reading.probability))
    return words, left_out


def _is_read(found: Found, min_confidence: float) -> bool:
    return bool(found.reading.spans) and found.reading.per_character >= min_confidence


def _beside(found: Sequence[Found], writing: set[int]) -> set[int]:
    """Regions that have writing on both sides, or on one side in a script that is not known."""
    neighbours = defaultdict(list)
    for pair in close_pairs([item.strip for item in found], BESIDE):
        low, high = sorted(found[i].strip.height for i in pair)
        for one, other in (pair, pair[::-1]):
            if other in writing and high < ALIKE * low:
                neighbours[one].append(found[other].reading.visual)
    return {i for i, texts in neighbours.items() if len(texts) > 1 or UNREAD in texts[0]}


def _unread(word: PlacedWord) -> PlacedWord:
    guess = () if word.visual == UNREAD else (Guess(word.visual, word.score),)
    return replace(word, visual=UNREAD, score=0.0, alternatives=guess)
