"""Looks for characters at a few scales, then reads them at the size that BGE-YOLO knows best."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Array, Pixels
from ..geometry import box_overlaps
from ..images import rescale
from ..postprocess.boxes import Candidates, select
from ..runtime.architectures import CHARACTER_SIZE
from ..runtime.library import Model
from ..settings import HandwritingSettings
from ..text.scripts import is_chinese
from .close_ups import look_closer

TILE, RIM = 512, 32
"""Pixels. The photo gets a blank rim, and a tile twice that much of its neighbours."""
PROBE_STEP = 2.4
PROBE_PIXELS = 800_000
"""Where a whole probe would be larger, only this much of the photo is probed."""
MAX_PIXELS = 16_000_000
MAX_ZOOM = 3
APART = 1.8
"""Characters this many times larger or smaller than the rest get a pass of their own."""
SECOND_PASS = 1.3
"""The photo is read again this many times larger. Each pass parts some characters that touch."""
SPECKLED = 0.004
SURE = HandwritingSettings(min_box_score=0.5, vote=False)
_OUTPUTS = ("boxes", "strides", "scores", "classes", "chances")


@dataclass(frozen=True, eq=False)
class Sighting:
    candidates: Candidates
    zoom: float
    """The scale at which most of the characters were read."""
    gates: dict[str, Array]
    """Each attention module's mean gate in that pass, at an eighth of its size."""
    closer: Candidates | None = None
    """The same boxes, after the close-up reader has had its say."""


class _Probe(NamedTuple):
    sure: Candidates
    inverted: bool
    sighting: Sighting
    whole: bool


