"""Scores the models on a labelled folder."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from ..errors import LafitaError
from ..formats import crops
from ..formats.folders import read_photos
from ..images import load_named
from ..pipeline import Lafita
from ..settings import Settings
from .scores import CropTally, PhotoTally, predictions, unread_predictions

Progress: TypeAlias = Callable[[Sequence[Any]], Iterable[Any]]


@dataclass(frozen=True)
class Evaluation:
    images: int
    scores: dict[str, float]
    """Percentages by name."""


def evaluate(
    lafita: Lafita, folder: Path, settings: Settings | None = None, progress: Progress = iter
) -> Evaluation:
    """Score exactly what `read` returns for a folder of photos, or `read_crop` for crops."""
    if crops.holds_crops(folder):
        labelled = crops.read(folder)
        if not labelled:
            raise LafitaError(f"{folder / crops.FILE_NAME} lists no images")
        words = CropTally()
        for crop in progress(labelled):
            result = lafita.read_crop(load_named(crop.path), settings)
            words.add(result.text, crop.text, min((w.score for w in result.words), default=0))
        return Evaluation(len(labelled), words.scores())

    photos, tally = read_photos(folder), PhotoTally()
    for photo in progress(photos):
        result = lafita.read(load_named(photo.path), settings)
        tally.add(predictions(result, photo.whole_lines), photo.labels)
    transcribed = any(label.text for photo in photos for label in photo.labels)
    return Evaluation(len(photos), tally.detection() | (tally.end_to_end() if transcribed else {}))


def evaluate_detectors(lafita: Lafita, folder: Path) -> dict[str, float]:
    """Each detector's F on its own, before a reader has dropped or split any region."""
    tallies = {name: PhotoTally() for name in lafita.detector.architecture.decoders}
    for photo in read_photos(folder):
        analysis = lafita.analyse(load_named(photo.path))
        for name, tally in tallies.items():
            tally.add(unread_predictions(analysis.trace(Settings(name))), photo.labels)
    return {f"{name}_f": tally.detection()["detection_f"] for name, tally in tallies.items()}
