"""What every label format is read into."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..arrays import Polygon
from ..errors import LafitaError

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Label:
    """One labelled word or line. `text` is in logical order, and empty where none was given."""

    polygon: Polygon
    text: str = ""
    ignored: bool = False


@dataclass(frozen=True)
class LabelledPhoto:
    path: Path
    labels: tuple[Label, ...]
    whole_lines: bool = False
    """Whether the labels outline lines instead of words."""


@dataclass(frozen=True, slots=True)
class LabelledCrop:
    path: Path
    text: str


def parse_lines(path: Path, parse: Callable[[str], T]) -> list[T]:
    """Parse each line that is not blank, and name the file and line of a bad one."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise LafitaError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    parsed = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                parsed.append(parse(line.strip(" ")))
            except ValueError as error:
                raise LafitaError(f"{path}, line {number}: {error}") from None
    return parsed
