"""Pictures of what the models get wrong, each read as the page is shown."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

from core import Lafita
from core.arrays import Pixels
from core.export import CHINESE_FONT, FONT, drawable, drawing_font
from core.images import rescale, resize
from core.settings import TaskName
from core.text.scripts import is_chinese

from .answers import card_html
from .pictures import jpeg

SIZE = (460, 200)


class Failure(NamedTuple):
    title: str
    why: str
    text: str
    pixels: Pixels
    task: TaskName = "photo"


def failures_html(lafita: Lafita) -> str:
    cards = []
    for title, why, text, pixels, task in _failures():
        read = " ".join(lafita.read_as(task, pixels).text.split())
        texts = {"It says": text, "Read as": read}
        cards.append(card_html(jpeg(pixels), f"<b>{title}</b><br>{why}", texts))
    return f'<div class="inputs">{"".join(cards)}</div>'


def _failures() -> Iterator[Failure]:
    def case(title: str, why: str, text: str) -> Failure:
        return Failure(title, why, text, _drawn(text))

    yield case("Persian and Urdu letters", "They are not in the character set.", "چاپ گزارش")
    yield case("Accents", "Accented Latin letters are not in it either.", "Café Señor")
    tiny = case(
        "Tiny words", "Under about 10 pixels, dots and letters run together.", "تجهيزات طبية"
    )
    yield tiny._replace(pixels=resize(rescale(tiny.pixels, 0.085), SIZE))
    shaken = case("A shaken camera", "Blur along the line smears the dots.", "بيت الخبز")
    yield shaken._replace(pixels=cv2.blur(shaken.pixels, (27, 3)))
    mirrored = case(
        "Mirror writing", "Signs seen from behind glass are not turned round.", "PHARMACY"
    )
    yield mirrored._replace(pixels=cv2.flip(mirrored.pixels, 1))
    turned = case("Handwriting upside down", "Only upright characters are known.", "明天下午见")
    yield turned._replace(pixels=cv2.flip(turned.pixels, -1), task="handwriting")


def _drawn(text: str) -> Pixels:
    image = Image.new("RGB", SIZE, "#f3efe4")
    font = drawing_font(68, CHINESE_FONT if is_chinese(text[0]) else FONT)
    ImageDraw.Draw(image).text((SIZE[0] / 2, SIZE[1] / 2), drawable(text), "#1c2a5e", font, "mm")
    return np.asarray(image)
