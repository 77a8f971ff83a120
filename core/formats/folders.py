"""Pairs the photos in a folder with their label files."""

from pathlib import Path

from ..errors import LafitaError
from ..images import find_images
from . import icdar, td500
from .labels import LabelledPhoto


def read_photos(folder: Path) -> list[LabelledPhoto]:
    """Every photo needs a label file; an empty one says that the photo has no text."""
    if not folder.is_dir():
        raise LafitaError(f"{folder}: no such folder")
    files = {path.name.lower(): path for path in folder.iterdir()}
    photos = []
    for image in find_images([folder]):
        stem = image.stem.lower()
        if words := files.get(f"{stem}.txt") or files.get(f"gt_{stem}.txt"):
            photos.append(LabelledPhoto(image, tuple(icdar.read(words))))
        elif lines := files.get(f"{stem}.gt"):
            photos.append(LabelledPhoto(image, tuple(td500.read(lines)), whole_lines=True))
        else:
            raise LafitaError(
                f"{image} has no labels: add {image.stem}.txt, empty if the photo has no text"
            )
    if not photos:
        raise LafitaError(f"{folder}: no images in this folder")
    return photos
