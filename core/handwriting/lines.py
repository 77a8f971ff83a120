"""Groups characters into lines, across or down the page, in reading order."""

from collections.abc import Sequence

import numpy as np
import shapely

from ..arrays import Array
from ..geometry import corners
from ..layout import to_points
from ..postprocess.boxes import Candidates
from ..results import Line, Result, Word
from ..settings import HandwritingSettings
from ..strips import Strip, fit_straight
from ..text.lines import group_into_lines, order_lines
from .words import weigh

MAX_GAP = 2.6
"""In characters. Squared paper and punctuation leave wide gaps."""
CORE = 0.1
"""The share of its width by which a character is linked, so that an overlap breaks no line."""
STRAY = 0.25
DOWNWARD = 0.86
"""Text runs down if characters are, by this ratio, nearer to those below than to those beside."""


def arrange_characters(
    found: Candidates, characters: str, size_wh: tuple[int, int], settings: HandwritingSettings
) -> Result:
    chains, vertical = reading_order(found.boxes)
    lines, left_out = [], list[Word]()
    for line in (found[np.array(chain)] for chain in chains):
        codes = np.array([[ord(characters[number]) for number in row] for row in line.classes])
        chances = weigh(codes, line.chances) if settings.prefer_words else line.chances
        words = tuple(_word(*row, size_wh) for row in zip(line.boxes, codes, chances, strict=True))
        if settings.drop_strays and not _is_writing(line):
            left_out += words
            continue
        polygon = to_points(_around(line.boxes).polygon, size_wh)
        lines.append(Line("ltr", polygon, words, spaced=False, vertical=vertical))
    return Result(*size_wh, tuple(lines), tuple(left_out))


def _is_writing(line: Candidates) -> bool:
    """Clutter and other scripts get a few weak boxes, and seldom a whole line of fair ones."""
    return bool(line.strengths.mean() > STRAY * (1 + 1.2 / len(line)))


def _word(box: Array, codes: Array, chances: Array, size_wh: tuple[int, int]) -> Word:
    (text, score), *others = (
        (chr(codes[i]), round(float(chances[i]), 4)) for i in np.argsort(-chances)
    )
    return Word(text, to_points(corners(box), size_wh), score, tuple(others))


def reading_order(boxes: Array) -> tuple[list[list[int]], bool]:
    """Each line as indices into (K, 4) boxes, and whether the lines are columns, which are read
    from the right."""
    if not len(boxes):
        return [], False
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(1)
    usual = float(np.median(sizes)) + 1e-3
    small = sizes < 0.45 * usual
    vertical = _runs_down(boxes[~small], usual)
    if vertical:  # Turned a quarter to the left, columns from the right are rows from the top.
        boxes = boxes[:, [1, 2, 3, 0]] * (1, -1, 1, -1)
    # A comma or 一 is as tall as its line, as far as finding its neighbours goes.
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    halves = np.maximum(sizes, 1.25 * usual) / 2
    tall = np.column_stack([boxes[:, 0], middles - halves, boxes[:, 2], middles + halves])
    chains = _chains(tall, small)
    order = order_lines(
        [_around(boxes[chain], level=True) for chain in chains], ["a"] * len(chains)
    )
    return [chains[i] for i in order], vertical


def _chains(boxes: Array, small: Array) -> list[list[int]]:
    """Marks sit high or low, so lines are found without them, and each joins the nearest."""
    large = np.flatnonzero(~small)
    inset = (boxes[:, 2:3] - boxes[:, :1]) * (1 - CORE) / 2 * (1, 0, -1, 0)
    strips = [Strip.from_outline(corners(box)) for box in (boxes + inset)[large]]
    # Cores stand about 0.7 of a line's height further apart than their boxes.
    chains = [large[chain].tolist() for chain in group_into_lines(strips, MAX_GAP + 0.7)]
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    chain_of = {index: chain for chain in chains for index in chain}
    points = shapely.points(centres * (1, 2))
    tree = shapely.STRtree(points[large])
    for index in np.flatnonzero(small).tolist():
        reach = MAX_GAP * (boxes[index, 3] - boxes[index, 1])
        if len(near := tree.query_nearest(points[index], reach, all_matches=False)):
            chain_of[large[near[0]]].append(index)
        else:
            chains.append([index])
    return [sorted(chain, key=lambda index: centres[index, 0]) for chain in chains]


def _runs_down(boxes: Array, usual: float) -> bool:
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    points = shapely.points(centres)
    one, other = shapely.STRtree(points).query(points, "dwithin", 4 * usual)
    steps = np.abs(centres[other] - centres[one])
    nearest = np.full((2, len(centres)), 4 * usual)
    for axis in (0, 1):
        along = steps[:, axis] > 2 * steps[:, 1 - axis] + 0.1 * usual
        np.minimum.at(nearest[axis], one[along], steps[along, axis])
    across, down = np.median(nearest, axis=1) if len(centres) else (0, 0)
    return bool(down < DOWNWARD * across)


def _around(boxes: Sequence[Array] | Array, level: bool = False) -> Strip:
    """With `level`, a short line is taken to be level, since its shape shows no direction."""
    strip = fit_straight(np.concatenate([corners(box) for box in boxes]))
    return strip.boxed() if level and len(boxes) < 4 else strip
