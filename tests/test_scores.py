import pytest

from core.evaluation.matching import match
from core.evaluation.scores import CropTally, PhotoTally
from core.formats.labels import Label

from .support import rectangle


def test_the_best_overlap_wins_and_each_label_matches_once():
    matching = match(
        [rectangle(2, 0, 10, 10), rectangle(1, 0, 10, 10)], [Label(rectangle(0, 0, 10, 10))]
    )
    assert (matching.pairs, matching.spurious, matching.missed) == ([(1, 0)], [0], [])


def test_an_overlap_of_exactly_half_is_no_match():
    matching = match([rectangle(0, 0, 5, 10)], [Label(rectangle(0, 0, 10, 10))])
    assert (matching.pairs, matching.spurious, matching.missed) == ([], [0], [0])


def test_only_predictions_mostly_inside_an_ignored_region_are_dropped():
    ignored = Label(rectangle(0, 0, 100, 100), ignored=True)
    matching = match([rectangle(94, 0, 10, 10), rectangle(96, 20, 10, 10)], [ignored])
    assert (matching.pairs, matching.spurious, matching.missed) == ([], [1], [])


def test_photo_scores():
    boxes = [rectangle(20 * i, 0, 10, 10) for i in range(5)]
    tally = PhotoTally()
    labels = [Label(boxes[0], "500"), Label(boxes[1], "على"), Label(boxes[2], "missed")]
    tally.add([(boxes[0], "٥٠٠."), (boxes[1], "علي"), (boxes[3], "x"), (boxes[4], "y")], labels)
    tally.add([], [])
    assert list(tally.detection().values()) == pytest.approx([50, 200 / 3, 400 / 7])
    assert list(tally.end_to_end().values()) == pytest.approx([25, 100 / 3, 200 / 7])


def test_crop_scores():
    tally = CropTally()
    tally.add("EXIT", "Exit")
    tally.add("stap", "stop")
    assert tally.scores() == {"word_accuracy": 50, "character_accuracy": 87.5}
    for prediction, score in (("a", 0.99), ("b", 0.96), ("a", 0.95)):
        tally.add(prediction, "a", score)
    assert tally.scores()["sure_word_accuracy"] == 50
