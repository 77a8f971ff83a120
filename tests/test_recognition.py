"""The reader mends a detector's word breaks."""

import numpy as np

from core.export import drawable, drawing_font
from core.mending import rejoin
from core.postprocess.trace import Region
from core.recognition import Recogniser, split_at_spaces
from core.text.order import to_logical

from .support import lettered, strip


def regions(lafita, text, right_part):
    """The drawn text's recogniser, its whole strip, and that strip cut after `right_part`."""
    width, right = (drawing_font(64).getlength(drawable(part)) for part in (text, right_part))
    recogniser = Recogniser(lafita.reader("ctc"), np.asarray(lettered(text)))
    whole = strip(320 - width / 2 - 3, 120, width + 6, 76)
    cut = 1 - (right + 3) / (width + 6)
    return recogniser, whole, [Region.around(whole.part(*span)) for span in ((0, cut), (cut, 1))]


def texts(found):
    return [to_logical(reading.visual) for _, reading, _ in found]


def test_two_words_in_one_region_are_split_at_the_space(lafita):
    recogniser, whole, (left, _) = regions(lafita, "مطار القاهرة", "مطار")
    first, second = split_at_spaces(*recogniser.read([Region.around(whole)])[0][:2], True)
    assert [to_logical(word.visual) for word in (first, second)] == ["القاهرة", "مطار"]
    assert abs(first.strip.length - left.strip.length) < 25


def test_a_word_cut_at_an_inner_gap_is_joined(lafita):
    recogniser, _, parts = regions(lafita, "المدرسة", "المدر")
    assert texts(rejoin(recogniser, recogniser.read(parts))) == ["المدرسة"]


def test_two_real_words_stay_apart(lafita):
    recogniser, _, parts = regions(lafita, "مطار القاهرة", "مطار")
    assert texts(rejoin(recogniser, recogniser.read(parts))) == ["القاهرة", "مطار"]
