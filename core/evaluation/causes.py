"""Names the step at which a word or a character was lost, from the trace."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array, Mask, Polygon
from ..formats.labels import Label
from ..geometry import bounds, box_overlaps, fill
from ..layout import logical_text
from ..pipeline import Analysis
from ..postprocess.boxes import Candidates
from ..postprocess.trace import components
from ..recognition import split_at_spaces
from ..results import Result
from ..settings import Settings
from ..strips import strip_around
from ..text.order import to_logical
from ..text.scripts import UNREAD, fold
from .matching import match
from .outcomes import Outcome, outcomes

SEEN = 0.15
"""The share of a label's cells from which the network saw something there."""


class Cause(NamedTuple):
    step: Literal["detector", "reader", "handwriting"]
    explanation: str


CAUSES = {
    "No text seen": Cause("detector", "The network saw no text here."),
    "No kernel": Cause("detector", "The network saw text, but no kernel for it to grow from."),
    "All boundary": Cause("detector", "The network saw only boundary here, with no text inside."),
    "Erased by dilation": Cause(
        "detector", "The network saw it, and dilating the boundaries erased it."
    ),
    "Score filter": Cause("detector", "It was outlined, and the score filter dropped it."),
    "Size filter": Cause("detector", "It was outlined, and the size filter dropped it."),
    "Gap in the boundary": Cause("detector", "A gap in the boundary joined it to its neighbour."),
    "Shared kernel": Cause("detector", "Its kernel runs into its neighbour's."),
    "Grown together": Cause(
        "detector", "It was apart from its neighbour until they were grown back."
    ),
    "Cut by dilation": Cause(
        "detector", "The network saw it whole, and dilating the boundaries cut it."
    ),
    "Seen in pieces": Cause("detector", "The network saw it as several pieces."),
    "Outline too small": Cause("detector", "The detector's outline covers too little of it."),
    "Outline too large": Cause("detector", "The detector's outline takes in too much around it."),
    "Outline clips it": Cause(
        "detector",
        "The reader gets it right from the label's outline, but not from the detector's.",
    ),
    "Grouped into lines wrongly": Cause("detector", "Its words were not grouped into this line."),
    "Text seen, none labelled": Cause("detector", "The network saw text where there is no label."),
    "Reader rejected it": Cause(
        "reader", "It was outlined, but the reader was too unsure to keep it."
    ),
    "Reader moved the outline": Cause(
        "reader",
        "The detector's outline was right, and was then joined, split or turned by reading.",
    ),
    "Commoner word won": Cause(
        "reader", "It was read right, and then changed into a likelier word."
    ),
    "Reader wrong": Cause("reader", "The outline was right and the reader wrong."),
    "No character seen": Cause("handwriting", "No cell proposed a box that fits it."),
    "Box score filter": Cause(
        "handwriting", "A box fitted it, but its score was under the lowest."
    ),
    "Suppressed": Cause(
        "handwriting", "A box fitted it, and a stronger one beside it removed that."
    ),
    "Left out as a stray": Cause(
        "handwriting", "A box fitted it, but its whole line was doubtful."
    ),
    "Commoner character won": Cause(
        "handwriting", "It was named right, and then changed into a likelier character."
    ),
    "Near miss": Cause(
        "handwriting", "The box was right, and its character was among the likeliest five."
    ),
    "Named wrong": Cause(
        "handwriting", "The box was right, and its character was not among the five."
    ),
    "Character seen, none labelled": Cause(
        "handwriting", "A box was kept where there is no label."
    ),
}


