"""The cards of the Kernels page."""

import numpy as np

from core.postprocess import pan
from core.postprocess.trace import Maps, components

from .. import pictures
from ..pictures import CHANGED, KERNELS, MARKED, NIGHT, TEXT, UNCLAIMED
from ..viewer import Panel, Player, Probe, Shapes, probe
from .outline_steps import GREY, LAST_STEPS, PHOTO
from .step import Run, Step, cells, counted, per_maps, pieces_within

MAX_RINGS = 255
MAX_DISTANCE = 12


@per_maps
def values(maps: Maps) -> list[Probe]:
    embedding = maps.values[pan.EMBEDDING]
    reach = float(np.ceil(max(np.abs(embedding).max(), 1)))
    return [
        probe("text", pan.probability(maps.values[pan.TEXT]), 0, 1, "percent"),
        probe("kernel", pan.probability(maps.values[pan.KERNEL]), 0, 1, "percent"),
        *(
            probe(f"embedding {i}", channel, -reach, reach)
            for i, channel in enumerate(embedding, 1)
        ),
    ]


@per_maps
def _outputs(maps: Maps) -> list[Panel]:
    ramps = [
        Panel(pictures.ramp(pan.probability(maps.values[i]), colour), {"0%": NIGHT, "100%": colour})
        for i, colour in ((pan.TEXT, TEXT), (pan.KERNEL, KERNELS[0]))
    ]
    return [*ramps, Panel(_embedding_picture(maps), {"no text": NIGHT})]


def _embedding_picture(maps: Maps) -> str:
    """Red, green and blue are the three directions in which the text's embeddings differ most."""
    text = maps.values[pan.TEXT] > 0
    picture = np.full((*text.shape, 3), (22, 22, 29), np.uint8)
    vectors = maps.values[pan.EMBEDDING][:, text].T
    if len(vectors) > 1:
        vectors = vectors - vectors.mean(0)
        projected = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, :-4:-1]
        reach = max(float(np.percentile(np.abs(projected), 97)), 1)
        picture[text] = pictures.levels(projected, -1.4 * reach, reach)
    return pictures.lossless(picture)


def _threshold(run: Run) -> Panel:
    text = run.trace.steps["text"]
    usual = run.maps.values[pan.TEXT] > 0
    moved = {"gained or lost against 0.5": CHANGED} if (text != usual).any() else {}
    return Panel(
        pictures.layered(NIGHT, (text, TEXT), (text != usual, CHANGED)),
        {"text": TEXT} | moved,
        f"{cells(text)} in {counted(int(components(text).max()), 'patch')}.",
    )


def _kernels(run: Run) -> Panel:
    text, kernels = run.trace.steps["text"], run.trace.steps["kernels"]
    patches, specks = components(text), components(run.trace.steps["specks"])
    held = pieces_within(patches, kernels)
    parted, empty = run.frames(patches, held > 1), run.frames(patches, held == 0)
    small = run.frames(specks, np.ones(specks.max() + 1, bool))
    reasons = ["no kernel"] * len(empty) + ["kernel too small"] * len(small)
    return Panel(
        pictures.kernels(text, kernels, kernels),
        {"kernel": KERNELS[0], "text": UNCLAIMED},
        f"{counted(int(np.count_nonzero(np.bincount(kernels[kernels > 0]))), 'kernel')}, "
        f"parting {counted(len(parted), 'patch')}; {len(empty)} without any.",
        [
            Shapes("parted", MARKED, parted),
            Shapes("rejected", GREY, empty + small, reasons, True),
        ],
    )


def _aggregate(run: Run) -> Panel:
    text, kernels, instances, rings = (
        run.trace.steps[name] for name in ("text", "kernels", "instances", "rings")
    )
    order = rings.clip(0, MAX_RINGS).astype(np.uint8)
    totals = np.bincount(order[order > 0], minlength=1).cumsum()
    captions = [
        f"Ring {i} of {len(totals) - 1}: {counted(n, 'cell')}" for i, n in enumerate(totals)
    ]
    after, steps = pictures.kernels(text, kernels, instances), pictures.lossless(order)
    return Panel(
        pictures.kernels(text, kernels, kernels),
        pictures.KERNEL_KEY,
        f"Gathered {cells(rings > 0)}; {cells(text & (instances == 0))} of text unclaimed.",
        player=Player(after, steps, captions, start=len(totals) - 1, lit=True),
        probes=[Probe("joined in ring", steps, 0, 255, "count")],
    )


def _embedding_test(run: Run) -> Panel:
    steps, embedding = run.trace.steps, run.maps.values[pan.EMBEDDING]
    kernels, instances = steps["kernels"], steps["instances"]
    untested = (
        pan.aggregate(kernels, steps["text"], None)[0] if steps["refused"].any() else instances
    )
    moved, dropped = (instances != untested) & (instances > 0), (untested > 0) & (instances == 0)
    inside = untested > 0
    offsets = embedding[:, inside] - pan.kernel_centres(kernels, embedding)[:, untested[inside]]
    distances = np.zeros(inside.shape, np.float32)
    distances[inside] = np.linalg.norm(offsets, axis=0)
    gainers = run.frames(
        instances, np.bincount(instances[moved], minlength=instances.max() + 1) > 9
    )
    layers = (
        (inside, pictures.GROWN),
        (kernels > 0, KERNELS[0]),
        (dropped, UNCLAIMED),
        (moved, CHANGED),
    )
    return Panel(
        pictures.layered(NIGHT, *layers),
        {"given to another kernel": CHANGED, "refused by all": UNCLAIMED},
        f"Gave {cells(moved)} to another kernel, and left out {cells(dropped)}.",
        [Shapes("gained 10 or more", MARKED, gainers)],
        probes=[
            probe("distance from the nearest kernel's", distances, 0, MAX_DISTANCE, "distance")
        ],
    )


OUTPUTS = (
    PHOTO,
    Step("Text map", "Chance of being in a word.", lambda run: _outputs(run.maps)[0]),
    Step("Kernel map", "Chance of a word's middle.", lambda run: _outputs(run.maps)[1]),
    Step("Embeddings", "A word's cells should share a colour.", lambda r: _outputs(r.maps)[2]),
)
STEPS = (
    Step(
        "Threshold the text",
        "Marks the cells that words may grow into; close neighbours are often one patch here.",
        _threshold,
        parameters=("text_threshold",),
    ),
    Step(
        "Label the kernels",
        "Finds each word's shrunken middle, which stays apart even where the words touch.",
        _kernels,
        parameters=("kernel_threshold", "min_kernel"),
    ),
    Step(
        "Grow kernels",
        "Pixel aggregation: every kernel grows through the text a ring at a time, and the first "
        "to reach a cell keeps it.",
        _aggregate,
        "aggregate",
    ),
    Step(
        "Check embeddings",
        "A growing kernel refuses cells whose embedding is far from its own, so that they can go "
        "to their own word.",
        _embedding_test,
        "embedding_test",
        ("embedding_distance", "embedding_ratio", "reclaim"),
    ),
    *LAST_STEPS,
)
