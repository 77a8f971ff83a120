"""The cards of the Boundaries page."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import shapely
import streamlit as st

from core.geometry import to_shape
from core.postprocess import boundary
from core.postprocess.trace import Maps, components

from .. import pictures
from ..pictures import BACKGROUND, BOUNDARY, CHANGED, MARKED, PROTECTED, TEXT
from ..viewer import Panel, Player, Probe, Shapes, probe
from .outline_steps import LAST_STEPS, PHOTO
from .step import Run, Step, cells, counted, per_maps, pieces_within

PLAYED_DILATION = 5
_BRIGHT = {"background": "#b07cc6", "text": TEXT, "boundary": BOUNDARY}


@per_maps
def values(maps: Maps) -> list[Probe]:
    chances = zip(_BRIGHT, boundary.probabilities(maps.values), strict=True)
    return [probe(name, chance, 0, 1, "percent") for name, chance in chances]


@per_maps
def _outputs(maps: Maps) -> list[Panel]:
    chances = zip(_BRIGHT.values(), boundary.probabilities(maps.values), strict=True)
    ramps = [
        Panel(pictures.ramp(chance, colour), {"0%": pictures.NIGHT, "100%": colour})
        for colour, chance in chances
    ]
    classes = pictures.classes(boundary.likeliest_classes(maps.values))
    return [Panel(classes, pictures.CLASS_KEY), *ramps]


def _output(index: int, run: Run) -> Panel:
    return _outputs(run.maps)[index]


def show_attention(run: Run, name: str) -> None:
    if not (rows := run.maps.attention):
        st.caption("These weights were trained without attention.")
        return
    weights = np.full((len(rows), max(map(len, rows))), np.nan, np.float32)
    for target, row in zip(weights, rows, strict=True):
        target[: len(row)] = row
    spans = ("widest", "wide", "narrow", "narrowest")
    heatmap = go.Heatmap(
        z=weights,
        y=[f"module {module}, {span} pooling" for module in (1, 2) for span in spans],
        zmin=0,
        zmax=1,
        colorscale="Viridis",
        colorbar={"thickness": 10},
        hovertemplate="%{y}, channel %{x}: weight %{z:.2f}<extra></extra>",
    )
    layout = {"height": 210, "margin": {"l": 0, "r": 0, "t": 4, "b": 0}, "dragmode": False}
    figure = go.Figure(heatmap, layout | {"yaxis_autorange": "reversed", "xaxis_title": "channel"})
    st.plotly_chart(figure, key=f"attention {name}", config={"displayModeBar": False})


def _split(run: Run) -> Panel:
    text, rim = run.trace.steps["text"], run.trace.steps["boundary"]
    patches = components(text | rim)
    parted = run.frames(patches, pieces_within(patches, components(text)) > 1)
    moved = rim != (boundary.likeliest_classes(run.maps.values) == boundary.BOUNDARY)
    return Panel(
        pictures.layered(BACKGROUND, (text, TEXT), (rim, BOUNDARY), (moved, CHANGED)),
        {"text": TEXT, "set apart": BOUNDARY} | ({"changed class": CHANGED} if moved.any() else {}),
        f"Set apart {cells(rim)}, parting {counted(len(parted), 'patch')} of touching text.",
        [Shapes("parted", MARKED, parted)],
    )


def _protect(run: Run) -> Panel:
    steps = run.trace.steps
    pieces = components(steps["protected"])
    spared = run.frames(pieces, np.ones(pieces.max() + 1, bool))
    layers = ((steps["text"], TEXT), (steps["boundary"], BOUNDARY), (pieces > 0, PROTECTED))
    return Panel(
        pictures.layered(BACKGROUND, *layers),
        {"protected": PROTECTED},
        f"Protected {counted(len(spared), 'region')} of {cells(pieces > 0)} in all.",
        [Shapes("spared", MARKED, spared)],
    )


def _dilate(run: Run) -> Panel:
    steps, settings = run.trace.steps, run.settings.boundary
    text, rim = steps["text"], steps["boundary"]
    used = settings.dilation * settings.dilate
    order, captions = np.zeros(text.shape, np.uint8), []
    for step in range(max(PLAYED_DILATION, used) + 1):
        reached = boundary.dilate(rim, step) & ~rim & ~steps["protected"]
        order[reached & (order == 0)] = step
        pieces = counted(int(components(text & ~reached, settings.diagonals).max()), "piece")
        captions.append(f"{counted(step, 'cell')}{' (in use)' * (step == used)}: {pieces} of text")
    before = pictures.layered(BACKGROUND, (text, TEXT), (rim, BOUNDARY))
    after = pictures.layered(BACKGROUND, (order > 0, CHANGED))
    return Panel(
        before,
        {"boundary": BOUNDARY, "added": CHANGED},
        f"Added {cells(steps['dilated'] & ~rim)}.",
        player=Player(after, pictures.lossless(order), captions, start=used),
    )


def _subtract(run: Run) -> Panel:
    steps = run.trace.steps
    pieces = components(steps["text"], run.settings.boundary.diagonals)
    left = pieces_within(pieces, steps["cores"])
    cut, erased = run.frames(pieces, left > 1), run.frames(pieces, left == 0)
    removed = steps["text"] & ~steps["remaining"]
    return Panel(
        pictures.layered(BACKGROUND, (steps["remaining"], TEXT), (removed, CHANGED)),
        {"left": TEXT, "removed": CHANGED},
        f"Removed {cells(removed)}: cut {counted(len(cut), 'piece')}, erased {len(erased)}.",
        [Shapes("cut", MARKED, cut), Shapes("erased", PROTECTED, erased)],
    )


def _label(run: Run) -> Panel:
    cores, trace = run.trace.steps["cores"], run.trace
    outlines = [region.outline for region in trace.regions]
    note = f"{counted(int(cores.max()), 'component')}"
    if not run.settings.boundary.label:
        grown = components(run.cells_in(outlines))
        joined = run.frames(grown, pieces_within(grown, cores) > 1)
        layer = pictures.layered(pictures.NIGHT, (cores > 0, TEXT))
        note = f"One mask; {counted(len(joined), 'group')} of pieces will grow together."
        return Panel(layer, {"text": TEXT}, note, [Shapes("grow together", MARKED, joined)])
    shapes = np.array([to_shape(outline) for outline in outlines], object)
    ones, others = shapely.STRtree(shapes).query(shapes, "intersects")
    touching = [outlines[i] for i in np.unique(ones[ones != others])]
    return Panel(
        pictures.kernels(cores > 0, cores, cores),
        {"a colour a component": pictures.KERNELS[0]},
        f"{note}; the labels keep {len(touching)} from growing into a neighbour.",
        [Shapes("kept apart", MARKED, touching)],
    )


def _regrow(run: Run) -> Panel:
    cores = run.trace.steps["cores"] > 0
    outlines = [r.outline for r in run.trace.regions] + [r.outline for r in run.trace.rejected]
    added = run.cells_in(outlines if run.settings.boundary.regrow else ()) & ~cores
    return Panel(
        pictures.layered(BACKGROUND, (added, CHANGED), (cores, TEXT)),
        {"component": TEXT, "given back": CHANGED},
        f"Gave back {cells(added)}.",
        [Shapes("outline", MARKED, outlines)],
    )


OUTPUTS = (
    PHOTO,
    Step("Three-class map", "Each cell's likeliest class.", partial(_output, 0)),
    Step("Background", "Chance of being neither.", partial(_output, 1)),
    Step("Text", "Chance of a word's inside.", partial(_output, 2)),
    Step("Boundary", "Chance of a word's rim.", partial(_output, 3)),
)
STEPS = (
    Step(
        "Split",
        "Sets each word's rim apart from its inside, so that words which touch become separate "
        "pieces of text.",
        _split,
        "split",
        ("boundary_weight",),
    ),
    Step(
        "Protect small regions",
        "Finds the pieces that the next two steps would erase, and exempts them.",
        _protect,
        "protect_small",
        ("protect_below",),
    ),
    Step(
        "Dilate boundaries",
        "Thickens every boundary, to close the gaps through which neighbouring words still join.",
        _dilate,
        "dilate",
        ("dilation",),
    ),
    Step(
        "Subtract",
        "Takes the thickened boundaries out of the text, which cuts the bridges between words.",
        _subtract,
        "subtract",
    ),
    Step(
        "Label components",
        "Numbers each connected piece, so that it can grow back without joining its neighbours.",
        _label,
        "label",
        ("diagonals",),
    ),
    Step(
        "Dilate back",
        "Grows each piece by the depth that its boundary and the dilation took from it.",
        _regrow,
        "regrow",
        ("regrow_scale",),
    ),
    *LAST_STEPS,
)
