"""A photo's regions: labels, corrections, and the predictions that no one has dealt with."""

import sqlite3
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Literal

from ..arrays import Polygon
from ..evaluation.matching import MIN_IOU, match
from ..formats.labels import Label
from .store import Store, pack, unpack


@dataclass(frozen=True, eq=False)
class Region:
    key: str
    polygon: Polygon
    text: str
    first_polygon: Polygon
    """Where it was before any edit. It still stands for the predictions there."""
    first_text: str
    status: Literal["imported", "checked", "unchecked", "deleted"]
    ignored: bool = False
    tag: str = ""
    skipped: bool = False
    tags: str = ""
    note: str = ""
    version: int = 0
    """0 until it is stored."""
    editor: str = ""

    @classmethod
    def new(cls, polygon: Polygon, text: str, key: str = "") -> "Region":
        return cls(key or uuid.uuid4().hex, polygon, text, polygon, text, "unchecked")

    @classmethod
    def imported(cls, label: Label) -> "Region":
        region = cls.new(label.polygon, label.text)
        return replace(region, status="imported", ignored=label.ignored, tag=label.tag, version=1)

    @property
    def is_label(self) -> bool:
        return self.status in ("imported", "checked")

    @property
    def label(self) -> Label:
        remarks = "; ".join(filter(None, (self.tags, self.note)))
        return Label(self.polygon, self.text, bool(self.ignored), self.tag, remarks)


@dataclass(frozen=True, eq=False)
class Prediction:
    polygon: Polygon
    text: str
    score: float
    risk: float
    """How likely it is to be wrong, from 0 to 1."""
    doubts: str
    id: int = 0

    @property
    def region(self) -> Region:
        return Region.new(self.polygon, self.text, f"prediction {self.id}")


def stored_regions(store: Store, photo: int) -> list[Region]:
    return list(
        map(_region, store.rows("SELECT * FROM regions WHERE photo = ? ORDER BY id", photo))
    )


def _region(row: sqlite3.Row) -> Region:
    values = {item.name: row[item.name] for item in fields(Region)}
    values |= {name: unpack(row[name]) for name in ("polygon", "first_polygon")}
    return Region(**values)


def save_region(store: Store, photo: int, region: Region) -> None:
    values = vars(region) | {
        name: pack(vars(region)[name]) for name in ("polygon", "first_polygon")
    }
    changes = ", ".join(f"{name} = ?" for name in values)
    query = f"UPDATE regions SET {changes} WHERE photo = ? AND key = ? RETURNING id"
    if not store.rows(query, *values.values(), photo, region.key):
        store.insert("regions", values | {"photo": photo})


def stored_predictions(store: Store, run: int, photo: int) -> list[Prediction]:
    rows = store.rows(
        "SELECT * FROM predictions WHERE photo = ? AND run = ? ORDER BY id", photo, run
    )
    return [
        Prediction(unpack(r["polygon"]), r["text"], r["score"], r["risk"], r["doubts"], r["id"])
        for r in rows
    ]


def working_regions(store: Store, run: int, photo: int) -> list[Region]:
    """What an annotator sees."""
    stored, predictions = stored_regions(store, photo), stored_predictions(store, run, photo)
    hidden = covered([p.polygon for p in predictions], stored)
    offered = (p.region for i, p in enumerate(predictions) if i not in hidden)
    return [*(region for region in stored if region.status != "deleted"), *offered]


def covered(polygons: Sequence[Polygon], regions: Sequence[Region]) -> set[int]:
    """The polygons that match a region, where it is or first was, or lie mostly inside one."""
    places = [
        Label(place) for region in regions for place in (region.polygon, region.first_polygon)
    ]
    overlaps = match(polygons, places).overlaps if places else ()
    return {o.prediction for o in overlaps if o.iou > MIN_IOU or o.of_prediction > 0.7}


def update_queue(store: Store, photo: int) -> None:
    """Take the predictions that have been dealt with out of every run's queue."""
    settled = [r for r in stored_regions(store, photo) if r.status != "unchecked" or r.skipped]
    rows = store.rows("SELECT id, polygon, open FROM predictions WHERE photo = ?", photo)
    hidden = covered([unpack(row["polygon"]) for row in rows], settled)
    for index, row in enumerate(rows):
        if row["open"] == (index in hidden):
            store.rows("UPDATE predictions SET open = ? WHERE id = ?", not row["open"], row["id"])


def nearest(regions: Sequence[Region], polygon: Polygon) -> Region | None:
    """The one that best matches an outline, if any fairly does."""
    places = [place for region in regions for place in (region.polygon, region.first_polygon)]
    overlaps = match(places, [Label(polygon)]).overlaps
    iou, index = max(((o.iou, o.prediction) for o in overlaps), default=(0, 0))
    return regions[index // 2] if iou > 0.3 else None
