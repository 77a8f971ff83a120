"""YOLO: `class cx cy w h` in 0 to 1, a text file an image, and the class names in `classes.txt`.

It has no text field. A class that is named by one character is taken as that text.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..geometry import bounds, corners
from ..images import image_size
from .folder import Folder
from .labels import Label, LabelledPhoto, numbered_lines, parse_lines, to_text, write_lines

CLASSES = "classes.txt"


def read(folder: Folder) -> list[LabelledPhoto]:
    if CLASSES not in folder.files:
        return []
    classes = [to_text(name) for _, name in numbered_lines(folder.files[CLASSES])]

    def read_file(image: Path, file: Path) -> LabelledPhoto:
        size = image_size(image)
        return LabelledPhoto(
            image, tuple(parse_lines(file, lambda row: _parse(row, classes, size)))
        )

    return folder.beside_images(lambda stem: [f"{stem}.txt"], read_file)


def _parse(row: str, classes: Sequence[str], size_wh: tuple[int, int]) -> Label:
    number, *fields = row.split()
    if len(fields) != 4 or not all(-0.5 <= float(field) <= 1.5 for field in fields):
        raise ValueError("expected a class, then the centre's x and y, width and height in 0 to 1")
    if not 0 <= int(number) < len(classes):
        raise ValueError(f"class {number} is not among the {len(classes)} in {CLASSES}")
    centre, size = np.array(fields, float).reshape(2, 2) * size_wh
    polygon, name = (
        corners(np.concatenate([centre - size / 2, centre + size / 2])),
        classes[int(number)],
    )
    return Label(polygon, name) if len(name) == 1 else Label(polygon, tag=name)


def write(out: Path, photos: Sequence[LabelledPhoto]) -> None:
    kept = [[label for label in photo.labels if not label.ignored] for photo in photos]
    spelt = all(len(label.text) <= 1 for labels in kept for label in labels)

    def name(label: Label) -> str:
        return (spelt and label.text) or label.tag or "text"

    classes = sorted({name(label) for labels in kept for label in labels})
    numbers = {name: number for number, name in enumerate(classes)}
    write_lines(out / CLASSES, classes)
    for photo, labels in zip(photos, kept, strict=True):
        size = image_size(photo.path)
        rows = (row(numbers[name(label)], bounds(label.polygon), size) for label in labels)
        write_lines(photo.path.with_suffix(".txt"), rows)


def row(number: int, xyxy: np.ndarray, size_wh: tuple[int, int]) -> str:
    low, high = (xyxy.reshape(2, 2) / size_wh).clip(0, 1)
    return " ".join([str(number), *(f"{value:.6f}" for value in (*(low + high) / 2, *high - low))])
