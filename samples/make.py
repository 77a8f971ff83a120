"""Draws the bundled samples and their labels with the generator: `python -m samples.make`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from core.arrays import Array, Pixels
from core.formats import icdar, yolo
from core.formats.labels import Label, LabelledPhoto
from core.geometry import box, corners
from core.training.synth.backgrounds import flat, mix, smooth_noise
from core.training.synth.fonts import DEFAULT_FOLDER, Fonts
from core.training.synth.lettering import Lettering, Style, bend, padded, set_line, stack_lines

SIZE = (1280, 960)
FONTS = Fonts(DEFAULT_FOLDER)
RNG = np.random.default_rng(1)


def colour(name: str) -> Array:
    return np.array(ImageColor.getrgb(name))


def line(text: str, font: str, size: int) -> Lettering:
    """`font` is a family and a weight, such as cairo:700."""
    family, weight = font.split(":")
    script = "latin" if text.isascii() else "arabic"
    name = f"{family}-{script}-{weight}-normal.woff"
    face = next(face for face in FONTS.faces if face.path.name == name)
    lettering = set_line(text, Style(face, space=0.4, size=size), FONTS, RNG)
    assert lettering, text
    return lettering


def backdrop(top: str, bottom: str, bricks: bool = False) -> Pixels:
    fade = np.linspace(0, 1, SIZE[1], dtype=np.float32)[:, None] * np.ones(SIZE[0], np.float32)
    canvas = mix(flat(colour(top), SIZE), flat(colour(bottom), SIZE), fade)
    for row, y in enumerate(range(0, SIZE[1] * bricks, 64)):
        for x in range(-80 * (row % 2), SIZE[0], 160):
            cv2.rectangle(canvas, (x, y), (x + 160, y + 64), (196, 182, 165), 4)
    return mix(canvas, flat(colour("white"), SIZE), 0.3 * smooth_noise(SIZE, 7, RNG) ** 3)


def hang(
    canvas: Pixels, lines: Sequence[Lettering], gap: int, ink: str, board: str, at: Sequence[int]
) -> list[Label]:
    """Hang a board by the x and y of its top left, top right, bottom right and bottom left."""
    block = padded(stack_lines(lines, gap, align=0.5), 60)
    size = (block.ink.shape[1], block.ink.shape[0])
    sign = mix(flat(colour(board), size), flat(colour(ink), size), block.ink / np.float32(255))
    cv2.rectangle(sign, (16, 16), (size[0] - 17, size[1] - 17), colour(ink).tolist(), 5)
    matrix = cv2.getPerspectiveTransform(box(*size), np.array(at, np.float32).reshape(4, 2))
    cover = cv2.warpPerspective(np.ones(block.ink.shape, np.float32), matrix, SIZE)
    canvas[:] = mix(canvas, canvas // 3, np.roll(cv2.blur(cover, (25, 25)), 10, (0, 1)) * 0.6)
    warped = cv2.warpPerspective(sign, matrix, SIZE, borderMode=cv2.BORDER_REPLICATE)
    canvas[:] = mix(canvas, warped, cover)
    return [
        replace(word, polygon=cv2.perspectiveTransform(word.polygon[None].astype("f4"), matrix)[0])
        for word in block.words
    ]


def photograph(name: str, canvas: Pixels) -> Path:
    path = Path(__file__).parent / f"{name}.jpg"
    lit = mix(canvas, canvas // 2, 0.45 * smooth_noise(SIZE, 3, RNG) ** 2)
    grainy = cv2.GaussianBlur(lit, (0, 0), 0.7) + RNG.normal(0, 2.5, (*SIZE[::-1], 1))
    Image.fromarray(grainy.clip(0, 255).astype(np.uint8)).save(path, quality=82)
    return path


def save(name: str, canvas: Pixels, labels: list[Label]) -> None:
    icdar.write_file(photograph(name, canvas).with_suffix(".txt"), labels)


def road_sign() -> None:
    canvas = backdrop("#5f9fe0", "#e3edf5")
    for x in (330, 930):
        cv2.rectangle(canvas, (x, 300), (x + 28, SIZE[1]), (112, 116, 122), cv2.FILLED)
    lines = [
        line("مطار القاهرة الدولي", "noto-sans-arabic:700", 92),
        line("Cairo International Airport", "overpass:700", 66),
        line("وسط المدينة ١٢ كم", "noto-sans-arabic:700", 92),
        line("City Centre 12 km", "overpass:700", 66),
    ]
    at = (140, 130, 1150, 85, 1165, 720, 130, 700)
    save("1-road-sign", canvas, hang(canvas, lines, 42, "#f7f9fa", "#14549c", at))


def shop_front() -> None:
    canvas = backdrop("#9b5a41", "#7d4634", bricks=True)
    lines = [
        bend(line("مخبز وحلويات الشرق", "el-messiri:700", 104), 0.9),
        line("مفتوح كل يوم", "cairo:700", 76),
        bend(line("ORIENTAL BAKERY", "roboto-slab:700", 88), -1.5),
    ]
    at = (150, 110, 1120, 140, 1110, 830, 160, 860)
    save("2-curved", canvas, hang(canvas, lines, 24, "#f6dd9c", "#173f35", at))


def notice() -> None:
    canvas = backdrop("#c9cdc8", "#9aa19d")
    lines = [
        line("تنبيه هام", "almarai:700", 84),
        line("ممنوع التدخين داخل المبنى", "almarai:700", 58),
        line("يرجى إغلاق الباب بعد الخروج", "almarai:700", 58),
        line("خدمة WiFi مجانية للزوار", "almarai:700", 58),
        line("للاستعلام اتصل على ١٩٢٤٥", "almarai:700", 58),
        line("No smoking inside the building", "open-sans:700", 48),
        line("Please keep this door closed", "open-sans:700", 48),
    ]
    at = (150, 190, 1060, 80, 1140, 790, 220, 870)
    save("3-tight-lines", canvas, hang(canvas, lines, 6, "#8f1418", "#fbf7ec", at))


def chinese_note() -> None:
    """In a typeface that imitates a pen, with each character's size, angle and place varied."""
    [face] = (DEFAULT_FOLDER / "long-cang").glob("*chinese*.woff")
    canvas, ink, labels = backdrop("#f7f3e6", "#ece5d0"), np.zeros(SIZE[::-1], np.uint8), []
    rows = [
        "小明你好",
        "明天下午我们去图书馆看书",
        "请带上你的笔记本和雨伞",
        "晚上一起吃饭",
        "祝你学习进步",
    ]
    for row, text in enumerate(rows):
        x, y = 70, 110 + 150 * row
        cv2.line(canvas, (0, y + 125), (SIZE[0], y + 125), (150, 175, 205), 2)
        for character in text:
            font = ImageFont.truetype(face, int(RNG.uniform(98, 114)))
            glyph = Image.new("L", (160, 160))
            ImageDraw.Draw(glyph).text((80, 80), character, 255, font, "mm")
            glyph = glyph.rotate(RNG.normal(0, 3), Image.Resampling.BICUBIC)
            drawn = np.asarray(glyph.crop(glyph.getbbox()))
            top = y + 62 - len(drawn) // 2 + int(RNG.normal(0, 3))
            right, bottom = x + drawn.shape[1], top + len(drawn)
            ink[top:bottom, x:right] = drawn
            labels.append(Label(corners(np.array([x, top, right, bottom])), character))
            x = right + int(RNG.uniform(8, 20))
    written = mix(canvas, flat(colour("#1c2a5e"), SIZE), ink / np.float32(255))
    path = photograph("handwriting/4-chinese-note", written)
    yolo.write(path.parent, [LabelledPhoto(path, tuple(labels))])


if __name__ == "__main__":
    road_sign()
    shop_front()
    notice()
    chinese_note()
