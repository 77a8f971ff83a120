"""Reads a folder of photos in whichever format labels it, and writes one in any format."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import ImageError, LafitaError
from ..images import without_metadata
from ..text.scripts import is_chinese
from . import coco, crops, ctw1500, icdar, label_studio, labelme, ppocr, table, td500, yolo
from .folder import Folder
from .labels import LabelledPhoto

LABEL_SUFFIXES = (".txt", ".gt")


@dataclass(frozen=True)
class Format:
    title: str
    write: Callable[[Path, Sequence[LabelledPhoto]], None]
    """Takes the folder, and photos that are already in it unless `with_photos` is false."""
    loses: str = ""
    with_photos: bool = True


FORMATS = {
    "icdar": Format("ICDAR text", icdar.write, "the text of ignored regions"),
    "ppocr": Format("PPOCRLabel", ppocr.write),
    "label-studio": Format("Label Studio", label_studio.write),
    "labelme": Format("LabelMe and X-AnyLabeling", labelme.write),
    "coco": Format("COCO", coco.write),
    "yolo": Format(
        "YOLO",
        yolo.write,
        "ignored regions, outlines other than boxes, and texts of several characters",
    ),
    "td500": Format("MSRA-TD500", td500.write, "texts, and outlines other than rectangles"),
    "ctw1500": Format("CTW1500", ctw1500.write, "texts and ignored regions"),
    "crops": Format("Word crops", crops.write, "the photos, and regions without text", False),
    "csv": Format("CSV", table.write, "the photos", False),
}
# A folder is in the first of these formats that has a file in it.
_READERS = (ppocr, label_studio, coco, labelme, yolo, td500, icdar, crops)


@dataclass(frozen=True)
class Survey:
    labelled: list[LabelledPhoto]
    unlabelled: list[Path]
    faults: list[str]
    """Each names its file. The photos that they concern are among the unlabelled."""


def survey(root: Path) -> Survey:
    folder, photos = Folder(root), {}
    _ = folder.documents
    for module in _READERS:
        faults = len(folder.faults)
        with folder.noting(root):
            photos = {photo.path: photo for photo in module.read(folder)}
        if photos or len(folder.faults) > faults:
            break
    return Survey(
        [photos[image] for image in folder.images if image in photos],
        [image for image in folder.images if image not in photos],
        folder.faults,
    )


def read_photos(folder: Path) -> list[LabelledPhoto]:
    """Every photo needs labels; an empty file or list says that the photo has no text."""
    found = survey(folder)
    if found.faults:
        raise LafitaError(found.faults[0])
    for image in found.unlabelled:
        raise LafitaError(
            f"{image} has no labels: add {image.stem}.txt, empty if the photo has no text"
        )
    if not found.labelled:
        raise LafitaError(f"{folder}: no images in this folder")
    return found.labelled


def holds_characters(photos: Iterable[LabelledPhoto]) -> bool:
    """Whether the labels box single Chinese characters."""
    texts = {label.text for photo in photos for label in photo.labels}
    return all(len(text) <= 1 for text in texts) and any(map(is_chinese, texts))


def label_names(image: Path) -> list[str]:
    """The names, in lower case, that a text file of the image's labels may have."""
    return [name for module in (icdar, td500) for name in module.names(image.stem.lower())]


def read_labels(image: Path, file: Path, content: bytes) -> LabelledPhoto:
    return (td500 if file.suffix.lower() == ".gt" else icdar).read_file(image, file, content)


def claim(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    if any(out.iterdir()):
        raise LafitaError(f"{out} is not empty: choose a new folder")


def write_folder(out: Path, photos: Iterable[LabelledPhoto], form: str) -> None:
    """Write each photo, upright and without metadata, and its labels, into a new folder."""
    claim(out)
    chosen, placed = FORMATS[form], []
    taken = {"classes", "label", "filestate", "coco", "label-studio", "rec_gt"}
    for photo in photos:
        name = photo.name or photo.path.name
        if chosen.with_photos:
            try:
                content, suffix = without_metadata(photo.path)
            except ImageError as error:
                raise ImageError(f"{name}: {error}") from None
            photo = replace(photo, path=out / f"{_free_stem(name, taken)}{suffix}")
            photo.path.write_bytes(content)
        placed.append(replace(photo, name=name))
    chosen.write(out, placed)


def _free_stem(name: str, taken: set[str]) -> str:
    """A stem that is safe on any system, and that no other file of the export has."""
    plain = re.sub(r"[^\w ()+,.@-]", "_", Path(name).stem).strip(". ")[:60] or "photo"
    stem, count = plain, 1
    while stem.lower() in taken:
        count += 1
        stem = f"{plain} ({count})" if count < 10 else f"{plain} ({len(taken)}-{count})"
    taken.add(stem.lower())
    return stem
