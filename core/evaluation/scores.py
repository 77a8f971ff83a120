"""Running totals, and the percentages that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from ..arrays import Polygon
from ..formats.labels import Label
from ..postprocess.trace import Trace
from ..results import Result
from ..text.scripts import fold
from .outcomes import Outcome, outcomes

SURE = 0.95


def predictions(result: Result, whole_lines: bool) -> list[tuple[Polygon, str]]:
    return [(np.array(x.polygon), x.text) for x in (result.lines if whole_lines else result.words)]


def unread_predictions(trace: Trace) -> list[tuple[Polygon, str]]:
    """The detector's outlines, before a reader has dropped, split or joined any."""
    return [(region.strip.polygon, "") for region in trace.regions]


@dataclass
class PhotoTally:
    predicted: int = 0
    labelled: int = 0
    found: int = 0
    read: int = 0
    characters: int = 0
    edits: int = 0

    def add(self, found: Sequence[tuple[Polygon, str]], labels: Sequence[Label]) -> None:
        for outcome in outcomes(found, labels):
            self.count(outcome)

    def count(self, outcome: Outcome) -> None:
        self.predicted += outcome.predicted
        self.labelled += outcome.label is not None
        self.found += outcome.found
        self.read += outcome.read
        self.characters += outcome.characters
        self.edits += outcome.edits

    def scores(self, transcribed: bool) -> dict[str, float]:
        """The character error rate is of the words that were found."""
        errors = {"character_error_rate": _percent(self.edits, self.characters)}
        return self.detection() | (self.end_to_end() | errors if transcribed else {})

    def detection(self) -> dict[str, float]:
        return self._scores("detection", self.found)

    def end_to_end(self) -> dict[str, float]:
        return self._scores("end_to_end", self.read)

    def _scores(self, name: str, right: int) -> dict[str, float]:
        return {
            f"{name}_precision": _percent(right, self.predicted),
            f"{name}_recall": _percent(right, self.labelled),
            f"{name}_f": _percent(2 * right, self.predicted + self.labelled),
        }


@dataclass
class CropTally:
    crops: int = 0
    right: int = 0
    characters: int = 0
    edits: int = 0
    sure: int = 0
    sure_and_right: int = 0

    def add(self, prediction: str, label: str, score: float = 0) -> None:
        prediction, label = fold(prediction), fold(label)
        self.crops += 1
        self.right += prediction == label
        self.sure += score > SURE
        self.sure_and_right += score > SURE and prediction == label
        self.characters += len(label)
        self.edits += Levenshtein.distance(prediction, label)

    def scores(self) -> dict[str, float]:
        return {
            "word_accuracy": _percent(self.right, self.crops),
            "character_accuracy": _percent(self.characters - self.edits, self.characters),
        } | ({"sure_word_accuracy": _percent(self.sure_and_right, self.sure)} if self.sure else {})


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
