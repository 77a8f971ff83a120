"""Each cause, on maps that are built to have it."""

import numpy as np
import pytest

from core import BoundarySettings, PanSettings, Settings
from core.evaluation.causes import CAUSES, CharacterDiagnosis, WordDiagnosis
from core.evaluation.misreadings import confusions, misreading
from core.evaluation.outcomes import outcomes
from core.evaluation.scores import predictions
from core.formats.labels import Label
from core.handwriting.search import Sighting
from core.postprocess.boxes import Candidates
from core.postprocess.trace import Maps
from core.text.charset import HANDWRITTEN_CHARACTERS

from .support import lettered, rectangle

# Boxes as x, y, width and height. "Station" fills the first.
WORD, CORE = (212, 128, 216, 62), (226, 142, 188, 34)
BELOW, BOTH, CORES = (212, 190, 216, 62), (212, 128, 216, 124), (226, 142, 188, 96)
LEFT, RIGHT, EMPTY = (212, 128, 70, 62), (358, 128, 70, 62), (20, 20, 150, 50)
PAN, BOUNDARY = Settings("pan"), Settings("boundary")


def pan(text=(), kernels=(), logit=6):
    values = np.full((6, 160, 320), -8, np.float32)
    for channel, boxes in enumerate((text, kernels)):
        for x, y, width, height in np.array(boxes).reshape(-1, 4).astype(int) // 2:
            values[channel, y : y + height, x : x + width] = logit
    return values


def three_classes(boundary=(), text=(), over=()):
    classes = np.zeros((160, 320), int)
    for number, boxes in ((2, boundary), (1, text), (2, over)):
        for x, y, width, height in np.array(boxes).reshape(-1, 4).astype(int) // 2:
            classes[y : y + height, x : x + width] = number
    return 9 * np.eye(3, dtype=np.float32)[classes].transpose(2, 0, 1)


def rims(**changes):
    return Settings("boundary", boundary=BoundarySettings(**changes))


STATION, TWO = [(WORD, "Station")], [(WORD, "Station"), (BELOW, "Other")]
WORDS = {
    "No text seen": (PAN, pan(), STATION),
    "No kernel": (PAN, pan([WORD]), STATION),
    "All boundary": (BOUNDARY, three_classes([WORD]), STATION),
    "Erased by dilation": (
        rims(dilation=8, protect_small=False),
        three_classes([WORD], [(226, 148, 188, 22)]),
        STATION,
    ),
    "Score filter": (PAN, pan([WORD], [CORE], logit=0.3), STATION),
    "Size filter": (
        Settings(pan=PanSettings(min_area=200)),
        pan([(20, 20, 30, 14)], [(24, 24, 20, 6)]),
        [((20, 20, 30, 14), "a")],
    ),
    "Gap in the boundary": (
        BOUNDARY,
        three_classes([BOTH], [CORE, (226, 204, 188, 34), (300, 170, 40, 40)]),
        TWO,
    ),
    "Shared kernel": (PAN, pan([BOTH], [CORES]), TWO),
    "Grown together": (
        rims(label=False, regrow_scale=1.6),
        three_classes([BOTH], [CORE, (226, 204, 188, 34)]),
        TWO,
    ),
    "Cut by dilation": (
        rims(dilation=3),
        three_classes(
            [(20, 20, 600, 70)], [(34, 34, 572, 42)], [(x, 34, 10, 36) for x in (170, 320, 470)]
        ),
        [((20, 20, 600, 70), "Nothing")],
    ),
    "Seen in pieces": (PAN, pan([LEFT, RIGHT], [LEFT, RIGHT]), STATION),
    "Outline too small": (PAN, pan([(212, 128, 90, 62)], [LEFT]), STATION),
    "Outline too large": (PAN, pan([(150, 100, 340, 120)], [CORE]), STATION),
    "Outline clips it": (PAN, pan([(212, 128, 146, 62)], [LEFT]), STATION),
    "Text seen, none labelled": (PAN, pan([WORD], [CORE]), []),
    "Reader rejected it": (PAN, pan([EMPTY], [EMPTY]), [(EMPTY, "Nothing")]),
    "Reader wrong": (PAN, pan([WORD], [CORE]), [(WORD, "Stallion")]),
}


def causes(lafita, picture, settings, values, boxes, whole_lines=False):
    analysis = lafita.analyse(picture)
    analysis.restore(settings, {settings.detector: Maps(values, (2, 2))})
    result, labels = analysis.read(settings), [Label(rectangle(*box), text) for box, text in boxes]
    diagnose = WordDiagnosis(analysis, settings, result, labels, whole_lines)
    return [
        diagnose(o) for o in outcomes(predictions(result, whole_lines), labels) if o.kind != "right"
    ]


