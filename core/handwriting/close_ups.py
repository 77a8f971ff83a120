"""Cuts each box from the photo, at one size, and has the close-up reader name it again."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..images import resize
from ..postprocess.boxes import Candidates, stand_ins
from ..runtime.architectures import CLOSE_UP_SIDE
from ..runtime.library import Model
from ..text.scripts import is_chinese

MARGIN = 0.07
SMALLEST = 0.6
"""A mark below this share of a character's size stays small, so that 。 differs from 0."""
ALIKE = 0.8
"""The IoU above which boxes share one close-up."""
BATCH = 64
UNLISTED = 0.02
"""Added to each of BGE-YOLO's probabilities, so that it cannot rule a character out."""


def cut_close_ups(grey: Array, boxes: Array, units: Array | float) -> Array:
    """(K, side, side) for (K, 4) boxes among characters of size `units`, with 0 outside the box.

    A narrow box is widened half the way to a square, since hands differ most in proportion.
    """
    longer = np.maximum((boxes[:, 2:] - boxes[:, :2]).max(1), SMALLEST * units)[:, None]
    limits = np.array(grey.shape[::-1])
    starts = np.rint(boxes[:, :2] - MARGIN * longer).clip(0, limits - 1).astype(int)
    stops = np.rint(boxes[:, 2:] + MARGIN * longer).clip(starts + 1, limits).astype(int)
    shares = (stops - starts) / ((1 + 2 * MARGIN) * longer)
    shares = np.sqrt(shares * shares.max(1, keepdims=True))
    sizes = np.rint(CLOSE_UP_SIDE * shares).clip(1, CLOSE_UP_SIDE).astype(int)
    close_ups = np.zeros((len(boxes), CLOSE_UP_SIDE, CLOSE_UP_SIDE), np.uint8)
    rows = np.hstack([starts, stops, (CLOSE_UP_SIDE - sizes) // 2, sizes]).tolist()
    for close_up, (left, top, right, bottom, x, y, w, h) in zip(close_ups, rows, strict=True):
        close_up[y : y + h, x : x + w] = np.maximum(resize(grey[top:bottom, left:right], (w, h)), 1)
    return close_ups


def look_closer(
    model: Model, grey: Array, found: Candidates, units: Array, characters: str
) -> Candidates:
    """`found`, named and scored by both networks. `characters` are BGE-YOLO's, and if the close-up
    reader lacks any of them it has no say."""
    numbers = {character: i for i, character in enumerate(model.architecture.characters)}
    if not len(found) or not numbers.keys() >= set(characters):
        return found
    columns = np.array([numbers[character] for character in characters])
    leaders, groups = np.unique(stand_ins(found, ALIKE), return_inverse=True)
    parts = []
    for start in range(0, len(leaders), BATCH):
        batch = leaders[start : start + BATCH]
        [chances] = model.run(cut_close_ups(grey, found.boxes[batch], units[batch]), ["chances"])
        parts.append(_agreed(found[batch], chances[:, columns], chances[:, -1]))
    seen = Candidates.joined(parts)[groups]
    # A clear close-up lifts a weak score as far as its square root. But a piece of a ruled line
    # is a clear 一 or 1, and a speck a clear comma, so only their surroundings can tell.
    telling = [is_chinese(characters[n]) and characters[n] != "一" for n in seen.classes[:, 0]]
    scores = found.scores ** (1 - seen.strengths * telling / 2) * seen.scores
    return replace(found, scores=scores, classes=seen.classes, chances=seen.chances)


def _agreed(found: Candidates, chances: Array, none: Array) -> Candidates:
    """The product of the two networks' probabilities, in which BGE-YOLO has half the say. Each
    score is a factor, which falls as `none`, the chance of no character, rises."""
    first = np.zeros_like(chances)
    np.put_along_axis(first, found.classes, found.chances, axis=1)
    both = (chances + 1e-12) * np.sqrt(first + UNLISTED)
    both /= both.sum(1, keepdims=True)
    count = found.classes.shape[1]
    classes = np.argpartition(-both, range(count), axis=1)[:, :count]
    likeliest = np.take_along_axis(both, classes, 1)
    return replace(found, scores=(1 - none) ** 2, classes=classes, chances=likeliest)
