"""COCO. It has no text field, so Lafita adds one, `text`, which other tools pass over."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..geometry import bounds, box
from ..images import image_size
from .folder import Folder, write_json
from .labels import Label, LabelledPhoto, to_numbers, to_polygon, with_text

PLAIN = "text"


def read(folder: Folder) -> list[LabelledPhoto]:
    photos = []
    for path, document in folder.documents.items():
        if not (isinstance(document, dict) and "annotations" in document):
            continue
        with folder.noting(path):
            names = {item["id"]: item["name"] for item in document.get("categories", ())}
            by_image: dict[Any, list[Any]] = {image["id"]: [] for image in document["images"]}
            for annotation in document["annotations"]:
                by_image[annotation["image_id"]].append(annotation)
            for image in document["images"]:
                with folder.noting(f"{path}, image {image['id']}"):
                    labels = tuple(_label(a, names) for a in by_image[image["id"]])
                    photos.append(LabelledPhoto(folder.image(image["file_name"]), labels))
    return photos


def _label(annotation: dict[str, Any], names: dict[Any, str]) -> Label:
    rings = annotation.get("segmentation")
    if rings and isinstance(rings, list):
        parts = [to_polygon(ring) for ring in rings]
        polygon = cv2.convexHull(np.concatenate(parts))[:, 0] if parts[1:] else parts[0]
    else:
        corner, size = to_polygon(annotation["bbox"])
        polygon = box(*size) + corner
    name = names.get(annotation.get("category_id"), PLAIN)
    tag = "" if name == PLAIN else name
    return with_text(polygon, annotation.get("text"), annotation.get("iscrowd"), tag)


def write(out: Path, photos: Sequence[LabelledPhoto]) -> None:
    names = sorted({label.tag or PLAIN for photo in photos for label in photo.labels})
    numbers = {name: number for number, name in enumerate(names, 1)}
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for number, photo in enumerate(photos, 1):
        width, height = image_size(photo.path)
        images.append(
            {"id": number, "file_name": photo.path.name, "width": width, "height": height}
        )
        for label in photo.labels:
            low, high = bounds(label.polygon).reshape(2, 2)
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": number,
                    "category_id": numbers[label.tag or PLAIN],
                    "bbox": _flat(np.array([low, high - low])),
                    "area": round(cv2.contourArea(label.polygon), 2),
                    "segmentation": [_flat(label.polygon)],
                    "iscrowd": int(label.ignored),
                    "text": label.text,
                }
            )
    categories = [{"id": number, "name": name} for name, number in numbers.items()]
    document = {"images": images, "categories": categories, "annotations": annotations}
    write_json(out / "coco.json", document)


def _flat(points: np.ndarray) -> list[float]:
    return [value for point in to_numbers(points) for value in point]
