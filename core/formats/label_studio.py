"""Label Studio's OCR template: a list of tasks, with each region as three results in percent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import cv2
import numpy as np

from ..arrays import Polygon
from ..geometry import box, transform
from ..images import image_size
from .folder import Folder, write_json
from .labels import IGNORED, Label, LabelledPhoto, to_polygon, with_text

PLAIN, SKIPPED = "Text", "Ignored"


def read(folder: Folder) -> list[LabelledPhoto]:
    photos = []
    for path, tasks in folder.documents.items():
        for number, task in enumerate(tasks if isinstance(tasks, list) else (), 1):
            if not (isinstance(task, dict) and "data" in task):
                continue
            with folder.noting(f"{path}, task {number}"):
                image = folder.image(task["data"]["ocr"])
                done = [a for a in task.get("annotations", ()) if not a.get("was_cancelled")]
                if latest := (done or task.get("predictions") or ())[-1:]:
                    labels = _labels(latest[0]["result"], image_size(image))
                    photos.append(LabelledPhoto(image, tuple(labels)))
    return photos


def _labels(results: list[dict[str, Any]], size_wh: tuple[int, int]) -> Iterator[Label]:
    regions: dict[str, dict[str, Any]] = defaultdict(dict)
    for result in results:
        if {"points", "x"} & result.get("value", {}).keys():
            regions[result["id"]] |= result["value"]
    for value in regions.values():
        classes = value.get("labels") or ()
        tag = next((name for name in classes if name not in (PLAIN, SKIPPED)), "")
        text = " ".join(value.get("text") or ())
        polygon = _polygon(value, np.divide(size_wh, 100))
        yield with_text(polygon, text, SKIPPED in classes, tag)


def _polygon(value: dict[str, Any], per_cent: Polygon) -> Polygon:
    if "points" in value:
        return to_polygon(to_polygon(value["points"]) * per_cent)
    corner, size = to_polygon([value[key] for key in ("x", "y", "width", "height")]) * per_cent
    turn = cv2.getRotationMatrix2D((0, 0), -float(value.get("rotation", 0)), 1)
    return to_polygon(transform(box(*size), turn) + corner)


def write(out: Path, photos: Sequence[LabelledPhoto]) -> None:
    tasks = []
    for photo in photos:
        size = image_size(photo.path)
        results = [r for n, label in enumerate(photo.labels) for r in _results(n, label, size)]
        address = f"/data/local-files/?d={quote(f'{out.resolve().name}/{photo.path.name}')}"
        key = "predictions" if photo.predicted else "annotations"
        tasks.append({"data": {"ocr": address}, key: [{"result": results}]})
    write_json(out / "label-studio.json", tasks)


def _results(number: int, label: Label, size_wh: tuple[int, int]) -> Iterator[dict[str, Any]]:
    points = np.round(label.polygon.astype(float) * 100 / size_wh, 6).tolist()
    for kind, source, value in (
        ("polygon", "poly", {}),
        ("labels", "label", {"labels": [label.tag or PLAIN, *[SKIPPED] * label.ignored]}),
        ("textarea", "transcription", {"text": [label.text or IGNORED * label.ignored]}),
    ):
        yield {
            "id": f"region{number}",
            "type": kind,
            "from_name": source,
            "to_name": "image",
            "original_width": size_wh[0],
            "original_height": size_wh[1],
            "image_rotation": 0,
            "value": {"points": points, **value},
        }
