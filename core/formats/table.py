"""CSV, for spreadsheets: a row a region."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from .labels import LabelledPhoto, to_numbers

COLUMNS = ("image", "text", "ignored", "tag", "remarks", "points")
_NOT_TEXT = re.compile(r"\s*[=+\-@\d.(＝＋－＠']|(true|false)$", re.IGNORECASE)


def write(out: Path, photos: Sequence[LabelledPhoto]) -> None:
    # The byte-order mark tells Excel that the file is UTF-8.
    with (out / "regions.csv").open("w", encoding="utf-8-sig", newline="") as file:
        rows = csv.writer(file, quoting=csv.QUOTE_ALL)
        rows.writerow(COLUMNS)
        for photo in photos:
            for label in photo.labels:
                points = " ".join(f"[{x} {y}]" for x, y in to_numbers(label.polygon))
                ignored = "yes" if label.ignored else "no"
                cells = (photo.name, label.text, ignored, label.tag, label.remarks, points)
                rows.writerow(map(as_text, cells))


def as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running a formula, or making 010 or 1/5 a number."""
    return f"'{cell}" if _NOT_TEXT.match(cell) else cell
