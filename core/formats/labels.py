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


def parse_lines(path: Path, parse: Callable[[str], T], content: bytes | None = None) -> list[T]:
    """Parse each line that is not blank, and name the file and line of a bad one.

    `content` stands for a file that is not on disk, such as an upload.
    """
    try:
        rows = (path.read_bytes() if content is None else content).splitlines()
        lines = [row.decode("utf-8-sig") for row in rows]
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
