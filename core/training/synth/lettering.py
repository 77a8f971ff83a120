"""Sets a line of text as an ink mask with an outline for each word, and bends it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from unicodedata import east_asian_width

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from ...arrays import Array
from ...formats.labels import Label
from ...geometry import box, transform
from ...text.order import to_visual, word_to_logical
from ...text.scripts import TATWEEL, has_arabic
from ..augment import pick
from .fonts import SIZE, VOWEL_MARKS, Face, Fonts

# Between a letter that joins leftwards and the next, but not inside the lam-alef ligature.
_JOINS = re.compile("(?<=[بتثجحخسشصضطظعغفقكمنهيئ])(?=[آ-ي])|(?<=ل)(?=[ب-يؤئ])")


@dataclass(frozen=True, eq=False)
class Lettering:
    ink: Array
    """(height, width) uint8 coverage."""
    words: tuple[Label, ...]


@dataclass(frozen=True)
class Style:
    face: Face
    stroke: int = 0
    tracking: float = 0.0
    """Extra pixels between letters that do not join."""
    tatweel: float = 0.0
    marks: float = 0.0
    """The chances that an Arabic word is stretched, and that a letter carries a vowel mark."""
    space: float = 0.28
    """Between words, in ems."""
    size: int = SIZE


def random_style(face: Face, rng: Generator) -> Style:
    spacing = rng.random()
    return Style(
        face,
        stroke=int(face.weight < 600 and rng.random() < 0.35),
        tracking=rng.uniform(-2, 32 if spacing < 0.08 else 9) if spacing < 0.25 else 0.0,
        tatweel=0.8 * (rng.random() < 0.17 and face.covers(TATWEEL)),
        marks=0.4 * (rng.random() < 0.05 and face.covers(VOWEL_MARKS)),
        space=rng.uniform(0.13, 0.42),
    )


def set_line(text: str, style: Style, fonts: Fonts, rng: Generator) -> Lettering | None:
    """Draw logical-order `text`. A word that the style's face lacks borrows another face."""
    pieces = []
    for word in map(word_to_logical, to_visual(text).split()):
        face = style.face if style.face.covers(word) else fonts.pick(word, rng)
        if face is None:
            return None
        own = style if face is style.face else Style(face, style.stroke, size=style.size)
        ink, top = _draw_word(word, own, rng)
        if not ink.size:
            return None
        pieces.append((word, ink, top))
    gap = round(style.size * style.space + 2 * max(style.tracking, 0) * (not has_arabic(text)))
    highest = min(top for _, _, top in pieces)
    height = max(top + len(ink) for _, ink, top in pieces) - highest
    canvas = np.zeros((height, sum(ink.shape[1] + gap for _, ink, _ in pieces) - gap), np.uint8)
    words, x = [], 0
    for word, ink, top in pieces:
        y, (rows, columns) = top - highest, ink.shape
        canvas[y : y + rows, x : x + columns] = ink
        pad = 0.05 * max(rows, style.size / 2)
        words.append(Label(box(columns + 2 * pad, rows + 2 * pad) + (x - pad, y - pad), word))
        x += columns + gap
    return Lettering(canvas, tuple(words))


def stands_apart(word: str) -> bool:
    """Whether the word's letters can be spaced out or stacked."""
    return all(char.isascii() or east_asian_width(char) == "W" for char in word)


def stack_letters(word: str, style: Style, rng: Generator) -> Lettering:
    """Draw a word with its letters upright, one under another."""
    letters = [Lettering(_draw_word(letter, style, rng)[0], ()) for letter in word]
    ink = stack_lines(letters, gap=int(rng.integers(3, 14)), align=0.5).ink
    return Lettering(ink, (Label(box(ink.shape[1] + 4, ink.shape[0] + 4) - 2, word),))


def stack_lines(lines: Sequence[Lettering], gap: int, align: float) -> Lettering:
    """One under another; `align` is 0 for left, 0.5 for centred and 1 for right."""
    width = max(line.ink.shape[1] for line in lines)
    canvas = np.zeros((sum(len(line.ink) + gap for line in lines) - gap, width), np.uint8)
    words, y = [], 0
    for line in lines:
        rows, columns = line.ink.shape
        x = int(align * (width - columns))
        canvas[y : y + rows, x : x + columns] = line.ink
        words += [replace(word, polygon=word.polygon + (x, y)) for word in line.words]
        y += rows + gap
    return Lettering(canvas, tuple(words))


