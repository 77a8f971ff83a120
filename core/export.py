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
CHINESE_FONT = FONT.with_name("LafitaKai-Regular.ttf")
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
    page = written_in_place(photo, result)
    cv2.polylines(photo, list(map(_outline, _strips(photo, result))), True, OUTLINE, 2, cv2.LINE_AA)
    return np.concatenate([photo, page], axis=0 if result.width > 2 * result.height else 1)


def written_in_place(photo: Pixels, result: Result) -> Pixels:
    """A pale copy of the photo, which may be scaled, with each word written where it was read."""
    strips, page = _strips(photo, result), cv2.convertScaleAbs(photo, alpha=0.2, beta=204)
    for strip in strips:
        cv2.fillPoly(page, [_outline(strip)], (255, 255, 255))
    cv2.polylines(page, list(map(_outline, strips)), True, (255, 170, 215), 1, cv2.LINE_AA)
    spaced = (line.spaced for line in result.lines for _ in line.words)
    for word, strip, is_word in zip(result.words, strips, spaced, strict=True):
        _write(page, word, strip, FONT if is_word else CHINESE_FONT)
    return page


def _strips(photo: Pixels, result: Result) -> list[Strip]:
    zoom = (photo.shape[1] / result.width, photo.shape[0] / result.height)
    return [Strip.from_outline(np.array(word.polygon) * zoom) for word in result.words]


def _outline(strip: Strip) -> Array:
    return strip.polygon.round().astype(np.int32)


def to_jpeg(pixels: Pixels, quality: int = 90) -> bytes:
    """A fresh file, with none of the original's metadata."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return file.getvalue()


def _write(page: Pixels, word: Word, strip: Strip, face: Path) -> None:
    text = drawable(word.text.replace(UNREAD, "[unread]"))
    start, end = strip.spine[[0, -1]]
    size = min(0.8 * strip.height, 95 * strip.length / max(drawing_font(100).getlength(text), 1))
    if face == CHINESE_FONT:
        size = 0.9 * max(strip.height, strip.length)
    font = drawing_font(int(np.clip(size, 11, 400)), face)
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
def drawing_font(size: int, face: Path = FONT) -> ImageFont.FreeTypeFont:
    # Basic layout draws characters as given; Raqm would reorder them a second time.
    return ImageFont.truetype(face, size, layout_engine=ImageFont.Layout.BASIC)