@pytest.mark.parametrize("cause", WORDS)
def test_a_words_cause(lafita, cause):
    assert causes(lafita, lettered("Station"), *WORDS[cause])[0] == cause


def test_a_word_that_was_read_right_has_no_failure(lafita):
    assert causes(lafita, lettered("Station"), PAN, pan([WORD], [CORE]), STATION) == []


def test_an_outline_that_reading_split(lafita):
    line = (150, 128, 340, 62)
    found = causes(
        lafita, lettered("Go  to  it  now", em=54), PAN, pan([line], [line]), [(line, "Gotoitnow")]
    )
    assert found[0] == "Reader moved the outline"


def test_a_rare_word_that_a_commoner_one_replaced(lafita, monkeypatch):
    monkeypatch.setattr(
        "core.recognition.rank", lambda guesses: [guesses[0]._replace(text="Stations")]
    )
    assert causes(lafita, lettered("Station"), PAN, pan([WORD], [CORE]), STATION) == [
        "Commoner word won"
    ]


def test_two_labelled_lines_taken_for_one(lafita):
    halves = [(LEFT, ""), (RIGHT, "")]
    found = causes(lafita, lettered("Station"), PAN, pan([WORD], [CORE]), halves, whole_lines=True)
    assert set(found) == {"Grouped into lines wrongly"}


CHARACTERS = {
    "No character seen": ([((100, 0, 140, 40), 0.04)], "啊"),
    "Box score filter": ([((0, 0, 40, 40), 0.04)], "啊"),
    "Suppressed": ([((0, 0, 40, 40), 0.6), ((0, 0, 95, 40), 0.9)], "啊"),
    "Left out as a stray": ([((0, 0, 40, 40), 0.2)], "啊"),
    "Commoner character won": ([((0, 0, 40, 40), 0.9)], "旦"),
    "Near miss": ([((0, 0, 40, 40), 0.9)], "阿"),
    "Named wrong": ([((0, 0, 40, 40), 0.9)], "座"),
    "Character seen, none labelled": ([((0, 0, 40, 40), 0.9), ((100, 0, 140, 40), 0.9)], "啊"),
}


@pytest.mark.parametrize("cause", CHARACTERS)
def test_a_characters_cause(lafita, cause):
    rows, text = CHARACTERS[cause]
    boxes, scores = (np.array(column, float) for column in zip(*rows, strict=True))
    names, chances = ("旦且", (0.65, 0.35)) if text == "旦" else ("啊阿", (0.8, 0.1))
    guesses = np.tile([HANDWRITTEN_CHARACTERS.index(c) for c in names], (len(rows), 1))
    analysis = lafita.analyse(lettered(""))
    analysis.sighting = Sighting(
        Candidates(boxes, scores, scores, guesses, np.tile(chances, (len(rows), 1))), 1, {}
    )
    result = analysis.read_handwriting()
    found = outcomes(predictions(result, False), [Label(rectangle(0, 0, 40, 40), text)])
    diagnose = CharacterDiagnosis(analysis, Settings(), result)
    assert [diagnose(outcome) for outcome in found if outcome.kind != "right"] == [cause]


def test_every_cause_has_a_case():
    others = {"Reader moved the outline", "Commoner word won", "Grouped into lines wrongly"}
    assert {*WORDS, *CHARACTERS, *others} == set(CAUSES)


@pytest.mark.parametrize(
    ("found", "kinds"),
    [
        ([], ["missed", "missed"]),
        ([(WORD, "station"), (BELOW, "Otter"), (EMPTY, "x")], ["right", "misread", "spurious"]),
        ([((212, 128, 216, 130), "x")], ["merged", "merged"]),
        ([(LEFT, "St"), (RIGHT, "on"), ((212, 190, 80, 62), "Ot")], ["split", "loose outline"]),
    ],
)
def test_kinds_of_failure_count_each_prediction_once(found, kinds):
    made = outcomes(
        [(rectangle(*box), text) for box, text in found], [Label(rectangle(*b), t) for b, t in TWO]
    )
    assert [outcome.kind for outcome in made] == kinds
    assert sum(outcome.predicted for outcome in made) == len(found)


@pytest.mark.parametrize(
    ("expected", "got", "kind"),
    [
        ("بيت", "بنت", "dots only"),
        ("مدرسة", "مدرسه", "dots only"),
        ("أحمد", "احمد", "hamza"),
        ("١٢٣", "١٧٣", "digits"),
        ("2024", "4202", "order"),
        ("باب", "باص", "other"),
    ],
)
def test_kinds_of_misreading(expected, got, kind):
    assert misreading(expected, got) == kind


def test_confused_letters():
    assert list(confusions("abcd", "xbc")) == [("a", "x"), ("d", "∅")]
