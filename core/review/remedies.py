"""Replays other settings on a photo's maps, to find one that fixes a failure."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..evaluation.matching import match
from ..evaluation.outcomes import outcomes
from ..evaluation.scores import predictions
from ..formats.labels import Label
from ..settings import Settings
from ..settings_file import changed
from .findings import Case
from .regions import stored_regions
from .runs import Worker
from .store import Store

_OUTLINES: dict[str, tuple[Any, ...]] = {
    "min_score": (0.5, 0.9),
    "min_area": (0, 80),
    "filter": (True, False),
    "polygons": (True, False),
    "sure_score": (1.0,),
}
TRIALS: dict[str, dict[str, tuple[Any, ...]]] = {
    "pan": {
        "kernel_threshold": (0.5, 0.3, 0.7, 0.1, 0.9),
        "text_threshold": (0.5, 0.3, 0.7),
        "min_kernel": (1, 12),
        "aggregate": (True,),
        "embedding_test": (True, False),
        **_OUTLINES,
    },
    "boundary": {
        "dilation": (1, 2, 3),
        "boundary_weight": (1.0, 0.5, 2.0, 4.0),
        "regrow_scale": (0.9, 0.7, 1.2),
        "dilate": (True, False),
        **dict.fromkeys(("split", "subtract", "label", "regrow", "protect_small"), (True,)),
        **_OUTLINES,
    },
    "handwriting": {
        "min_box_score": (0.15, 0.05, 0.25, 0.4, 0.6),
        "max_overlap": (0.4, 0.6, 0.2),
        "suppress": (True,),
        "look_closer": (True, False),
        **dict.fromkeys(("drop_nested", "vote", "drop_strays", "prefer_words"), (True, False)),
    },
}
_READING: dict[str, tuple[Any, ...]] = {
    "min_confidence": (0.5, 0.3, 0.7),
    "beam_search": (True, False),
    "straighten": (True,),
}


class Remedy(NamedTuple):
    settings: Settings
    gain: int
    """How many fewer failures its photo then has, this one included."""


def find_remedy(store: Store, worker: Worker, case: Case) -> Remedy | None:
    """The single change that fixes the case and leaves its photo with the fewest failures."""
    photo = store.photo(case.photo)
    analysis = worker.analyse(photo)
    regions = [region for region in stored_regions(store, photo.id) if region.is_label]

    def replay(settings: Settings) -> tuple[int, bool]:
        found = predictions(worker.result(analysis, settings), photo.whole_lines)
        failed = [o for o in outcomes(found, [r.label for r in regions]) if o.kind != "right"]
        if case.region:
            return len(failed), all(
                o.label is None or regions[o.label].key != case.region for o in failed
            )
        spurious = [o.polygon for o in failed if o.label is None]
        return len(failed), all(
            o.iou < 0.2 for o in match(spurious, [Label(case.polygon)]).overlaps
        )

    before, best = replay(worker.run.settings)[0], None
    for settings in _trials(worker, analysis.detectors, analysis.readers[:2]):
        failures, fixed = replay(settings)
        if fixed and (not best or before - failures > best.gain):
            best = Remedy(settings, before - failures)
    return best


def _trials(worker: Worker, *choices: Any) -> Iterator[Settings]:
    settings, scene = worker.run.settings, worker.run.collection.task == "photo"
    group = settings.detector if scene else "handwriting"
    values = {f"{group}.{name}": options for name, options in TRIALS[group].items()}
    if scene:
        values |= _READING | dict(zip(("detector", "reader"), choices, strict=True))
    trials = (changed(settings, {name: v}) for name, options in values.items() for v in options)
    return (trial for trial in trials if trial != settings)