def sight(model: Model, close_up: Model, pixels: Pixels) -> Sighting:
    grey = _despeckled(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    probes = sorted(_probes(model, grey), key=lambda probe: -_evidence(probe.sure))
    if len(probes[0].sure):
        grey = 255 - grey if probes[0].inverted else grey
        main = _with_second_pass(model, grey, _main_pass(model, grey, probes[0]))
        found, zooms = _with_other_sizes(model, grey, main, probes)
    else:
        main = max((p.sighting for p in probes if p.whole and not p.inverted), key=lambda s: s.zoom)
        found, zooms = main.candidates, np.full(len(main.candidates), main.zoom)
    closer = look_closer(
        close_up, grey, found, CHARACTER_SIZE / zooms, model.architecture.characters
    )
    return replace(main, candidates=found, closer=closer)


def _main_pass(model: Model, grey: Array, best: _Probe) -> Sighting:
    main = best.sighting
    for _ in range(2):  # Sizes that were measured far from the best scale are a little off.
        sure = _sure(model, main.candidates)
        zoom = _zoom_for(sure if len(sure) else best.sure, grey)
        if (main is not best.sighting or best.whole) and abs(math.log(zoom / main.zoom)) < 0.1:
            break
        main = _look(model, grey, zoom)
    return main


def _with_second_pass(model: Model, grey: Array, main: Sighting) -> Sighting:
    zoom = SECOND_PASS * main.zoom
    if zoom > _highest_zoom(grey):
        return main
    again = _look(model, grey, zoom).candidates
    return replace(main, candidates=Candidates.joined([main.candidates, again]))


def _with_other_sizes(
    model: Model, grey: Array, main: Sighting, probes: Sequence[_Probe]
) -> tuple[Candidates, Array]:
    """With the zoom at which each candidate was found. The best probe comes first."""
    found, zooms = main.candidates, np.full(len(main.candidates), main.zoom)
    for probe in probes:
        apart = np.abs(np.log(probe.sure.sizes * main.zoom / CHARACTER_SIZE)) > math.log(APART)
        others = probe.sure[apart & (probe.inverted == probes[0].inverted)]
        if len(others) < 2:
            continue
        others = others[~_overlapping(others, _sure(model, found), share=0.5, iou=0.5)]
        if len(others) >= 2:
            zoom = _zoom_for(others, grey)
            extra = _look(model, grey, zoom).candidates
            ratio = np.abs(np.log(extra.sizes / np.median(others.sizes)))
            extra = extra[ratio < math.log(APART) * 0.7]
            replaced = _overlapping(found, _sure(model, extra), share=0.7, iou=1)
            found = Candidates.joined([found[~replaced], extra])
            zooms = np.concatenate([zooms[~replaced], np.full(len(extra), zoom)])
    return found, zooms


def _despeckled(grey: Array) -> Array:
    """If many pixels are far darker or lighter than all their neighbours, mend every outlier."""
    ring = np.ones((3, 3), np.uint8)
    ring[1, 1] = 0
    # Most specks stand alone; a stroke, however thin, goes on to one side.
    darker, lighter = (
        cv2.subtract(cv2.erode(grey, ring), grey),
        cv2.subtract(grey, cv2.dilate(grey, ring)),
    )
    specks = cv2.max(darker, lighter) > 60
    if specks.mean() < SPECKLED:
        return grey
    median = cv2.medianBlur(grey, 3)
    return np.where(cv2.absdiff(grey, median) > 50, median, grey)


def _probes(model: Model, grey: Array) -> Iterator[_Probe]:
    """From the scale at which one character would fill the shorter side, to a little enlarged."""
    zoom = min(1.6 * CHARACTER_SIZE / min(grey.shape), _highest_zoom(grey))
    first, whole = True, grey
    while first or zoom < 1.3:
        share = 1 if first else min(math.sqrt(PROBE_PIXELS / grey.size) / zoom, 1)
        size = np.ceil(np.multiply(grey.shape, share)).astype(int)
        top, left = (_busiest(whole, share) * grey.shape).astype(int) if share < 1 else (0, 0)
        shown = rescale(grey[top : top + size[0], left : left + size[1]], zoom)
        whole = shown if share == 1 else whole
        for inverted in {False, _is_light_on_dark(shown)}:
            seen = _tiles(model, 255 - shown if inverted else shown, zoom)
            boxes = seen.candidates.boxes + (left, top) * 2
            seen = replace(seen, candidates=replace(seen.candidates, boxes=boxes))
            yield _Probe(_sure(model, seen.candidates), inverted, seen, share == 1)
        zoom, first = zoom * PROBE_STEP, False


def _busiest(grey: Array, share: float) -> Array:
    """Where the window with the most fine detail starts, as shares of the height and the width.
    The middle of a photo counts double, since a page may lie on a cluttered desk."""
    detail = cv2.resize(
        cv2.absdiff(grey, cv2.blur(grey, (5, 5))).astype("f4"),
        (32, 32),
        interpolation=cv2.INTER_AREA,
    )
    arch = np.sin(np.linspace(0, np.pi, 32))
    side = max(int(32 * share), 1)
    sums = sliding_window_view(detail * (1 + np.outer(arch, arch)), (side, side)).sum((2, 3))
    return np.minimum(np.divide(np.unravel_index(sums.argmax(), sums.shape), 32), 1 - share)


def _is_light_on_dark(grey: Array) -> bool:
    """Strokes are rare, so they skew the differences from the surroundings their way."""
    detail = cv2.subtract(grey, cv2.blur(grey, (15, 15)), dtype=cv2.CV_32F)
    return bool((detail * detail * detail).mean() > 0)


def _sure(model: Model, candidates: Candidates) -> Candidates:
    """The clear Chinese characters. A digit or a comma says little about the scale."""
    kept, characters = select(candidates, SURE).kept, model.architecture.characters
    chinese = np.array([is_chinese(characters[n]) for n in kept.classes[:, 0]], bool)
    return kept[chinese & (kept.chances[:, 0] > 0.4)]


def _evidence(sure: Candidates) -> float:
    return float((sure.scores * sure.chances[:, 0] ** 2 * np.sqrt(sure.sizes)).sum())


def _highest_zoom(grey: Array) -> float:
    """A thin strip is padded as it is read, so its length counts too."""
    return min(MAX_ZOOM, math.sqrt(MAX_PIXELS / grey.size), MAX_PIXELS / 128 / max(grey.shape))


def _zoom_for(sure: Candidates, grey: Array) -> float:
    return min(CHARACTER_SIZE / float(np.median(sure.sizes)), _highest_zoom(grey))


def _overlapping(ones: Candidates, others: Candidates, share: float, iou: float) -> Array:
    """Which of `ones` have `share` of their area inside one of `others`, or this IoU with it."""
    one, other, overlap, inside = box_overlaps(ones.boxes, others.boxes)
    within = (inside > share) & (ones.sizes[one] <= others.sizes[other] * 1.3)
    return np.isin(np.arange(len(ones)), one[within | (overlap > iou)])


def _look(model: Model, grey: Array, zoom: float) -> Sighting:
    return _tiles(model, rescale(grey, zoom), zoom)


def _tiles(model: Model, shown: Array, zoom: float) -> Sighting:
    height, width = shown.shape
    paper = float(np.median(shown[:: max(height // 16, 1), :: max(width // 16, 1)]))
    edges = (RIM, RIM + -height % 32, RIM, RIM + -width % 32)
    padded = cv2.copyMakeBorder(shown, *edges, cv2.BORDER_CONSTANT, value=paper)
    names = model.architecture.gates
    gates = {name: np.zeros(np.array(padded.shape) // 8, np.float32) for name in names}
    parts = []
    for (top, bottom), (left, right) in product(*map(_spans, padded.shape)):
        y, x = max(top - 2 * RIM, 0), max(left - 2 * RIM, 0)
        tile = padded[y : bottom + 2 * RIM, x : right + 2 * RIM]
        outputs = model.run(np.ascontiguousarray(tile[None]), (*_OUTPUTS, *names))
        boxes, strides, scores, classes, chances, *maps = outputs
        boxes = boxes + (x, y) * 2
        # A character on a seam is taken from both sides, and suppression keeps one.
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2
        own = ((centres > (left - 4, top - 4)) & (centres < (right + 4, bottom + 4))).all(1)
        boxes = (boxes - RIM).clip(0, (width, height) * 2) / zoom
        own &= (boxes[:, 2:] > boxes[:, :2]).all(1)
        parts.append(Candidates(boxes, strides, scores, classes.astype(int), chances)[own])
        for name, gate in zip(names, maps, strict=True):
            fine = cv2.resize(gate[0], (tile.shape[1] // 8, tile.shape[0] // 8))
            part = fine[(top - y) // 8 : (bottom - y) // 8, (left - x) // 8 : (right - x) // 8]
            gates[name][top // 8 : bottom // 8, left // 8 : right // 8] = part
    inner = np.s_[RIM // 8 : (RIM + height + 7) // 8, RIM // 8 : (RIM + width + 7) // 8]
    return Sighting(Candidates.joined(parts), zoom, {n: gate[inner] for n, gate in gates.items()})


def _spans(length: int) -> list[tuple[int, int]]:
    """About equal parts, in multiples of 32."""
    cuts = np.linspace(0, length // 32, max(round(length / TILE - 0.2), 1) + 1).round().astype(int)
    return [(32 * int(start), 32 * int(stop)) for start, stop in pairwise(cuts)]
