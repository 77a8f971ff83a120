"""Suppression, reading order and average precision, on plain arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import HandwritingSettings, Word
from core.evaluation.precision import BoxTally
from core.formats.labels import Label
from core.geometry import box_overlaps
from core.handwriting.lines import reading_order
from core.handwriting.words import weigh
from core.postprocess.boxes import Candidates, select

from .support import rectangle

squares = st.lists(
    st.tuples(st.integers(0, 90), st.integers(0, 90), st.integers(4, 40), st.floats(0.05, 1))
)


def candidates(rows, chances=None):
    """From (x, y, side, score). Each one's likeliest classes are 0 and 1."""
    x, y, side, scores = np.array(rows, float).reshape(-1, 4).T
    chances = np.array(chances or [(0.9, 0.1)] * len(x)).reshape(-1, 2)
    boxes = np.column_stack([x, y, x + side, y + side])
    return Candidates(boxes, np.full(len(x), 8), scores, np.tile([0, 1], (len(x), 1)), chances)


@given(squares)
def test_suppression_accounts_for_every_box_and_leaves_no_overlap(rows):
    settings = HandwritingSettings(drop_nested=False, vote=False)
    trace = select(candidates(rows), settings)
    assert len(trace.weak) + len(trace.suppressed) + len(trace.kept) == len(rows)
    one, other, iou, _ = box_overlaps(trace.kept.boxes, trace.kept.boxes)
    assert not (iou[one != other] > settings.max_overlap).any()
    lost, _, iou, _ = box_overlaps(trace.suppressed.boxes, trace.kept.boxes)
    assert len(set(lost[iou > settings.max_overlap])) == len(trace.suppressed)


def test_a_radical_inside_a_character_is_dropped():
    found = candidates([(0, 0, 40, 0.9), (2, 2, 15, 0.6)])
    assert [
        len(select(found, HandwritingSettings(drop_nested=on)).kept) for on in (True, False)
    ] == [1, 2]


def test_suppressed_boxes_can_outvote_the_strongest():
    found = candidates(
        [(0, 0, 40, 0.95), (1, 0, 40, 0.9), (0, 1, 40, 0.9)], [(0.6, 0.4), (0.1, 0.9), (0.1, 0.9)]
    )
    assert [
        select(found, HandwritingSettings(vote=on)).kept.classes[0, 0] for on in (True, False)
    ] == [1, 0]


def test_suppressed_boxes_move_the_one_that_stays_by_their_scores():
    found = candidates([(0, 0, 40, 0.9), (4, 0, 40, 0.3), (100, 0, 40, 0.5)])
    kept = select(found, HandwritingSettings()).kept
    assert kept.boxes.ravel() == pytest.approx([1, 0, 41, 40, 100, 0, 140, 40])


@given(st.integers(1, 5), st.integers(3, 9), st.booleans(), st.floats(-0.08, 0.08), st.randoms())
def test_reading_order_depends_on_the_layout_alone(rows, columns, down, slope, random):
    places = [(44 * c, 66 * r + slope * 44 * c) for r in range(rows) for c in range(columns)]
    corners = np.array([(-across, along) if down else (along, across) for along, across in places])
    shuffled = random.sample(range(len(places)), len(places))
    lines, vertical = reading_order(np.hstack([corners, corners + 40])[shuffled])
    assert [[shuffled[i] for i in line] for line in lines] == np.arange(len(places)).reshape(
        rows, -1
    ).tolist()
    assert vertical == down


@given(st.integers(0, 5), st.integers(6, 34))
def test_a_box_across_two_neighbours_breaks_no_line(place, shift):
    lefts = sorted([*range(0, 280, 40), 40 * place + shift])
    boxes = np.array([(left, 0, left + 40, 40) for left in lefts], float)
    assert reading_order(boxes) == ([list(range(8))], False)


def test_a_comma_stays_in_its_line():
    boxes = [
        (0, 0, 40, 40),
        (44, 32, 52, 42),
        (70, 0, 110, 40),
        (0, 60, 40, 100),
        (44, 60, 84, 100),
    ]
    assert reading_order(np.array(boxes, float)) == ([[0, 1, 2], [3, 4]], False)


@pytest.mark.parametrize(("chance", "wins"), [(0.3, True), (0.01, False)])
def test_a_word_wins_only_where_the_picture_supports_it(chance, wins):
    codes = np.array([[ord(c) for c in pair] for pair in ("图圆", "韦书")])
    weighed = weigh(codes, np.array([(0.99, 0.01), (1 - chance, chance)]))
    assert (weighed[1, 1] > 0.5) == wins
    assert weighed.sum(1) == pytest.approx([1, 1])


@pytest.mark.parametrize(("chance", "wins"), [(0.4, True), (0.02, False)])
def test_a_common_character_wins_only_where_the_picture_supports_it(chance, wins):
    [weighed] = weigh(np.array([[ord("亨"), ord("的")]]), np.array([(1 - chance, chance)]))
    assert (weighed[1] > 0.5) == wins
    assert weighed.sum() == pytest.approx(1)


def test_average_precision_worked_out_on_paper():
    def word(text, x, score):
        return Word(text, tuple(map(tuple, rectangle(x, 0, 10, 10))), score)

    tally, labels = (
        BoxTally(),
        [Label(rectangle(x, 0, 10, 10), t) for t, x in zip("aab", (0, 20, 40), strict=True)],
    )
    # For a: right, wrong, then right at an IoU of 2/3. Nothing is found of b.
    tally.add([word("a", 0, 0.9), word("a", 40, 0.8), word("a", 22, 0.7)], labels)
    loose, strict = (1 + 2 / 3) / 4, 1 / 4
    assert tally.scores() == pytest.approx(
        {"map50": 100 * loose, "map50_95": 40 * loose + 60 * strict}
    )
