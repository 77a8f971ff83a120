"""What detectors commonly get wrong, on pictures drawn without the generator."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from core import Settings
from core.export import drawable, drawing_font
from core.scales import OVERLAP, TILE
from core.settings import DETECTORS
from core.text.scripts import UNREAD

from .support import lettered


@pytest.fixture(params=DETECTORS)
def read(request, lafita):
    return lambda image: lafita.read(image, Settings(request.param)).text


def page(lines, em, pitch, size, ink="black", paper="white"):
    image = Image.new("RGB", size, paper)
    for row, line in enumerate(lines):
        place = (size[0] / 2, 2 * em + row * pitch)
        ImageDraw.Draw(image).text(place, drawable(line), ink, drawing_font(em), "mm")
    return image


def test_tightly_set_lines(read):
    lines = ["NO PARKING", "FIRE EXIT ONLY", "KEEP DOOR CLOSED"]
    assert read(page(lines, 60, 54, (720, 360))).split("\n") == lines


@pytest.mark.parametrize("degrees", [30, 90, 140, 180, 270, 320])
def test_arabic_at_any_rotation(read, degrees):
    image = lettered("ممنوع الدخول").rotate(degrees, Image.BICUBIC, expand=True, fillcolor="white")
    assert read(image) == "ممنوع الدخول"


def test_stacked_letters(read):
    assert read(page("HOTEL", 70, 66, (400, 560))) == "HOTEL"
    assert read(page(["A  Gates", "B  Trains", "C  Buses"], 50, 56, (500, 320))).count("\n") == 2


def test_letters_that_fill_the_photo(read):
    assert read(lettered("STOP", (2000, 1500), em=700)) == "STOP"


@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("#ddd", "#202124")])
def test_a_screenshot_or_a_printed_page(read, ink, paper):
    lines = [
        "يمكنك تغيير كلمة المرور من صفحة الحساب",
        "Your order will arrive within three days",
    ] * 6
    assert read(page(lines, 19, 28, (700, 420), ink, paper)).split("\n") == lines


def test_small_print_in_a_large_photo_is_searched_for_in_a_few_tiles(read, lafita, monkeypatch):
    photo = Image.new("RGB", (6000, 4500), "white")
    photo.paste(lettered("Station", (2000, 600), em=400), (400, 300))
    for row in range(4):
        photo.paste(lettered("شارع المدينة", (400, 70), em=36), (2900, 2400 + 70 * row))
    sizes, maps = [], lafita.detector.maps
    monkeypatch.setattr(lafita.detector, "maps", lambda *a: sizes.append(a[2]) or maps(*a))
    assert read(photo).split("\n") == ["Station", *["شارع المدينة"] * 4]
    assert max(map(max, sizes[1:])) <= TILE + 2 * OVERLAP
    assert sum(map(np.prod, sizes)) < 6_000_000


@pytest.mark.parametrize("turn", [0, 90])
def test_a_fence_or_a_ladder_is_not_text(read, turn):
    image = Image.new("RGB", (800, 800), "#cfd8dc")
    draw = ImageDraw.Draw(image)
    for x in range(100, 700, 26):
        draw.rectangle((x, 360, x + 7, 440), "#333")
    for y in (372, 424):
        draw.rectangle((90, y, 710, y + 6), "#333")
    assert read(image.rotate(turn)) == ""


@pytest.mark.parametrize("word", ["Площадь", "Φαρμακείο", "תחבורה"])
def test_another_script_is_marked_as_unread(read, word):
    try:
        font = ImageFont.truetype("DejaVuSans-Bold.ttf", 64)
    except OSError:
        pytest.skip("needs the DejaVu fonts")
    image = lettered("Welcome", (640, 480))
    ImageDraw.Draw(image).text((320, 360), word, "black", font, "mm")
    english, other = read(image).split("\n")
    assert english == "Welcome"
    assert UNREAD in other
    assert len(other) <= 2  # A letter that Latin shares, such as kappa, may be read.
