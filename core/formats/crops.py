"""A folder of word crops with `labels.tsv`: a file name, a tab and the text on each line.

PaddleOCR calls the same file `rec_gt.txt`.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from ..geometry import box
from ..images import SUFFIXES, image_size, load_named
from ..strips import cut, strip_around
from .folder import Folder
from .labels import Label, LabelledCrop, LabelledPhoto, parse_lines

FILE_NAME, PADDLE_NAME = "labels.tsv", "rec_gt.txt"
MAX_SIDE = 4096


def holds_crops(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def read_crops(folder: Path, file_name: str = FILE_NAME) -> list[LabelledCrop]:
    def parse(line: str) -> LabelledCrop:
        name, tab, text = line.partition("\t")
        path, text = folder / name.strip(), text.strip()
        if not tab or "\t" in text or path.suffix.lower() not in SUFFIXES:
            raise ValueError("expected an image's name, a tab and the text, without quotes")
        return LabelledCrop(path, text)

    return parse_lines(folder / file_name, parse)


def row(name: str, text: str) -> str:
    return f"{name}\t{text}\n"


def read(folder: Folder) -> list[LabelledPhoto]:
    """Each crop as a photo that is all one label."""
    file = folder.files.get(FILE_NAME) or folder.files.get(PADDLE_NAME)
    photos = []
    with folder.noting(file):
        for crop in read_crops(file.parent, file.name) if file else ():
            with folder.noting(file):
                image = folder.image(str(crop.path))
                photos.append(LabelledPhoto(image, (Label(box(*image_size(image)), crop.text),)))
    return photos


def write(out: Path, photos: Sequence[LabelledPhoto]) -> None:
    """Straighten each transcribed word, at its own size."""
    rows: list[str] = []
    for photo in photos:
        labels = [label for label in photo.labels if label.text and not label.ignored]
        if not labels:
            continue
        pixels = load_named(photo.path)
        for label in labels:
            strip, name = strip_around(label.polygon), f"{len(rows):07}.png"
            width, height = np.clip(np.rint([strip.length, strip.height]), 1, MAX_SIDE).astype(int)
            Image.fromarray(cut(pixels, strip, (int(width), int(height)))).save(out / name)
            rows.append(row(name, label.text))
    for name in (FILE_NAME, PADDLE_NAME):
        (out / name).write_text("".join(rows), encoding="utf-8", newline="\n")
