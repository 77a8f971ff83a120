"""Groups words into lines, and puts lines into reading order."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely

from ..arrays import Array
from ..strips import Strip
from .order import direction_of
from .scripts import has_arabic, has_latin

MAX_GAP = 1.3
"""The widest space inside a line, in heights of the taller word."""
MAX_HEIGHT_RATIO = 2.6


def group_into_lines(strips: Sequence[Strip], max_gap: float = MAX_GAP) -> list[list[int]]:
    """Chains of neighbouring words, as indices, each from the text's left to its right."""
    if not strips:
        return []
    spines = [strip.spine for strip in strips]
    heights = np.array([strip.height for strip in strips])
    lengths = np.array([strip.length for strip in strips])
    starts, ends = (np.array([spine[i] for spine in spines]) for i in (0, -1))
    entering = np.array([spine[1] - spine[0] for spine in spines])
    leaving = np.array([spine[-1] - spine[-2] for spine in spines])
    entering, leaving = _unit(entering), _unit(leaving)

    tree = shapely.STRtree(shapely.points(starts))
    reach = (max_gap + 0.5) * MAX_HEIGHT_RATIO * heights
    left, right = tree.query(shapely.points(ends), "dwithin", reach)
    # A long word shows the line's heading better than a short one.
    trust = (lengths / heights)[:, None] ** 2
    heading = _unit(leaving[left] * trust[left] + entering[right] * trust[right])
    step = starts[right] - ends[left]
    taller = np.maximum(heights[left], heights[right])
    shorter = np.minimum(heights[left], heights[right])
    gap = (step * heading).sum(1)
    offset = np.abs(step[:, 0] * heading[:, 1] - step[:, 1] * heading[:, 0])
    possible = (
        (left != right)
        & (taller < MAX_HEIGHT_RATIO * shorter)
        & ((leaving[left] * entering[right]).sum(1) > 0.7)
        & (gap > -0.6 * np.minimum(lengths[left], lengths[right]))
        & (gap < max_gap * taller)
        # A short word's rectangle leans toward level, so a tilted line is less straight.
        & (offset < (0.5 + 0.3 * np.abs(heading.prod(1))) * taller)
    )
    cost = ((np.maximum(gap, 0) + 2 * offset) / taller)[possible]

    following: dict[int, int] = {}
    followed: set[int] = set()
    for one, other in np.column_stack([left, right])[possible][np.argsort(cost)].tolist():
        if one not in following and other not in followed:
            following[one] = other
            followed.add(other)
    chains, placed = [], set()
    # Words that follow another come last: any left by then lie on a closed ring, as on a seal.
    for first in sorted(range(len(strips)), key=lambda i: (i in followed, starts[i, 0])):
        chain, word = [], first
        while word not in placed:
            chain.append(word)
            placed.add(word)
            word = following.get(word, word)
        if chain:
            chains.append(chain)
    return chains


def close_pairs(strips: Sequence[Strip], within: float) -> list[tuple[int, int]]:
    """Neighbours in a line, as (left, right), whose gap is under `within` times their height."""

    def is_close(left: Strip, right: Strip) -> bool:
        heading = _unit(np.diff(left.spine[-2:], axis=0))[0]
        return bool((right.spine[0] - left.spine[-1]) @ heading < within * left.height)

    pairs = (pair for line in group_into_lines(strips) for pair in pairwise(line))
    return [(left, right) for left, right in pairs if is_close(strips[left], strips[right])]


def order_lines(strips: Sequence[Strip], texts: Sequence[str]) -> list[int]:
    """Indices in reading order: cut the page at its widest gaps, again and again.

    Columns are read one after the other, from the right if their text is mostly Arabic. A column
    of bare numbers, such as prices or distances, stays with its rows.
    """
    if not strips:
        return []
    heading = _unit(np.sum([strip.spine[-1] - strip.spine[0] for strip in strips], 0)[None])[0]
    upright = np.array([heading, (-heading[1], heading[0])]).T
    # The middle of each line stands for it, since tightly set lines overlap at their edges.
    cores = [strip.padded(0, -0.3).polygon @ upright for strip in strips]
    low, high = (np.array([bound(core, 0) for core in cores]) for bound in (np.min, np.max))
    sizes = np.array([strip.height for strip in strips])
    worded = np.array([has_arabic(text) or has_latin(text) for text in texts])
    rtl = np.array([direction_of(text.split()) == "rtl" for text in texts])

    ordered: list[int] = []
    pending = [np.arange(len(strips))]
    while pending:
        group = pending.pop()
        column_gap, columns = _cut(group, low[:, 0], high[:, 0])
        row_gap, rows = _cut(group, low[:, 1], high[:, 1])
        side_by_side = column_gap > row_gap - 0.6 * np.median(sizes[group])
        if columns and (not rows or (side_by_side and all(worded[c].any() for c in columns))):
            from_right = 2 * rtl[group].sum() >= max(worded[group].sum(), 1)
            pending += columns if from_right else reversed(columns)
        elif rows:
            pending += reversed(rows)
        else:
            ordered += group[np.argsort((low + high)[group, 1], kind="stable")].tolist()
    return ordered


def _cut(group: Array, low: Array, high: Array) -> tuple[float, list[Array]]:
    """The widest gap between the group's intervals, and the parts between gaps nearly as wide."""
    group = group[np.argsort(low[group], kind="stable")]
    gaps = low[group][1:] - np.maximum.accumulate(high[group])[:-1]
    widest = float(gaps.max(initial=0))
    return widest, np.split(group, np.flatnonzero(gaps >= 0.8 * widest) + 1) if widest else []


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9))
