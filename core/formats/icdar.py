"""ICDAR text: a line a word, holding its points, an optional language and its text."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..text.scripts import to_arabic_digits
from . import ctw1500
from .folder import Folder
from .labels import (
    IGNORED,
    Label,
    LabelledPhoto,
    numbered_lines,
    parse_lines,
    to_numbers,
    to_polygon,
    with_text,
    write_lines,
)

_LANGUAGES = frozenset(
    {"arabic", "english", "latin", "chinese", "japanese", "korean", "bangla", "hindi"}
    | {"symbols", "mixed", "none"}
)
_NUMBER = re.compile(r"\s*-?[0-9]+(\.[0-9]+)?\s*")


def parse(line: str) -> Label:
    fields = line.split(",")
    numbers = next((i for i, x in enumerate(fields) if not _NUMBER.fullmatch(x)), len(fields))
    # The text may be a number. Only a bare quadrilateral is taken to have none.
    if numbers == len(fields) > 8:
        numbers -= 1
    numbers -= numbers % 2
    if not numbers:
        raise ValueError("expected x,y points and then the text, separated by commas")
    rest = fields[numbers:] or [""]
    language = ""
    if len(rest) > 1 and rest[0].strip().lower() in _LANGUAGES:
        language, rest = rest[0].strip(), rest[1:]
    elif numbers < 8 and len(rest) > 2:
        raise ValueError(f"point {numbers // 2 + 1} is not a pair of numbers: {','.join(rest[:2])}")
    text = ",".join(rest).strip()
    if language.lower() == "arabic":  # EvArEST types Arabic-Indic digits as ASCII under this tag.
        text = to_arabic_digits(text)
    return with_text(to_polygon(fields[:numbers]), text, tag="" if language == "None" else language)


def names(stem: str) -> list[str]:
    return [f"{stem}.txt", f"gt_{stem}.txt"]


def read_file(image: Path, file: Path, content: bytes | None = None) -> LabelledPhoto:
    """CTW1500's files have the same names, and are told apart by their numbers."""
    rows = [line for _, line in numbered_lines(file, content)]
    lines = bool(rows) and all(map(ctw1500.fits, rows))
    labels = parse_lines(file, ctw1500.parse if lines else parse, content)
    return LabelledPhoto(image, tuple(labels), whole_lines=lines)


def read(folder: Folder) -> list[LabelledPhoto]:
    return folder.beside_images(names, read_file)


def write_file(path: Path, labels: Iterable[Label]) -> None:
    write_lines(path, map(_row, labels))


def write(out: Path, photos: Sequence[LabelledPhoto]) -> None:
    for photo in photos:
        write_file(photo.path.with_suffix(".txt"), photo.labels)


def _row(label: Label) -> str:
    text, language = IGNORED if label.ignored else label.text, label.tag
    if language.lower() == "arabic" and to_arabic_digits(text) != text:
        language = "Mixed"
    if language.lower() not in _LANGUAGES:
        # Without a language between them, the text 1,000,000 would pass for one more point.
        language = "None" if "," in text else ""
    points = [str(value) for point in to_numbers(label.polygon) for value in point]
    return ",".join([*points, *[language] * bool(language), text])
