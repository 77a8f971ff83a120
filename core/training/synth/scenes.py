"""Renders whole scenes: signs and bare lettering over a background, with word outlines."""

from dataclasses import replace

import cv2
import numpy as np
import shapely
from numpy.random import Generator

from ...arrays import Array, Pixels
from ...formats.labels import Label
from ...geometry import box, thickness, to_shape
from ..augment import log_uniform, pick
from .backgrounds import contrasting, mix, random_colour
from .documents import render_document
from .fonts import SIZE
from .lettering import Lettering, bend, padded, scaled, stack_letters, stack_lines, stands_apart
from .materials import ARABIC_SHARE, Materials
from .paint import paint, photograph

SIDE = 640
SMALLEST_WORD = 8
DOCUMENT_SHARE = 0.12


def render_scene(materials: Materials, rng: Generator) -> tuple[Pixels, list[Label]]:
    """A street scene or a document. Words that are cut off or too small are marked as ignored."""
    document = rng.random() < DOCUMENT_SHARE
    pixels, words = render_document(materials, SIDE, rng) if document else _street(materials, rng)
    labels, frame = [], to_shape(box(SIDE, SIDE))
    for word in words:
        shape = to_shape(word.polygon)
        if inside := shape.intersection(frame).area:
            unreadable = inside < 0.92 * shape.area or thickness(word.polygon) < SMALLEST_WORD
            labels.append(replace(word, ignored=unreadable or not any(map(str.isalnum, word.text))))
    return pixels, labels


def _street(materials: Materials, rng: Generator) -> tuple[Pixels, list[Label]]:
    size = (SIDE, SIDE)
    backgrounds = materials.backgrounds
    canvas = (backgrounds.scenery if rng.random() < 0.75 else backgrounds.surface)(size, rng)
    for _ in range(rng.integers(3)):
        _draw_bars(canvas, rng)
    labels: list[Label] = []
    taken = shapely.Polygon()
    sizes = [log_uniform(rng, 15, 80) for _ in range(rng.integers(4, 10))]
    sizes += [log_uniform(rng, 90, 220)] * (rng.random() < 0.15)
    for em in sorted(sizes, reverse=True):
        block = _compose(materials, em, rng)
        for _ in range(15):
            corners = _pose(block, rng)
            if not taken.intersects(to_shape(corners)):
                taken = taken.union(to_shape(corners))
                labels += _place(canvas, block, corners, em, materials, rng)
                break
    return photograph(canvas, rng, blur=1.1), labels


def _place(
    canvas: Pixels,
    block: Lettering,
    corners: Array,
    em: float,
    materials: Materials,
    rng: Generator,
) -> list[Label]:
    """Paint `block` into the quadrilateral `corners`, on a board or straight on the canvas."""
    rows, columns = block.ink.shape
    left, top = np.maximum(corners.min(0), 0).astype(int)
    right, bottom = np.ceil(corners.max(0)).astype(int)
    part = canvas[top:bottom, left:right]
    matrix = cv2.getPerspectiveTransform(box(columns, rows), (corners - (left, top)).astype("f4"))

    def warp(picture: Array) -> Array:
        return cv2.warpPerspective(picture, matrix, part.shape[1::-1])

    if rng.random() < 0.65:
        board = materials.backgrounds.surface((columns, rows), rng)
        if rng.random() < 0.5:
            edge = contrasting(board.mean((0, 1)), rng, 50).tolist()
            cv2.rectangle(board, (1, 1), (columns - 2, rows - 2), edge, max(1, round(em / 14)))
        part[:] = mix(part, warp(board), warp(np.ones((rows, columns), np.float32)))
    part[:] = paint(np.ascontiguousarray(part), warp(block.ink), em, rng)

    outlines = (cv2.perspectiveTransform(w.polygon[None].astype("f4"), matrix) for w in block.words)
    return [Label(o[0] + (left, top), w.text) for o, w in zip(outlines, block.words, strict=True)]


def _compose(materials: Materials, em: float, rng: Generator) -> Lettering:
    """A curved line, a stacked word, or a block of lines that may be tightly packed."""
    arabic = rng.random() < ARABIC_SHARE
    most = int(np.clip(SIDE / (3.6 * em), 1, 6))
    kind = rng.random()
    text, line, style = materials.line(arabic, int(rng.integers(1, most + 1)), rng)
    zoom, stretch = em / SIZE, log_uniform(rng, 0.72, 1.2)
    if kind < 0.16:
        block = bend(scaled(line, zoom * stretch, zoom), rng.uniform(0.5, 2.8) * pick((-1, 1), rng))
    elif kind < 0.26 and text.isalpha() and stands_apart(text):
        block = scaled(stack_letters(text, style, rng), zoom, zoom)
    else:
        lines = [scaled(line, zoom * stretch, zoom)]
        for _ in range(rng.integers(min(most + 1, 6))):
            restyle = rng.random() < 0.3
            if restyle:
                arabic, zoom = rng.random() < ARABIC_SHARE, em / SIZE * rng.uniform(0.6, 1.1)
            length = int(rng.integers(max(1, most - 2), most + 1))
            _, line, style = materials.line(arabic, length, rng, None if restyle else style)
            lines.append(scaled(line, zoom * stretch, zoom))
        gap = round(em * log_uniform(rng, 0.03, 0.6))
        block = stack_lines(lines, gap, align=pick((0.5, 0.5, float(arabic)), rng))
    return padded(block, round(em * rng.uniform(0.2, 0.7)))


def _pose(block: Lettering, rng: Generator) -> Array:
    """Corners for the block: turned, seen at an angle, and somewhere in the scene."""
    rows, columns = block.ink.shape
    corners = box(columns, rows) - (columns / 2, rows / 2)
    if rng.random() < 0.4:
        corners[:, 1] *= 1 + rng.uniform(-0.22, 0.22) * np.sign(corners[:, 0])
        corners[:, 0] += rng.normal(0, 0.12) * corners[:, 1]
    angles = (rng.normal(0, 3), rng.uniform(-40, 40), pick((-90, 90), rng), rng.uniform(0, 360))
    degrees = rng.choice(angles, p=(0.72, 0.12, 0.09, 0.07))
    corners = corners @ cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2].T
    reach = np.minimum(0.9 * np.abs(corners).max(0), SIDE / 2)
    return np.asarray(corners + rng.uniform(reach, SIDE - reach))


def _draw_bars(canvas: Pixels, rng: Generator) -> None:
    """A fence or a ladder: evenly spaced strokes that are not text."""
    start, step = rng.uniform(0, SIDE, 2), rng.normal(0, (14, 5))
    bar = step[::-1] * (-1, 1) * rng.uniform(1, 6)
    colour, width, count = random_colour(rng).tolist(), int(rng.integers(1, 6)), rng.integers(4, 20)
    feet = start + np.arange(count)[:, None] * step
    strokes = [np.array([foot, foot + bar]) for foot in feet]
    strokes += [feet[[0, -1]] + bar * height for height in rng.random(rng.integers(3))]
    cv2.polylines(canvas, [s.astype(np.int32) for s in strokes], False, colour, width, cv2.LINE_AA)