def padded(line: Lettering, margin: int) -> Lettering:
    words = tuple(replace(word, polygon=word.polygon + margin) for word in line.words)
    return Lettering(np.pad(line.ink, margin), words)


def scaled(line: Lettering, across: float, down: float) -> Lettering:
    rows, columns = line.ink.shape
    size = (max(1, round(columns * across)), max(1, round(rows * down)))
    ink = cv2.resize(line.ink, size, interpolation=cv2.INTER_AREA if down < 1 else cv2.INTER_CUBIC)
    matrix = np.array([[size[0] / columns, 0, 0], [0, size[1] / rows, 0]])
    return Lettering(
        ink, tuple(replace(w, polygon=transform(w.polygon, matrix)) for w in line.words)
    )


def bend(line: Lettering, radians: float) -> Lettering:
    """Lay the line on an arc that spans `radians`: an arch if positive, a bowl if negative."""
    rows, columns = line.ink.shape
    sign = np.sign(radians)
    radius = max(columns / abs(radians), 1.5 * rows)

    def onto_arc(corners: Array, steps: int) -> Array:
        top, bottom = (np.linspace(corners[i], corners[i + 1], steps) for i in (0, 2))
        x, y = (np.concatenate([top, bottom]) - (columns / 2, rows / 2)).T
        reach = radius - sign * y
        return np.column_stack([reach * np.sin(x / radius), -sign * reach * np.cos(x / radius)])

    frame = onto_arc(box(columns, rows), 33)
    origin = frame.min(0)
    width, height = np.ceil(frame.max(0) - origin).astype(int)
    x, y = np.meshgrid(np.arange(width) + origin[0] + 0.5, np.arange(height) + origin[1] + 0.5)
    across = np.arctan2(x, -sign * y) * radius + columns / 2 - 0.5
    down = sign * (radius - np.hypot(x, y)) + rows / 2 - 0.5
    ink = cv2.remap(line.ink, across.astype("f4"), down.astype("f4"), cv2.INTER_LINEAR)
    words = tuple(replace(w, polygon=onto_arc(w.polygon, 7) - origin) for w in line.words)
    return Lettering(ink, words)


def _draw_word(word: str, style: Style, rng: Generator) -> tuple[Array, int]:
    """The word's ink, cut tight, and the height of its top relative to the baseline."""
    size, font = style.size, style.face.font(style.size)
    arabic = has_arabic(word)
    if arabic:
        word = _decorate(word, style, rng)
    # Digits are drawn one by one, so that the shaper cannot reorder the parts of a number.
    whole = arabic or (any(map(str.isalpha, word)) and not (style.tracking and stands_apart(word)))
    parts = [word] if whole else list(word)
    direction = "rtl" if arabic else "ltr"
    advances = [font.getlength(part, direction=direction) + style.tracking for part in parts]
    image = Image.new("L", (int(sum(map(abs, advances))) + 2 * size, 3 * size))
    draw, x = ImageDraw.Draw(image), float(size)
    for part, advance in zip(parts, advances, strict=True):
        draw.text((x, 2 * size), part, 255, font, "ls", direction=direction)
        x += advance
    ink = np.asarray(image)
    if style.stroke:
        ink = cv2.dilate(ink, np.ones((style.stroke + 1,) * 2, np.uint8))
    left, top, width, height = cv2.boundingRect(ink)
    return ink[top : top + height, left : left + width], top - 2 * size


def _decorate(word: str, style: Style, rng: Generator) -> str:
    """Add the tatweel and vowel marks that signs have and labels leave out."""
    if rng.random() < style.tatweel:
        joins = [match.start() for match in _JOINS.finditer(word)]
        for at in sorted(rng.permutation(joins)[: rng.integers(1, 3)], reverse=True):
            word = word[:at] + TATWEEL * pick((1, 1, 2, 2, 3, 4, 6, 9), rng) + word[at:]
    if style.marks:
        word = "".join(
            char + pick(VOWEL_MARKS, rng) * (has_arabic(char) and rng.random() < style.marks)
            for char in word
        )
    return word
