"""Corrects a detector's outlines by reading them another way, and keeping what reads better."""

from collections.abc import Sequence

import numpy as np
import shapely

from .recognition import SURE, Found, Recogniser
from .strips import Strip, fit_along, join_strips
from .text.decoding import Reading
from .text.lexicon import frequency, is_word
from .text.lines import close_pairs, group_into_lines
from .text.scripts import NON_JOINING, UNREAD, fold, has_latin

CONFIDENT = 0.95
ALIGNED = 0.985
"""The cosine of ten degrees."""
TOUCHING = 0.4
"""Regions nearer than this many heights may be pieces of one word."""
JOINING_ROUNDS = 3
MIN_STACK = 3
RARE = 3.5
"""A Zipf frequency. A rarer Latin word may be a piece of another."""


def mend(recogniser: Recogniser, found: Sequence[Found]) -> list[Found]:
    return join_stacks(recogniser, rejoin(recogniser, realign(recogniser, found)))


def realign(recogniser: Recogniser, found: Sequence[Found]) -> list[Found]:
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
    for (i, strip), reading in zip(
        trials.items(), recogniser.as_they_lie([*trials.values()]), strict=True
    ):
        if reading.per_character > found[i].reading.per_character:
            better[i] = Found(strip, reading, found[i].region)
    return list(better.values())


def rejoin(recogniser: Recogniser, found: Sequence[Found]) -> list[Found]:
    """Merge touching regions that read as one word: Arabic words have gaps inside them, and
    large or spaced letters have gaps between them."""
    for _ in range(JOINING_ROUNDS):
        before, found = len(found), _join_pairs(recogniser, found)
        if len(found) == before:
            break
    return list(found)


def _join_pairs(recogniser: Recogniser, found: Sequence[Found]) -> list[Found]:
    pairs = [
        pair
        for pair in close_pairs([item.strip for item in found], TOUCHING)
        if _may_be_one_word(*(found[i].reading for i in pair))
    ]
    strips = [join_strips([found[i].strip for i in pair]) for pair in pairs]
    joins = sorted(
        zip(pairs, strips, recogniser.as_they_lie(strips), strict=True),
        key=lambda j: -j[2].per_character,
    )
    apart, joined = dict(enumerate(found)), []
    for (left, right), strip, reading in joins:
        if (
            left in apart
            and right in apart
            and _is_whole(reading, found[left].reading, found[right].reading)
        ):
            joined.append(_joined(strip, reading, (apart.pop(left), apart.pop(right))))
    return [*apart.values(), *joined]


def join_stacks(recogniser: Recogniser, found: Sequence[Found]) -> list[Found]:
    """Merge letters that stand one under another into a word. A column of digits is not one, and
    nor are the letters that mark a list, which each have a line beside them."""
    lone = [i for i, item in enumerate(found) if len(item.reading.visual) <= 1]
    if len(lone) >= MIN_STACK:
        alone = {line[0] for line in group_into_lines([f.strip for f in found]) if len(line) == 1}
        lone = [i for i in lone if i in alone]
    turned = [found[i].strip.turned() for i in lone]
    stacks = [stack for stack in group_into_lines(turned) if len(stack) >= MIN_STACK]
    strips = [join_strips([turned[i] for i in stack]) for stack in stacks]
    apart, joined = dict(enumerate(found)), []
    for stack, strip, reading in zip(stacks, strips, recogniser.as_they_lie(strips), strict=True):
        letters = reading.visual.replace(" ", "")
        # A speck between two letters reads as nothing, and stands for no letter.
        seen = sum(bool(found[lone[i]].reading.visual) for i in stack)
        spelt = letters.isalpha() and len(letters) >= max(seen, MIN_STACK)
        if reading.per_character > SURE and (spelt or reading.visual == UNREAD):
            joined.append(_joined(strip, reading, [apart.pop(lone[i]) for i in stack]))
    return [*apart.values(), *joined]


def _joined(strip: Strip, reading: Reading, parts: Sequence[Found]) -> Found:
    return Found(strip, reading, max((part.region for part in parts), key=lambda r: r.score))


def _may_be_one_word(left: Reading, right: Reading) -> bool:
    """The right-hand part ends in a letter that leaves a gap after it, or a part is in doubt.

    A number and the word beside it, such as its unit, stay apart however close they are.
    """
    if any(a.visual.isdigit() and is_word(b.visual) for a, b in ((left, right), (right, left))):
        return False
    return fold(right.visual)[:1] in NON_JOINING or any(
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
