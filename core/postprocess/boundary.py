"""The segmenter's post-processing: split, protect, dilate, subtract, label, dilate back."""

import cv2
import numpy as np

from ..arrays import Mask, Polygon
from ..geometry import outlines, to_shape
from ..settings import BoundarySettings
from ..strips import fit_strip
from .trace import MIN_AREA, Maps, Region, Trace, components, mean_by_label, trace_outlines

BACKGROUND, TEXT, BOUNDARY = range(3)
MIN_CORE = 4
"""Map cells. Less text than this is a speck."""


def find_regions(maps: Maps, settings: BoundarySettings, rim: float) -> Trace:
    """`maps` holds the three classes' logits; `rim` is the depth that boundaries were taught."""
    background, text_logit, boundary_logit = maps.values
    best = np.maximum(np.maximum(background, text_logit), boundary_logit)
    text = (text_logit == best) & (background < best)
    boundary = (boundary_logit == best) & (background < best) & ~text
    classes = (text * TEXT + boundary * BOUNDARY).astype(np.uint8)

    dilated = dilate(boundary, settings.dilation)
    protected = np.zeros_like(text)
    if settings.protect_small:
        protected = small_regions(text, text & ~dilated)
        dilated &= ~protected
    cores = components(text & ~dilated)

    odds = [cv2.exp(logit - best) for logit in maps.values]
    scores = mean_by_label(cores, odds[TEXT] / (odds[0] + odds[1] + odds[2]))
    spared = mean_by_label(cores, protected) > 0.5
    regions = []
    for number, outline in trace_outlines(cores):
        if settings.regrow:
            outline = regrow(outline, 0 if spared[number] else settings.dilation, rim)
        if scores[number] >= settings.min_score and cv2.contourArea(outline) >= MIN_AREA:
            regions.append(Region(fit_strip(outline * maps.cell_wh), float(scores[number])))
    steps = {"classes": classes, "protected": protected, "dilated": dilated, "cores": cores}
    return Trace(steps, tuple(regions))


def dilate(mask: Mask, cells: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * cells + 1,) * 2)
    return cv2.dilate(mask.view(np.uint8), disc).view(bool)


def small_regions(text: Mask, surviving: Mask) -> Mask:
    """The pieces of `text` of which so little survives that they would vanish or crumble."""
    pieces = components(text)
    sizes = np.bincount(pieces[text], minlength=1)
    return ((mean_by_label(pieces, surviving) < 0.35) & (sizes >= MIN_CORE))[pieces]


def regrow(core: Polygon, dilation: int, rim: float) -> Polygon:
    """Undo the dilation, then add the rim: the depth d at which d = rim × area ÷ perimeter."""
    shape = to_shape(core).simplify(0.75)
    shape = to_shape(core) if shape.is_empty else shape
    # Grown by d, a rectangle has area A + P·d + 4d² and perimeter P + 8d.
    area = shape.area + shape.length * dilation + 4 * dilation**2
    linear, square = (1 - rim) * (shape.length + 8 * dilation), 8 - 4 * rim
    depth = (np.sqrt(linear**2 + 4 * square * rim * area) - linear) / (2 * square)
    return outlines(shape.buffer(dilation + depth, join_style="mitre", mitre_limit=1.5))[0]
