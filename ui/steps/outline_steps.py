"""The last cards, which both detectors have: filtering, outlining, and the result."""

import numpy as np

from core.evaluation.matching import match
from core.evaluation.scores import predictions

from .. import pictures
from ..viewer import Panel, Shapes
from .step import Run, Step, cells, counted

GREY, MISSED, SPURIOUS, RIGHT = "#b4b4be", "#ff3b3b", "#ffd43b", "#38e07b"


def _rejected(run: Run) -> Shapes:
    rejected = run.trace.rejected
    outlines, reasons = [r.outline for r in rejected], [r.reason for r in rejected]
    return Shapes("rejected", GREY, outlines, reasons, rejected=True)


def _filter(run: Run) -> Panel:
    regions, rejected = run.trace.regions, run.trace.rejected
    scores = [f"kept: text score {region.score:.2f}" for region in regions]
    kept = Shapes("kept", RIGHT, [region.outline for region in regions], scores)
    note = f"Rejected {len(rejected)} of {counted(len(regions) + len(rejected), 'region')}."
    return Panel(photo="dim", shapes=(kept, _rejected(run)), note=note)


def _trace(run: Run) -> Panel:
    regions = run.trace.regions
    polygons = [region.strip.polygon for region in regions]
    curved = [polygon for polygon in polygons if len(polygon) > 4]
    changed = run.cells_in(polygons) ^ run.cells_in(region.outline for region in regions)
    return Panel(
        pictures.layered(pictures.CLEAR, (changed, pictures.CHANGED)),
        {"taken in or left out": pictures.CHANGED},
        f"{counted(len(curved), 'curved polygon')} and "
        f"{counted(len(polygons) - len(curved), 'rectangle')}; fitting moved {cells(changed)}.",
        (
            Shapes("rectangle", pictures.MARKED, [p for p in polygons if len(p) == 4]),
            Shapes("curved", pictures.PROTECTED, curved),
        ),
        photo="dim",
    )


def _result(run: Run) -> Panel:
    result, labelled = run.result, run.labelled
    found = predictions(result, bool(labelled and labelled.whole_lines))
    dropped = [np.array(word.polygon) for word in result.left_out]
    guesses = [f"left out: {word.text or 'no text'}" for word in result.left_out]
    left_out = Shapes("left out by the reader", pictures.LEFT_OUT, dropped, guesses)

    def some(name: str, colour: str, indices: list[int]) -> Shapes:
        return Shapes(name, colour, [found[i][0] for i in indices], [found[i][1] for i in indices])

    if not labelled:
        note = f"{counted(len(result.words), 'word')} in {counted(len(result.lines), 'line')}."
        words = some("read", pictures.WORD, list(range(len(found))))
        return Panel(photo="full", shapes=(left_out, words), note=note)
    matching = match([polygon for polygon, _ in found], labelled.labels)
    missed = [labelled.labels[i] for i in matching.missed]
    shapes = (
        some("matches a label", RIGHT, [i for i, _ in matching.pairs]),
        some("matches none", SPURIOUS, matching.spurious),
        Shapes(
            "missed", MISSED, [x.polygon for x in missed], [f"missed: {x.text}" for x in missed]
        ),
        left_out,
    )
    note = f"{len(matching.pairs)} found, {len(missed)} missed, {len(matching.spurious)} spurious."
    return Panel(photo="full", shapes=shapes, note=note)


PHOTO = Step("Photo", "What the network was shown.", lambda _: Panel(photo="full"))
LAST_STEPS = (
    Step(
        "Filter regions",
        "Drops specks, and regions that the network is not sure are text.",
        _filter,
        "filter",
        ("min_score", "min_area"),
    ),
    Step(
        "Trace polygons",
        "Fits each region with a polygon that follows its curve; off, all are rotated rectangles.",
        _trace,
        "polygons",
    ),
    Step(
        "After reading",
        "The reader then splits regions at spaces, joins broken words and drops what is not text.",
        _result,
        parameters=("sure_score",),
    ),
)
