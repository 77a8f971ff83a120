"""A folder of word crops with `labels.tsv`: a file name, a tab and the text on each line."""

from pathlib import Path

from .labels import LabelledCrop, parse_lines

FILE_NAME = "labels.tsv"


def holds_crops(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def read(folder: Path) -> list[LabelledCrop]:
    def parse(line: str) -> LabelledCrop:
        name, tab, text = line.partition("\t")
        if not tab:
            raise ValueError("expected a file name, a tab and the text")
        return LabelledCrop(folder / name.strip(), text.strip())

    return parse_lines(folder / FILE_NAME, parse)


def row(name: str, text: str) -> str:
    return f"{name}\t{text}\n"
