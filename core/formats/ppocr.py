"""PPOCRLabel: `Label.txt`, with an image's path, a tab and a JSON array on each line."""

import json
from collections.abc import Sequence
from pathlib import Path

from .folder import Folder
from .labels import (
    IGNORED,
    LabelledPhoto,
    numbered_lines,
    to_numbers,
    to_polygon,
    with_text,
    write_lines,
)

FILE_NAME = "Label.txt"


def read(folder: Folder) -> list[LabelledPhoto]:
    file, photos = folder.files.get(FILE_NAME.lower()), []
    for number, line in numbered_lines(file) if file else ():
        with folder.noting(f"{file}, line {number}"):
            name, tab, regions = line.partition("\t")
            if not tab:
                raise ValueError("expected an image's path, a tab and a JSON array")
            labels = (
                with_text(
                    to_polygon(r["points"]),
                    r["transcription"],
                    r.get("difficult"),
                    r.get("key_cls"),
                )
                for r in json.loads(regions)
            )
            photos.append(LabelledPhoto(folder.image(name), tuple(labels)))
    return photos


def write(out: Path, photos: Sequence[LabelledPhoto]) -> None:
    """PPOCRLabel knows an image by its folder's name and its own, and drops any that
    `fileState.txt` does not list."""
    rows = {}
    for photo in photos:
        regions = [
            {
                "transcription": label.text or IGNORED * label.ignored,
                "points": to_numbers(label.polygon),
                "difficult": label.ignored,
            }
            | ({"key_cls": label.tag} if label.tag else {})
            for label in photo.labels
        ]
        rows[f"{out.resolve().name}/{photo.path.name}"] = json.dumps(regions, ensure_ascii=False)
    write_lines(out / FILE_NAME, (f"{name}\t{regions}" for name, regions in rows.items()))
    write_lines(out / "fileState.txt", (f"{name}\t1" for name in rows))
