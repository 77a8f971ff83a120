"""Cutting close-ups, and weighing the close-up reader against BGE-YOLO."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.geometry import box_overlaps
from core.handwriting.close_ups import cut_close_ups, look_closer
from core.postprocess.boxes import stand_ins
from core.runtime.architectures import CLOSE_UP_SIDE

from .test_boxes import candidates, squares

PAPER = np.full((100, 140), 200, np.uint8)
edges = st.floats(-30, 170)


@given(edges, edges, edges, edges)
def test_any_box_gives_a_close_up_of_its_own_pixels(left, top, right, bottom):
    [close_up] = cut_close_ups(PAPER, np.array([[left, top, right, bottom]]), 40)
    assert set(np.unique(close_up)) - {0} == {200}


def test_a_character_fills_its_close_up_and_a_mark_stays_small():
    boxes = np.array([[10, 10, 90, 90], [10, 10, 40, 40], [10, 10, 18, 18]])
    large, small, mark = (cut_close_ups(PAPER, boxes, 40) > 0).any(1).sum(1)
    assert min(large, small) >= CLOSE_UP_SIDE - 1
    assert mark < CLOSE_UP_SIDE / 2


@given(squares)
def test_a_stand_in_is_alike_stronger_and_its_own(rows):
    found = candidates(rows)
    chosen = stand_ins(found, 0.6)
    one, other, iou, _ = box_overlaps(found.boxes, found.boxes)
    assert set(enumerate(chosen)) <= set(zip(one[iou > 0.6], other[iou > 0.6], strict=True))
    assert (found.scores[chosen] >= found.scores - 1e-9).all()
    assert (chosen[chosen] == chosen).all()


def second_look(chances, knows="乙甲丙"):
    """BGE-YOLO knows 甲 and 乙, and leans to 甲 in two boxes that nearly coincide."""
    shown = []

    def run(close_ups, names):
        shown.append(len(close_ups))
        return [np.tile(chances, (len(close_ups), 1))]

    model = SimpleNamespace(architecture=SimpleNamespace(characters=knows), run=run)
    found = candidates([(10, 10, 40, 0.8), (11, 10, 40, 0.6)], [(0.6, 0.4)] * 2)
    return look_closer(model, PAPER, found, np.full(2, 40), "甲乙"), sum(shown)


def test_a_clear_close_up_overrules_a_doubtful_name_and_is_shared():
    seen, shown = second_look([0.99, 0.01, 0, 0])
    assert (seen.classes[:, 0].tolist(), shown) == ([1, 1], 1)
    assert seen.scores == pytest.approx(np.sqrt([0.8, 0.6]), abs=0.01)


def test_a_box_that_holds_no_one_character_loses_its_score():
    assert second_look([0.001, 0.001, 0, 0.998])[0].scores.max() < 0.2


def test_it_has_no_say_on_a_model_with_characters_that_it_lacks():
    seen, shown = second_look([0.99, 0.01, 0], knows="乙丙")
    assert (seen.classes[:, 0].tolist(), shown) == ([0, 0], 0)
