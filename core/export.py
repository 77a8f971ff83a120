"""Results as files: JSON Lines, and a picture with the text drawn on it."""

import io
import json
from functools import lru_cache
from pathlib import Path

import arabic_reshaper
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .arrays import Array, Pixels
from .errors import ImageError
from .geometry import transform
from .images import rescale
from .results import Result, Word
from .strips import Strip
from .text.order import to_visual
from .text.scripts import UNREAD

FONT = Path(__file__).with_name("fonts") / "Vazirmatn-Medium.ttf"
PICTURE_SIDES = (1200, 2400)
"""The photo's longer side is brought into this range, so that the words are legible."""
OUTLINE = (255, 0, 144)


def json_line(image: str, outcome: Result | ImageError) -> str:
    fields = outcome.to_dict() if isinstance(outcome, Result) else {"error": str(outcome)}
    return json.dumps({"image": image, **fields}, ensure_ascii=False)


def headed_text(image: str, result: Result) -> str:
    """One photo's text, for a file that holds several."""
    return f"==> {image} <==\n{result.text}\n"


def drawable(word: str) -> str:
    """Joined letter forms from left to right, for a renderer that does no shaping of its own."""
    return to_visual(arabic_reshaper.reshape(word))


def annotated_picture(pixels: Pixels, result: Result) -> Pixels:
    """The photo with its outlines, beside a pale copy with each word written in its place."""
    longer = max(result.width, result.height)
    photo = rescale(pixels, float(np.clip(longer, *PICTURE_SIDES)) / longer).copy()
    zoom = (photo.shape[1] / result.width, photo.shape[0] / result.height)
    strips = [Strip.from_outline(np.array(word.polygon) * zoom) for word in result.words]
    outlines = [strip.polygon.round().astype(np.int32) for strip in strips]
    page = cv2.convertScaleAbs(photo, alpha=0.2, beta=204)
    for outline in outlines:
        cv2.fillPoly(page, [outline], (255, 255, 255))
    cv2.polylines(photo, outlines, True, OUTLINE, 2, cv2.LINE_AA)
    cv2.polylines(page, outlines, True, (255, 170, 215), 1, cv2.LINE_AA)
    for word, strip in zip(result.words, strips, strict=True):
        _write(page, word, strip)
    return np.concatenate([photo, page], axis=0 if result.width > 2 * result.height else 1)


def to_jpeg(pixels: Pixels, quality: int = 90) -> bytes:
    """A fresh file, with none of the original's metadata."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return file.getvalue()


def _write(page: Pixels, word: Word, strip: Strip) -> None:
    text = drawable(word.text.replace(UNREAD, "[unread]"))
    start, end = strip.spine[[0, -1]]
    size = min(0.8 * strip.height, 95 * strip.length / max(drawing_font(100).getlength(text), 1))
    font = drawing_font(int(np.clip(size, 11, 400)))
    side = int(font.getlength(text) + 2 * font.size)
    ink = Image.new("L", (side, int(2 * font.size)))
    ImageDraw.Draw(ink).text((side / 2, font.size), text, 255, font, "mm")

    degrees = -np.degrees(np.arctan2(*(end - start)[::-1]))
    turn = cv2.getRotationMatrix2D((side / 2, font.size), float(degrees), 1)
    turn[:, 2] += strip.spine.mean(0) - (side / 2, font.size)
    corners = transform(np.array([(0, 0), (side, 0), ink.size, (0, ink.height)]), turn)
    left, top = np.maximum(corners.min(0), 0).astype(int)
    right, bottom = corners.max(0).astype(int) + 1
    part: Array = page[top:bottom, left:right]
    if part.size:
        turn[:, 2] -= (left, top)
        cover = cv2.warpAffine(np.asarray(ink), turn, part.shape[1::-1])
        part[:] = np.minimum(part, 255 - cover[:, :, None])


@lru_cache(maxsize=64)
def drawing_font(size: int) -> ImageFont.FreeTypeFont:
    # Basic layout draws characters as given; Raqm would reorder them a second time.
    return ImageFont.truetype(FONT, size, layout_engine=ImageFont.Layout.BASIC)
