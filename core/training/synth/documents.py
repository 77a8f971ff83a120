"""Renders screenshots and printed pages: dense, plain text among rules, buttons and icons."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from ...arrays import Array, Pixels
from ...formats.labels import Label
from ..augment import log_uniform, pick
from .backgrounds import contrasting, flat, mix, random_colour
from .lettering import Lettering, Style, scaled
from .materials import ARABIC_SHARE, Materials
from .paint import photograph


def render_document(materials: Materials, side: int, rng: Generator) -> tuple[Pixels, list[Label]]:
    """Paragraphs from the top down. The last words of a line may run off the edge."""
    screen = rng.random() < 0.5
    paper = np.full(3, rng.uniform(10, 50) if screen and rng.random() < 0.35 else 255.0)
    canvas = flat(
        paper if screen else paper - rng.uniform(0, 45) - rng.uniform(0, 15, 3), (side,) * 2
    )
    arabic, body = rng.random() < ARABIC_SHARE, log_uniform(rng, 15, 32)
    words: list[Label] = []
    top = int(rng.integers(4, 40))
    while top < side - body:
        heading = rng.random() < 0.25
        em = body * (rng.uniform(1.2, 1.8) if heading else 1)
        rows, listed = 1 if heading else int(rng.integers(1, 6)), screen and rng.random() < 0.4
        block = _paragraph(materials, arabic != (rng.random() < 0.15), em, rows, listed, side, rng)
        band = canvas[top : top + len(block.ink)]
        if screen and rng.random() < 0.3:
            band[:, 8:-8] = random_colour(rng)
        colour = flat(contrasting(band[0, side // 2], rng, 110), (side, len(band)))
        band[:] = mix(band, colour, block.ink[: len(band)].astype(np.float32) / 255)
        words += [replace(word, polygon=word.polygon + (0, top)) for word in block.words]
        top += len(band) + int(rng.random() * em)
    return canvas if screen else photograph(canvas, rng, blur=0.9), words


def _paragraph(
    materials: Materials,
    arabic: bool,
    em: float,
    rows: int,
    listed: bool,
    side: int,
    rng: Generator,
) -> Lettering:
    """Lines in one face, `side` pixels wide. A list has short lines, each with an icon."""
    pitch, margin = round(em * rng.uniform(1.15, 1.8)), round(em * rng.uniform(1.6, 3))
    most, ruled = max(2, int(side / (3.6 * em))), rng.random() < 0.2
    style = Style(materials.line(arabic, 1, rng)[2].face, space=rng.uniform(0.25, 0.45))
    ink, words = np.zeros((rows * pitch + round(em), side), np.uint8), []
    for y in range(round(em / 4), rows * pitch, pitch):
        length = int(rng.integers(1, most)) if listed or rows == 1 else most
        line = scaled(materials.line(arabic, length, rng, style)[1], *(em / style.size,) * 2)
        words += _set(ink, line, side - margin - line.ink.shape[1] if arabic else margin, y)
        if listed:
            _draw_icon(ink, (side - margin / 2 if arabic else margin / 2, y + em / 2), em, rng)
        if ruled:
            ink[y - 3, margin // 2 : -margin // 2] = 130
    return Lettering(ink, tuple(words))


def _set(ink: Array, line: Lettering, x: int, y: int) -> list[Label]:
    move = np.array([[1, 0, x], [0, 1, y]], np.float32)
    np.maximum(ink, cv2.warpAffine(line.ink, move, ink.shape[::-1]), out=ink)
    return [replace(word, polygon=word.polygon + (x, y)) for word in line.words]


def _draw_icon(ink: Array, centre: tuple[float, float], em: float, rng: Generator) -> None:
    corners = pick((3, 4, 4, 5, 6, 24), rng)
    angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
    outline = (centre + em * rng.uniform(0.2, 0.5) * np.c_[np.cos(angles), np.sin(angles)]).round()
    cv2.drawContours(ink, [outline.astype(np.int32)], 0, 255, pick((-1, 1, 2), rng), cv2.LINE_AA)
