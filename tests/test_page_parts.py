import re
from html import unescape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Line, Result, Word
from core.export import drawable
from ui.answers import marked
from ui.order_steps import order_html
from ui.shelf import Photo, Shelf
from ui.transcription import line_html, transcription_html

from .support import lettered, saved

BOX = ((0, 0), (9, 0), (9, 4), (0, 4))


def line(direction, *texts):
    return Line(direction, BOX, tuple(Word(text, BOX, 1.0) for text in texts))


@given(st.sampled_from(["ltr", "rtl"]), st.lists(st.text("مبaB1٢()<&.،-", min_size=1, max_size=4)))
def test_the_page_shows_exactly_the_logical_text(direction, texts):
    markup = line_html(line(direction, *texts))
    assert unescape(re.sub("</?bd[io][^>]*>", "", markup)) == " ".join(texts)


def test_text_from_a_photo_stays_text():
    result = Result(9, 4, (line("rtl", "<script>", "مصر<script>"), line("ltr", "<script>")))
    assert "<script" not in transcription_html(result, np.zeros((4, 9, 3), np.uint8))


@pytest.mark.parametrize(
    ("word", "drawn"), [("باب", "\ufe8f\ufe8e\ufe91"), ("لا", "\ufefb"), ("٠١٠-١٢", "٠١٠-١٢")]
)
def test_exported_words_are_joined_and_ordered(word, drawn):
    assert drawable(word) == drawn


def test_the_shelf_keeps_recent_photos_within_its_budget(lafita):
    first, second = (Photo(key, "same.png", saved(lettered(key, (96, 64), 30))) for key in "AB")
    roomy, tight = Shelf(lafita), Shelf(lafita, budget=1)
    for shelf in (roomy, tight):
        opened = shelf.open(first)
        assert shelf.open(first) is opened
        shelf.open(second)
        assert (shelf.open(first) is opened) == (shelf is roomy)


def test_differing_letters_are_marked_and_stay_text():
    assert marked("مدرسة", ["مذرسة", "مدرسة"]) == '<bdi dir="rtl">م<mark>د</mark>رسة</bdi>'
    assert marked("<a>", ["<a>b"]) == '<bdo dir="ltr">&lt;a<mark>&gt;</mark></bdo>'


def test_the_order_steps():
    sign = line("rtl", "مخرج", "12")

    def stored(logical, shaped):
        return re.sub("<[^>]*>", "", order_html(sign, logical, shaped))

    assert (stored(True, True), stored(False, True)) == ("مخرج 12", "12 جرخم")
    assert stored(False, False) == "\u200c".join("12 جرخم")