class WordDiagnosis:
    """For the failures of one photo. `result` is what `analysis` reads with `settings`."""

    def __init__(
        self,
        analysis: Analysis,
        settings: Settings,
        result: Result,
        labels: list[Label],
        whole_lines: bool = False,
    ) -> None:
        self._analysis, self._settings, self._result = analysis, settings, result
        self._trace, self._cell = analysis.trace(settings), analysis.maps(settings).cell_wh
        self._pan, self._labels, self._lines = settings.detector == "pan", labels, whole_lines
        outlines = [(region.strip.polygon, "") for region in self._trace.regions]
        plain = [Label(label.polygon, ignored=label.ignored) for label in labels]
        self._before_reading = {o.label: o for o in outcomes(outlines, plain)}

    def __call__(self, outcome: Outcome) -> str:
        if outcome.label is None:
            return "Text seen, none labelled"
        if self._lines and outcome.kind in ("merged", "split"):
            return "Grouped into lines wrongly"
        if outcome.kind == "misread":
            return self._misread(outcome)
        early = self._before_reading[outcome.label]
        if early.kind == "merged" or (outcome.kind == "merged" and self._shares_a_region(early)):
            return self._merged()
        if early.kind == "right":
            left_out = (np.array(word.polygon) for word in self._result.left_out)
            dropped = _best_overlap(left_out, outcome.polygon) is not None
            return "Reader rejected it" if dropped else "Reader moved the outline"
        if early.kind == "split":
            whole = not self._pan and self._pieces("text", outcome.polygon) == 1
            return "Cut by dilation" if whole else "Seen in pieces"
        return self._lost(early)

    def _shares_a_region(self, early: Outcome) -> bool:
        outlines = [self._trace.regions[i].strip.polygon for i in early.predictions]
        return early.label in match(outlines, self._labels).merged

    def _merged(self) -> str:
        if self._pan:
            return "Shared kernel"
        return "Gap in the boundary" if self._settings.boundary.label else "Grown together"

    def _lost(self, early: Outcome) -> str:
        polygon, rejected = early.polygon, self._trace.rejected
        if early.predictions:
            strip = self._trace.regions[early.predictions[0]].strip
            smaller = self._inside(strip.polygon)[0].sum() < self._inside(polygon)[0].sum()
            return "Outline too small" if smaller else "Outline too large"
        if (index := _best_overlap((item.outline for item in rejected), polygon)) is not None:
            return "Score filter" if "score" in rejected[index].reason else "Size filter"
        text = self._share("text", polygon)
        if text + (0 if self._pan else self._share("boundary", polygon)) < SEEN:
            return "No text seen"
        if self._pan:
            return "Outline too large" if self._share("kernels", polygon) else "No kernel"
        if not text:
            return "All boundary"
        return (
            "Erased by dilation"
            if self._share("remaining", polygon) < text / 3
            else "Outline too large"
        )

    def _misread(self, outcome: Outcome) -> str:
        wanted, recogniser = (
            fold(outcome.expected),
            self._analysis.recogniser(self._settings.reader),
        )
        strips = [strip_around(outcome.polygon)]
        early = self._before_reading[outcome.label]
        strips += [self._trace.regions[i].strip for i in early.predictions[:1]]
        labelled, *detected = recogniser.as_they_lie(strips)
        if any(fold(to_logical(reading.visual)) == wanted for reading in detected):
            if UNREAD in outcome.got:
                return "Reader rejected it"
            same = len(fold(outcome.got)) in range(len(wanted) - 2, len(wanted) + 3)
            return (
                "Commoner word won"
                if same and self._settings.beam_search
                else "Reader moved the outline"
            )
        words = split_at_spaces(strips[0], labelled, self._settings.beam_search)
        if fold(logical_text(words)) == wanted:
            return "Outline clips it"
        return "Reader wrong"

    def _inside(self, polygon: Polygon) -> tuple[Mask, tuple[slice, slice]]:
        """The polygon's cells, within the window of the maps that holds them."""
        cells, shape = polygon / self._cell, self._trace.steps["text"].shape[::-1]
        (left, top), (right, bottom) = (
            bounds(cells).reshape(2, 2).clip(0, np.subtract(shape, 1)).astype(int)
        )
        mask = np.zeros((bottom + 1 - top, right + 1 - left), np.uint8)
        fill(mask, cells - (left, top), 1)
        return mask.view(bool), np.s_[top : bottom + 1, left : right + 1]

    def _share(self, step: str, polygon: Polygon) -> float:
        inside, window = self._inside(polygon)
        return float((self._trace.steps[step][window][inside] > 0).sum() / max(inside.sum(), 1))

    def _pieces(self, step: str, polygon: Polygon) -> int:
        """How many pieces of a step's mask, specks aside, lie in the polygon."""
        inside, window = self._inside(polygon)
        sizes = np.bincount(components((self._trace.steps[step][window] > 0) & inside).ravel())[1:]
        return int((sizes > 0.05 * sizes.sum()).sum())


class CharacterDiagnosis:
    def __init__(self, analysis: Analysis, settings: Settings, result: Result) -> None:
        self._trace, self._words = analysis.trace_handwriting(settings), result.words
        self._analysis, self._settings = analysis, settings

    @cached_property
    def _unweighed(self) -> Result:
        switches = replace(self._settings.handwriting, prefer_words=False)
        return self._analysis.read_handwriting(replace(self._settings, handwriting=switches))

    def __call__(self, outcome: Outcome) -> str:
        if outcome.label is None:
            return "Character seen, none labelled"
        if outcome.found:
            if self._unweighed.words[outcome.predictions[0]].text == outcome.expected:
                return "Commoner character won"
            others = self._words[outcome.predictions[0]].alternatives
            return "Near miss" if outcome.expected in dict(others) else "Named wrong"
        if _fits(self._trace.kept, bounds(outcome.polygon)):
            return "Left out as a stray"
        if _fits(self._trace.suppressed, bounds(outcome.polygon)):
            return "Suppressed"
        return (
            "Box score filter"
            if _fits(self._trace.weak, bounds(outcome.polygon))
            else "No character seen"
        )


def _fits(candidates: Candidates, box: Array) -> bool:
    return bool((box_overlaps(box[None], candidates.boxes)[2] > 0.5).any())


def _best_overlap(polygons: Iterable[Polygon], label: Polygon) -> int | None:
    """The one that covers most of the label, of those that mostly lie in it or cover it."""
    overlaps = match(list(polygons), [Label(label)]).overlaps
    near = [(o.of_label, o.prediction) for o in overlaps if max(o.of_prediction, o.of_label) > 0.5]
    return max(near)[1] if near else None
