import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.charset import ARABIC_LETTERS, normalise
from core.text.order import direction_of, order_words, to_logical, to_visual, word_to_logical
from core.text.scripts import fold

arabic = st.text(ARABIC_LETTERS, min_size=1, max_size=6)
latin = st.text("abcXYZ", min_size=1, max_size=5)
digits = st.one_of(*(st.text(kind, min_size=1, max_size=4) for kind in ("0129", "٠١٢٩")))
number = st.one_of(digits, st.builds("{}{}{}".format, digits, st.sampled_from("./:"), digits))
latin_run = st.lists(latin, min_size=1, max_size=3).map(" ".join)
arabic_run = st.lists(arabic, min_size=1, max_size=3).map(" ".join)
forms = st.sampled_from(["{}", "{}", "({})", "{}،", "{}.", "{}:"])


@given(
    st.lists(st.tuples(arabic, forms, st.one_of(arabic_run, latin_run, number)), max_size=3), arabic
)
def test_an_arabic_line_survives_the_round_trip(parts, last):
    text = " ".join([*(f"{word} {form.format(run)}" for word, form, run in parts), last])
    assert to_logical(to_visual(text)) == text


@given(latin_run, arabic_run, latin_run)
def test_arabic_inside_an_english_line_survives_the_round_trip(before, inside, after):
    text = f"{before} {inside} {after}"
    assert to_logical(to_visual(text)) == text


@given(st.lists(st.one_of(arabic, latin, number, st.sampled_from("-()&.")), max_size=8))
def test_ordering_keeps_every_word_once(words):
    for direction in ("ltr", "rtl"):
        ordered = order_words(words, direction)
        assert sorted(position for position, _ in ordered) == list(range(len(words)))
        assert all(fold(text) == fold(words[position]) for position, text in ordered)


@pytest.mark.parametrize(
    ("left_to_right", "expected"),
    [
        (["12", "مخرج"], "مخرج 12"),
        (["٢٠٢٤", "عام"], "عام ٢٠٢٤"),
        (["١٢/٥", "يوم"], "يوم ١٢/٥"),
        (["٠١٠-١٢٣٤", "هاتف"], "هاتف ٠١٠-١٢٣٤"),
        (["010", "1234", "567", "هاتف"], "هاتف 010 1234 567"),
        (["٥", "-", "٩", "من"], "من ٩ - ٥"),
        (["الجديد", "Pizza", "Hut", "مطعم"], "مطعم Pizza Hut الجديد"),
        (["Visit", "الخليلي", "خان", "today"], "Visit خان الخليلي today"),
        ([".5", "رقم"], "رقم 5."),
        (["(12", "شارع"], "شارع 12)"),
        (["12", "34"], "12 34"),
    ],
)
def test_reading_order(left_to_right, expected):
    ordered = order_words(left_to_right, direction_of(left_to_right))
    assert " ".join(text for _, text in ordered) == expected


def test_marks_stay_on_their_letters():
    assert word_to_logical("بَ" + "تِ" + "كُ") == "كُ" + "تِ" + "بَ"


def test_brackets_are_mirrored_once():
    assert word_to_logical("(" + "مصر"[::-1] + ")") == "(مصر)"


def test_training_text_has_plain_arabic_letters():
    assert normalise("ﻣﺼﺮ  کتــابِی") == "مصر كتابي"


def test_folding_follows_the_protocol():
    assert fold("Café-٥٠٠ مـَصر!") == "café500مصر"
    assert len({fold(letter) for letter in "أإآاىيةه"}) == 8
