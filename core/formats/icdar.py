"""ICDAR text: a line a word, holding its points, an optional language and its text."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..text.scripts import to_arabic_digits
from .labels import Label

IGNORED = "###"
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
    language = rest[0].strip().lower()
    if len(rest) > 1 and language in _LANGUAGES:
        rest = rest[1:]
    elif numbers < 8 and len(rest) > 2:
        raise ValueError(f"point {numbers // 2 + 1} is not a pair of numbers: {','.join(rest[:2])}")
    text = ",".join(rest).strip()
    if language == "arabic":  # EvArEST types Arabic-Indic digits as ASCII under this tag.
        text = to_arabic_digits(text)
    polygon = np.array(fields[:numbers], np.float32).reshape(-1, 2)
    return Label(polygon, "" if text == IGNORED else text, ignored=text == IGNORED)


def write(path: Path, labels: Iterable[Label]) -> None:
    lines = []
    for label in labels:
        points = [str(round(float(value))) for value in label.polygon.ravel()]
        # Without a language between them, the text 1,000,000 would pass for one more point.
        language = ["None"] if "," in label.text else []
        lines.append(",".join([*points, *language, IGNORED if label.ignored else label.text]))
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
