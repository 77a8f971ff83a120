"""Scores the models on a labelled folder."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..errors import LafitaError
from ..formats import crops
from ..formats.folders import holds_characters, read_photos
from ..formats.labels import Label
from ..geometry import bounds
from ..handwriting.lines import reading_order
from ..images import load_named
from ..pipeline import Lafita
from ..settings import Settings, TaskName
from ..text.scripts import is_chinese
from .outcomes import GROUPS, outcomes
from .precision import BoxTally
from .scores import CropTally, PhotoTally, predictions, unread_predictions

Progress: TypeAlias = Callable[[Sequence[Any]], Iterable[Any]]


@dataclass(frozen=True)
class Evaluation:
    images: int
    scores: dict[str, float]
    """Percentages by name."""
    by: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)
    """For photos, the same by script, size and orientation."""


def evaluate(
    lafita: Lafita,
    folder: Path,
    settings: Settings | None = None,
    progress: Progress = iter,
    task: TaskName | None = None,
) -> Evaluation:
    """Score exactly what reading returns. Without `task`, the labels decide it."""
    if crops.holds_crops(folder):
        if task == "photo":
            raise LafitaError(f"--task photo does not fit: {folder} is a folder of crops")
        return _evaluate_crops(lafita, folder, settings, progress, task)
    if task == "crop":
        raise LafitaError(f"--task crop does not fit: {folder} has no {crops.FILE_NAME}")
    photos = read_photos(folder)
    task = task or ("handwriting" if holds_characters(photos) else "photo")
    whole, boxes, texts = PhotoTally(), BoxTally(), CropTally()
    parts = {group: {name: PhotoTally() for name in names} for group, names in GROUPS.items()}
    for photo in progress(photos):
        result = lafita.read_as(task, load_named(photo.path), settings)
        for outcome in outcomes(predictions(result, photo.whole_lines), photo.labels):
            for tally in (whole, *(parts[group][name] for group, name in outcome.groups.items())):
                tally.count(outcome)
        if task == "handwriting":
            boxes.add(result.words, photo.labels)
            texts.add(result.text, _in_reading_order(photo.labels))
    transcribed = any(label.text for photo in photos for label in photo.labels)
    scores = whole.scores(transcribed)
    if task == "handwriting":
        scores |= boxes.scores() | {"character_accuracy": texts.scores()["character_accuracy"]}
    by = {
        group: {name: t.scores(transcribed) for name, t in tallies.items() if t != PhotoTally()}
        for group, tallies in parts.items()
    }
    return Evaluation(len(photos), scores, by)


def _evaluate_crops(
    lafita: Lafita,
    folder: Path,
    settings: Settings | None,
    progress: Progress,
    task: TaskName | None,
) -> Evaluation:
    labelled = crops.read_crops(folder)
    if not labelled:
        raise LafitaError(f"{folder / crops.FILE_NAME} lists no images")
    chinese = sum(any(map(is_chinese, crop.text)) for crop in labelled)
    task = task or ("handwriting" if 2 * chinese > len(labelled) else "crop")
    words = CropTally()
    for crop in progress(labelled):
        result = lafita.read_as(task, load_named(crop.path), settings)
        words.add(result.text, crop.text, min((w.score for w in result.words), default=0))
    return Evaluation(len(labelled), words.scores())


def _in_reading_order(labels: Sequence[Label]) -> str:
    lines, _ = reading_order(np.array([bounds(label.polygon) for label in labels]))
    return "".join(labels[index].text for line in lines for index in line)


def evaluate_detectors(lafita: Lafita, folder: Path) -> dict[str, float]:
    """Each detector's F on its own, before a reader has dropped or split any region."""
    tallies = {name: PhotoTally() for name in lafita.detector.architecture.decoders}
    for photo in read_photos(folder):
        analysis = lafita.analyse(load_named(photo.path))
        for name, tally in tallies.items():
            tally.add(unread_predictions(analysis.trace(Settings(name))), photo.labels)
    return {f"{name}_f": tally.detection()["detection_f"] for name, tally in tallies.items()}
