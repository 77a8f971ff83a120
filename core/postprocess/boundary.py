"""The segmenter's post-processing: split, protect, dilate, subtract, label, dilate back, trace."""

import math

import cv2
import numpy as np
import shapely

from ..arrays import Array, Mask, Polygon
from ..geometry import outlines, to_shape
from ..settings import BoundarySettings
from .trace import Maps, Trace, components, finish, mean_by_label, trace_outlines

BACKGROUND, TEXT, BOUNDARY = range(3)
MIN_CORE = 4
"""Map cells. Less text than this is a speck."""


def find_regions(maps: Maps, settings: BoundarySettings, rim: float, rim_cells: float = 0) -> Trace:
    """`maps` holds the classes' logits. Boundaries were taught `rim` × area ÷ perimeter deep,
    plus `rim_cells`."""
    classes = likeliest_classes(maps.values, settings.boundary_weight)
    text, boundary = classes == TEXT, classes == BOUNDARY
    chances = probabilities(maps.values)
    text_chance = chances[TEXT]
    if not settings.split:
        text, boundary, text_chance = text | boundary, np.zeros_like(text), 1 - chances[BACKGROUND]
        rim = rim_cells = 0

    dilated = dilate(boundary, settings.dilation * settings.dilate)
    protected = np.zeros_like(text)
    if settings.protect_small:
        protected = small_regions(text, text & ~dilated, settings.protect_below)
        dilated &= ~protected
    remaining = text & ~dilated if settings.subtract else text
    cores = components(remaining, settings.diagonals)

    scores, spared = mean_by_label(cores, text_chance), mean_by_label(cores, protected) > 0.5
    taken = settings.dilation * (settings.split and settings.dilate and settings.subtract)
    candidates = []
    for number, outline in trace_outlines(cores):
        if settings.regrow:
            lost = rim_cells + (0 if spared[number] else taken)
            outline = regrow(outline, lost, rim, settings.regrow_scale)
        candidates.append((outline, scores[number]))
    steps = {"classes": classes, "text": text, "boundary": boundary, "protected": protected}
    steps |= {"dilated": dilated, "remaining": remaining, "cores": cores}
    return finish(steps, candidates if settings.label else _unite(candidates), maps, settings)


def likeliest_classes(logits: Array, boundary_weight: float = 1) -> Array:
    background, text, boundary = logits[0], logits[1], logits[2] + math.log(boundary_weight)
    inside = np.maximum(text, boundary) > background
    return inside * (TEXT + (boundary > text).view(np.uint8))


def probabilities(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(0))
    return odds / odds.sum(0)


def dilate(mask: Mask, cells: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * cells + 1,) * 2)
    return cv2.dilate(mask.view(np.uint8), disc).view(bool)


def small_regions(text: Mask, surviving: Mask, share: float) -> Mask:
    """The pieces of `text` of which so little survives that they would vanish or crumble."""
    pieces = components(text)
    sizes = np.bincount(pieces[text], minlength=1)
    return ((mean_by_label(pieces, surviving) < share) & (sizes >= MIN_CORE))[pieces]


def regrow(core: Polygon, lost: float, rim: float, scale: float) -> Polygon:
    """Add the `lost` depth, then the rim: the depth d at which d = rim × area ÷ perimeter."""
    shape = to_shape(core).simplify(0.75)
    shape = to_shape(core) if shape.is_empty else shape
    # Grown by d, a rectangle has area A + P·d + 4d² and perimeter P + 8d.
    area = shape.area + shape.length * lost + 4 * lost**2
    linear, square = (1 - rim) * (shape.length + 8 * lost), 8 - 4 * rim
    depth = (np.sqrt(linear**2 + 4 * square * rim * area) - linear) / (2 * square)
    return outlines(shape.buffer(scale * (lost + depth), join_style="mitre", mitre_limit=1.5))[0]


def _unite(candidates: list[tuple[Polygon, float]]) -> list[tuple[Polygon, float]]:
    """Outlines that touch become one, with the best of their scores."""
    shapes = [to_shape(outline) for outline, _ in candidates]
    tree = shapely.STRtree(shapes)
    return [
        (outline, max(candidates[i][1] for i in tree.query(to_shape(outline), "intersects")))
        for outline in outlines(shapely.union_all(shapes))
    ]
