"""A folder of word crops with `labels.tsv`: a file name, a tab and the text on each line."""

from pathlib import Path

from ..images import SUFFIXES
from .labels import LabelledCrop, parse_lines

FILE_NAME = "labels.tsv"


def holds_crops(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def read(folder: Path) -> list[LabelledCrop]:
    def parse(line: str) -> LabelledCrop:
        name, tab, text = line.partition("\t")
        path, text = folder / name.strip(), text.strip()
        if not tab or "\t" in text or path.suffix.lower() not in SUFFIXES:
            raise ValueError("expected an image's name, a tab and the text, without quotes")
        return LabelledCrop(path, text)

    return parse_lines(folder / FILE_NAME, parse)


def row(name: str, text: str) -> str:
    return f"{name}\t{text}\n"
