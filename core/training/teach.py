"""Fine-tunes models on a collection's labels and corrections, into a new folder of weights."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import LafitaError
from ..formats.folders import claim, write_folder
from ..formats.labels import LabelledPhoto
from ..runtime.cards import (
    MODELS,
    SHIPPED_WEIGHTS,
    DataCredit,
    ModelName,
    card_path,
    holds,
    weights_path,
)
from ..runtime.library import Library
from .checkpoints import state_path
from .loop import Run, train
from .recipe import Recipe, Source
from .tasks import TASKS

LEARNING_RATES: dict[ModelName, float] = {
    "reader": 2e-4,
    "detector": 1e-4,
    "handwriting": 1e-4,
    "close-up": 1e-4,
}
PULL = 0.04


def teach(
    models: Sequence[ModelName],
    photos: Iterable[LabelledPhoto],
    title: str,
    base: Path,
    run: Run,
    keep: Sequence[Source],
    report: Callable[[str], None],
) -> None:
    """The models share the run's time. `keep` are other folders to go on training on, so that less
    is forgotten."""
    if not (photos := [photo for photo in photos if any(not x.ignored for x in photo.labels)]):
        raise LafitaError(f"{title} has no labels or checked regions to learn from yet")
    library, run = Library(base, "cpu", False), replace(run, minutes=run.minutes / len(models))
    claim(run.out)
    with tempfile.TemporaryDirectory(prefix="lafita-") as scratch:
        write_folder(folder := Path(scratch, "photos"), photos, "icdar")
        own = Source(folder, DataCredit(f"The collection {title}", "Its owner", "Its owner's"))
        for model in models:
            recipe = Recipe((own, *keep), learning_rate=LEARNING_RATES[model])
            plan = replace(run, start_from=library.folder_of(model), pull=PULL)
            train(TASKS[model], recipe, plan, report)
            state_path(run.out, model).unlink()
    for other in MODELS:  # The new folder stands in for the old one whole.
        if other not in models and holds(base, other) and base.resolve() != SHIPPED_WEIGHTS:
            for path in (weights_path, card_path):
                shutil.copy(path(base, other), run.out)
