"""Pairs the photos in a folder with their label files."""

from pathlib import Path

from ..errors import LafitaError
from ..images import find_images
from . import icdar, td500
from .labels import LabelledPhoto, parse_lines

LABEL_SUFFIXES = (".txt", ".gt")


def label_names(image: Path) -> list[str]:
    """The names, in lower case, that the image's label file may have."""
    stem = image.stem.lower()
    return [f"{stem}.txt", f"gt_{stem}.txt", f"{stem}.gt"]


def read_labels(image: Path, file: Path, content: bytes | None = None) -> LabelledPhoto:
    lines = file.suffix.lower() == ".gt"
    labels = parse_lines(file, td500.parse if lines else icdar.parse, content)
    return LabelledPhoto(image, tuple(labels), whole_lines=lines)


def read_photos(folder: Path) -> list[LabelledPhoto]:
    """Every photo needs a label file; an empty one says that the photo has no text."""
    if not folder.is_dir():
        raise LafitaError(f"{folder}: no such folder")
    files = {path.name.lower(): path for path in folder.iterdir()}
    photos = []
    for image in find_images([folder]):
        if names := [name for name in label_names(image) if name in files]:
            photos.append(read_labels(image, files[names[0]]))
        else:
            raise LafitaError(
                f"{image} has no labels: add {image.stem}.txt, empty if the photo has no text"
            )
    if not photos:
        raise LafitaError(f"{folder}: no images in this folder")
    return photos
