import cv2
import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from core.geometry import transform
from core.layout import PlacedWord, arrange
from core.strips import Strip
from core.text.order import to_visual

from .support import rectangle

PAGE = (4000, 4000)


def row(x, y, *words, degrees=0.0):
    """Words as they lie from left to right, 30 high, turned about the page's centre."""
    turn = cv2.getRotationMatrix2D((2000, 2000), degrees, 1)
    outlines = (transform(rectangle(x + 100 * i, y, 88, 30), turn) for i in range(len(words)))
    return [
        PlacedWord(Strip.from_outline(outline), to_visual(word), 1.0)
        for outline, word in zip(outlines, words, strict=True)
    ]


def texts(words):
    return [line.text for line in arrange(words, PAGE).lines]


@given(st.floats(-180, 180), st.randoms())
def test_order_depends_on_neither_rotation_nor_the_order_found(degrees, random):
    words = [
        *row(1900, 1900, "الدولي", "القاهرة", "مطار", degrees=degrees),
        *row(1900, 1931, "Cairo", "Airport", degrees=degrees),
        *row(1950, 1962, "12", "مخرج", degrees=degrees),
    ]
    random.shuffle(words)
    lines = arrange(words, PAGE).lines
    assert [(line.text, line.direction) for line in lines] == [
        ("مطار القاهرة الدولي", "rtl"),
        ("Cairo Airport", "ltr"),
        ("مخرج 12", "rtl"),
    ]
    for line in lines:
        outline = shapely.Polygon(line.polygon).buffer(0.5)
        assert all(outline.contains(shapely.Polygon(word.polygon)) for word in line.words)


def test_arabic_columns_are_read_from_the_right():
    words = row(0, 0, "ثالث") + row(0, 40, "رابع") + row(400, 0, "أول") + row(400, 40, "ثان")
    assert texts(words) == ["أول", "ثان", "ثالث", "رابع"]


def test_english_columns_are_read_from_the_left():
    words = row(0, 0, "one") + row(0, 40, "two") + row(400, 0, "three") + row(400, 40, "four")
    assert texts(words) == ["one", "two", "three", "four"]


def test_prices_stay_with_their_rows():
    words = row(400, 0, "شاي") + row(400, 40, "قهوة") + row(0, 0, "١٠") + row(0, 40, "٢٥")
    assert texts(words) == ["شاي", "١٠", "قهوة", "٢٥"]


def test_a_closed_ring_of_words_is_one_line():
    words = [w for i in range(12) for w in row(1956, 1790, f"w{i}", degrees=-30 * i)]
    [line] = arrange(words, PAGE).lines
    assert len(line.words) == 12


def test_nothing_found():
    assert arrange([], PAGE).text == ""


def test_outlines_stay_inside_the_photo():
    points = np.array(arrange(row(-20, -5, "edge"), (50, 20)).words[0].polygon)
    assert points.min() == 0
    assert tuple(points.max(0)) == (50, 20)
