"""Makes new hands from real strokes. A network soon learns a hundred writers by heart."""

import numpy as np
from numpy.random import Generator

from ...arrays import Array
from .glyphs import Strokes

SAME_LIFT = 0.2
"""In sides of the character: how far apart two writers may lift the pen and put it down again."""


def crossed(one: Strokes, other: Strokes, rng: Generator) -> Strokes:
    """A character begun by one writer and finished by the other, from a place where both lift
    the pen. If there is none, the first writer's."""
    sizes = [glyph.points.max(0) + 1e-3 for glyph in (one, other)]
    ours, theirs = one.points / sizes[0], other.points / sizes[1]
    (i, here), (j, there) = _lifts(ours, one.joined), _lifts(theirs, other.joined)
    matches = np.argwhere(np.abs(here[:, None] - there).max(2) < SAME_LIFT)
    if not len(matches):
        return one
    a, b = matches[rng.integers(len(matches))]
    points = np.concatenate([ours[: i[a] + 1], theirs[j[b] + 1 :]]) * (sizes[0] + sizes[1]) / 2
    return Strokes(points, np.concatenate([one.joined[: i[a]], other.joined[j[b] :]]))


def _lifts(points: Array, joined: Array) -> tuple[Array, Array]:
    """Each lift's index, with where it starts and ends and how much has been written by then."""
    steps = points[1:] - points[:-1]
    written = (np.hypot(steps[:, 0], steps[:, 1]) * joined).cumsum()
    at = np.flatnonzero(~joined)
    progress = 3 * written[at, None] / (written[-1:] + 1e-6)
    return at, np.concatenate([points[at], points[at + 1], progress], axis=1)


def bent(glyph: Strokes, spread: float, rng: Generator) -> Strokes:
    """About a unit in size, with each stroke moved, turned and shaken, and the whole warped. Its
    strokes stand wider apart by the share `spread`, which opens the gaps between radicals."""
    points = glyph.points / (glyph.points.max() + 1e-6)
    stroke = np.concatenate([[0], (~glyph.joined).cumsum()])
    counts, force = np.bincount(stroke), rng.uniform(0.15, 1.3)
    sums = np.add.reduceat(points, counts.cumsum() - counts)
    middles = (sums / counts[:, None])[stroke]
    own, noise = force * rng.standard_normal((len(counts), 6))[stroke], rng.standard_normal(16)
    arms, room = points - middles, len(points) ** -0.5
    points += 0.42 * room * (arms[:, :1] * own[:, :2] + arms[:, 1:] * own[:, 2:4])
    points += 0.1 * room * own[:, 4:]
    along = np.arange(len(points))[:, None] * (0.6 * noise[:2]) + 3 * noise[2:4]
    points += 0.11 * room * force * np.sin(along)
    for reach, depth, wave in ((2.5, 0.04, noise[4:10]), (6, 0.016, noise[10:])):
        points += depth * force * np.sin(points @ (reach * wave[:4].reshape(2, 2)) + 3 * wave[4:])
    points[:, 0] += spread * middles[:, 0]
    if rng.random() < 0.05:  # A quick hand drags the pen from one stroke to the next.
        near = np.abs(points[1:] - points[:-1]).max(1) < 0.35
        return Strokes(points, glyph.joined | (near & (rng.random(len(near)) < 0.45)))
    return Strokes(points, glyph.joined)
