"""Made-up inputs of known size."""

from PIL import Image, ImageDraw

from core.export import drawable, drawing_font
from core.runtime.cards import SAMPLES

SAMPLE = SAMPLES / "1-road-sign.jpg"
_WORDS = ("مدرسة", "الطريق", "مفتوح", "خدمة", "شارع", "المدينة", "مطعم")


def enlarged_sample(width: int) -> Image.Image:
    return Image.open(SAMPLE).resize((width, width * 3 // 4))


def printed_page(rows: int, columns: int) -> Image.Image:
    """`rows` × `columns` Arabic words, 40 pixels to the em."""
    page = Image.new("RGB", (135 * columns + 80, 64 * rows + 80), "white")
    draw = ImageDraw.Draw(page)
    font = drawing_font(40)
    for row in range(rows):
        words = (drawable(_WORDS[(3 * row + column) % len(_WORDS)]) for column in range(columns))
        draw.text((40, 40 + 64 * row), "  ".join(words), "black", font)
    return page
