"""How hard a pen presses along its path. A tablet records moves that leave no ink on paper.

The pattern follows two writers' scans, laid over their strokes: ink is darkest on the way down
and to the right, palest on the way back, and fades towards the end of a stroke.
"""

import numpy as np
from numpy.random import Generator

from ...arrays import Array
from .glyphs import Strokes

FIRMEST = np.array([0.57, 0.82])
"""The direction in which a pen presses hardest."""
NO_INK = 0.2
_THIRDS = np.arange(3)[:, None] / 3


def pressed(glyph: Strokes, rng: Generator) -> tuple[Array, Array]:
    """For strokes about a unit in size: the (K, 2, 2) short, rounded pieces that leave ink, and
    the pressure on each, from `NO_INK` to about 1."""
    points, down = _rounded(glyph)
    steps = points[1:] - points[:-1]
    lengths = np.hypot(steps[:, 0], steps[:, 1]) + 1e-6
    along = lengths.cumsum() - lengths / 2
    # The way from the pen's last landing, and to its next lift.
    since = along - np.maximum.accumulate(np.where(down, 0, along + lengths / 2))
    lifts = np.where(down, lengths.sum(), along - lengths / 2)
    until = np.minimum.accumulate(lifts[::-1])[::-1] - along
    back = (1 - steps @ FIRMEST / lengths) / 2
    ending = np.exp(-until.clip(0) / (0.02 + 0.25 * (since + until).clip(0, 0.6)))
    light, tapered, uneven, phase = rng.random(4)
    pressure = 1 - (0.2 + light) * back**1.5 - (0.2 + tapered) * ending * (0.3 + back)
    pressure += 0.2 * uneven * (np.sin(7 * along + 7 * phase) - np.exp(-30 * since.clip(0)))
    shown = down & (pressure >= min(NO_INK, pressure.max(where=down, initial=-9)))
    return np.stack([points[:-1], points[1:]], axis=1)[shown], pressure[shown].clip(NO_INK)


def _rounded(glyph: Strokes) -> Strokes:
    """Each step in three, with its corners eased."""
    starts, steps = glyph.points[:-1, None], np.diff(glyph.points, axis=0)[:, None]
    points = np.concatenate([(starts + _THIRDS * steps).reshape(-1, 2), glyph.points[-1:]])
    joined = glyph.joined.repeat(3)
    within = (joined[:-1] & joined[1:])[:, None]
    points[1:-1] += within * (points[:-2] + points[2:] - 2 * points[1:-1]) / 4
    return Strokes(points, joined)
