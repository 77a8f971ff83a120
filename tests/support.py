"""Inputs that several test files share."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from core.export import CHINESE_FONT, drawable, drawing_font
from core.geometry import box
from core.strips import Strip

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "samples"
ROAD_SIGN = SAMPLES / "1-road-sign.jpg"
NOTE = SAMPLES / "handwriting" / "4-chinese-note.jpg"
ROAD_SIGN_LINES = [
    "مطار القاهرة الدولي",
    "Cairo International Airport",
    "وسط المدينة ١٢ كم",
    "City Centre 12 km",
]


def rectangle(x, y, width, height):
    return box(width, height) + np.float32((x, y))


def strip(x, y, width, height):
    return Strip.from_outline(rectangle(x, y, width, height))


def lettered(text, size=(640, 320), em=64, ink="black", paper="white", mode="RGB"):
    """Text drawn without the generator, centred on a plain picture."""
    image = Image.new(mode, size, paper)
    font = drawing_font(em)
    ImageDraw.Draw(image).text((size[0] / 2, size[1] / 2), drawable(text), ink, font, "mm")
    return image


def chinese(lines, size=(640, 480), em=48, down=False, ink="black", paper="white"):
    """Lines of characters in a brush-like typeface, across or, from the right, down."""
    image, font = Image.new("RGB", size, paper), drawing_font(em, CHINESE_FONT)
    for row, line in enumerate(lines):
        for column, character in enumerate(line):
            along, across = em * (0.7 + 1.05 * column), em * (0.7 + 1.6 * row)
            place = (size[0] - across, along) if down else (along, across)
            ImageDraw.Draw(image).text(place, character, ink, font, "mm")
    return image


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
