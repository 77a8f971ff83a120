"""What every label format is read into."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..arrays import Polygon
from ..errors import LafitaError

T = TypeVar("T")

IGNORED = "###"
FURTHEST = 10_000_000


@dataclass(frozen=True, eq=False)
class Label:
    """One labelled word or line. `text` is in logical order, and empty where none was given."""

    polygon: Polygon
    text: str = ""
    ignored: bool = False
    tag: str = ""
    """The language or the class that the file gave it."""
    remarks: str = ""
    """An annotator's tags and note. Only CSV holds them."""


@dataclass(frozen=True)
class LabelledPhoto:
    path: Path
    labels: tuple[Label, ...]
    whole_lines: bool = False
    """Whether the labels outline lines instead of words."""
    predicted: bool = False
    """Whether they are a model's, and no one has checked them."""
    name: str = ""
    """What its owner calls the photo, if that is not its file's name."""


@dataclass(frozen=True, slots=True)
class LabelledCrop:
    path: Path
    text: str


def to_polygon(numbers: Any) -> Polygon:
    """From pairs of numbers, or one run of them."""
    points = np.array(numbers, float).reshape(-1, 2)
    if not (len(points) and (np.abs(points) < FURTHEST).all()):
        raise ValueError("expected one or more points, in pixels of the image")
    return points.astype(np.float32)


def to_numbers(polygon: Polygon) -> list[list[float]]:
    """To a hundredth of a pixel, with whole numbers as integers."""
    rounded = np.round(polygon.astype(float), 2).tolist()
    return [[int(value) if value % 1 == 0 else value for value in point] for point in rounded]


def to_text(value: object) -> str:
    """A field that should hold text, as one line."""
    if not isinstance(value, str | int | None):
        raise ValueError(f"expected text, not {type(value).__name__}")
    text = "" if value is None else str(value)
    return " ".join(text.encode(errors="replace").decode().replace("\t", " ").splitlines()).strip()


def with_text(polygon: Polygon, text: object, ignored: object = False, tag: object = "") -> Label:
    """A label from a file's fields. `###` as the text means that it is ignored."""
    text = to_text(text)
    marked = text == IGNORED
    return Label(polygon, "" if marked else text, marked or bool(ignored), to_text(tag))


def read_text(path: Path, content: bytes | None = None) -> str:
    """`content` stands for a file that is not on disk, such as an upload."""
    try:
        return (path.read_bytes() if content is None else content).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise LafitaError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def parse_lines(path: Path, parse: Callable[[str], T], content: bytes | None = None) -> list[T]:
    """Parse each line that is not blank, and name the file and line of a bad one."""
    parsed = []
    for number, line in numbered_lines(path, content):
        try:
            parsed.append(parse(line))
        except (ValueError, OverflowError) as error:
            raise LafitaError(f"{path}, line {number}: {error}") from None
    return parsed


def numbered_lines(path: Path, content: bytes | None = None) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split("\r\n?|\n", read_text(path, content)), 1):
        if line.strip():  # Files that were joined together have a byte-order mark inside.
            yield number, line.removeprefix("\ufeff").strip(" ")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
