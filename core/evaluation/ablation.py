"""Scores each detector with each post-processing step off in turn, on one run of the network."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..formats.labels import LabelledPhoto
from ..images import load_named
from ..pipeline import Lafita
from ..settings import DetectorName, Settings
from ..settings_file import changed
from .matching import match
from .scores import PhotoTally, predictions, unread_predictions

_OUTLINE_STEPS = {"No filters": {"filter": False}, "Rectangles, not polygons": {"polygons": False}}
VARIANTS: dict[DetectorName, dict[str, dict[str, Any]]] = {
    "boundary": {
        "Every step": {},
        "No split: boundaries count as text": {"split": False},
        "No protection of small regions": {"protect_small": False},
        "No dilation": {"dilate": False},
        "No subtraction": {"subtract": False},
        "No labelling: grown back as one mask": {"label": False},
        "No dilating back": {"regrow": False},
        **_OUTLINE_STEPS,
        "Components of the raw text mask": {"dilate": False, "regrow": False, "filter": False},
    },
    "pan": {
        "Every step": {},
        "No aggregation": {"aggregate": False},
        "No embedding test": {"embedding_test": False},
        "Refused cells left out": {"reclaim": False},
        "The reference's embedding test": {
            "embedding_distance": 3,
            "embedding_ratio": 1024,
            "reclaim": False,
        },
        **_OUTLINE_STEPS,
    },
}


@dataclass
class Row:
    name: str
    settings: Settings
    outlines: PhotoTally = field(default_factory=PhotoTally)
    read: PhotoTally = field(default_factory=PhotoTally)
    """After the reader has dropped, split and joined regions: what `lafita evaluate` scores."""
    merged: int = 0
    """Labels that share an outline with another."""


def ablation_rows(lafita: Lafita) -> list[Row]:
    return [
        _row(detector, name, changes)
        for detector in lafita.detector.architecture.decoders
        for name, changes in VARIANTS[detector].items()
    ]


def default_rows(lafita: Lafita, name: str) -> list[Row]:
    return [_row(detector, name, {}) for detector in lafita.detector.architecture.decoders]


def score(lafita: Lafita, rows: list[Row], photos: Iterable[LabelledPhoto]) -> None:
    for photo in photos:
        analysis = lafita.analyse(load_named(photo.path))
        for row in rows:
            outlines = unread_predictions(analysis.trace(row.settings))
            row.outlines.add(outlines, photo.labels)
            row.merged += len(match([polygon for polygon, _ in outlines], photo.labels).merged)
            row.read.add(predictions(analysis.read(row.settings), photo.whole_lines), photo.labels)


def markdown_table(rows: Iterable[Row]) -> str:
    lines = ["| Detector | Variant | Precision | Recall | F | Merged words | F after reading |"]
    lines.append("|---|---|--:|--:|--:|--:|--:|")
    for row in rows:
        scores = " | ".join(f"{value:.1f}" for value in row.outlines.detection().values())
        name, after = row.name.replace("|", r"\|"), row.read.detection()["detection_f"]
        lines.append(
            f"| {row.settings.detector} | {name} | {scores} | {row.merged} | {after:.1f} |"
        )
    return "\n".join(lines)


def _row(detector: DetectorName, name: str, changes: Mapping[str, Any]) -> Row:
    values = {f"{detector}.{setting}": value for setting, value in changes.items()}
    return Row(name, changed(Settings(detector), values))
