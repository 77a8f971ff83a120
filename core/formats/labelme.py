"""LabelMe and X-AnyLabeling: a JSON file an image, with the text in each shape's `description`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..geometry import bounds, corners
from ..images import image_size
from .folder import Folder, read_json, write_json
from .labels import Label, LabelledPhoto, to_numbers, to_polygon, with_text

PLAIN = "text"


def read(folder: Folder) -> list[LabelledPhoto]:
    return folder.beside_images(lambda stem: [f"{stem}.json"], _read_file)


def _read_file(image: Path, file: Path) -> LabelledPhoto:
    shapes = read_json(file)["shapes"]
    described = any(s.get("description") or s["label"] == PLAIN or "difficult" in s for s in shapes)
    return LabelledPhoto(image, tuple(_label(shape, described) for shape in shapes))


def _label(shape: dict[str, Any], described: bool) -> Label:
    """In a LabelMe file with no descriptions, the text was typed as the label."""
    polygon, kind = to_polygon(shape["points"]), shape.get("shape_type") or "polygon"
    if kind not in ("polygon", "rectangle", "rotation"):
        raise ValueError(f"a shape is a {kind}, and only polygons and rectangles outline text")
    if kind == "rectangle":
        polygon = corners(bounds(polygon))
    ignored = shape.get("difficult") or (shape.get("flags") or {}).get("ignored")
    if not described:
        return with_text(polygon, shape["label"], ignored)
    tag = "" if shape["label"] == PLAIN else shape["label"]
    return with_text(polygon, shape.get("description"), ignored, tag)


def write(out: Path, photos: Sequence[LabelledPhoto]) -> None:
    for photo in photos:
        width, height = image_size(photo.path)
        shapes = [
            {
                "label": label.tag or PLAIN,
                "points": to_numbers(label.polygon),
                "group_id": None,
                "description": label.text,
                "difficult": label.ignored,
                "shape_type": "polygon",
                "flags": {"ignored": True} if label.ignored else {},
            }
            for label in photo.labels
        ]
        about: dict[str, Any] = {"imagePath": photo.path.name, "imageData": None}
        about |= {"imageHeight": height, "imageWidth": width}
        write_json(
            photo.path.with_suffix(".json"),
            {"version": "5.5.0", "flags": {}, "shapes": shapes} | about,
        )
