"""MSRA-TD500: a line of text a row, as `index difficult x y width height radians`."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2

from .folder import Folder
from .labels import Label, LabelledPhoto, parse_lines, to_polygon, write_lines


def parse(line: str) -> Label:
    fields = line.split()
    if len(fields) != 7:
        raise ValueError("expected seven numbers: index difficult x y width height radians")
    _, difficult, x, y, width, height, radians = map(float, fields)
    rectangle = ((x + width / 2, y + height / 2), (width, height), math.degrees(radians))
    return Label(to_polygon(cv2.boxPoints(rectangle)), ignored=bool(difficult))


def names(stem: str) -> list[str]:
    return [f"{stem}.gt"]


def read_file(image: Path, file: Path, content: bytes | None = None) -> LabelledPhoto:
    return LabelledPhoto(image, tuple(parse_lines(file, parse, content)), whole_lines=True)


def read(folder: Folder) -> list[LabelledPhoto]:
    return folder.beside_images(names, read_file)


def write(out: Path, photos: Sequence[LabelledPhoto]) -> None:
    for photo in photos:
        write_lines(
            photo.path.with_suffix(".gt"), (_row(*pair) for pair in enumerate(photo.labels))
        )


def _row(index: int, label: Label) -> str:
    (x, y), (width, height), degrees = cv2.minAreaRect(label.polygon)
    quarters = round(degrees / 90)
    width, height = (height, width) if quarters % 2 else (width, height)
    numbers = (x - width / 2, y - height / 2, width, height)
    sizes = " ".join(f"{round(number, 2):.10g}" for number in numbers)
    return f"{index} {label.ignored:d} {sizes} {math.radians(degrees - 90 * quarters):.6f}"
