"""Gathers the photos and labels in folders, zips and uploads."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal

from ..errors import LafitaError
from .archives import data_folders, place, unzip
from .folders import holds_characters, survey
from .labels import LabelledPhoto, to_text


@dataclass
class Delivery:
    """What some folders hold."""

    photos: list[tuple[str, Path, LabelledPhoto | None]] = field(default_factory=list)
    """Each with its name, which includes the folders that it was in."""
    faults: list[str] = field(default_factory=list)

    @property
    def task(self) -> Literal["photo", "handwriting"]:
        labelled = (labels for _, _, labels in self.photos if labels)
        return "handwriting" if holds_characters(labelled) else "photo"


@contextmanager
def unpacked(
    paths: Iterable[Path] = (), uploads: Iterable[tuple[str, IO[bytes]]] = ()
) -> Iterator[Delivery]:
    """Folders, zips and single files, on disk or uploaded. Its files last as long as the block."""
    delivery = Delivery()
    with tempfile.TemporaryDirectory(prefix="lafita-") as name:
        scratch, roots = Path(name), []
        for path in paths:
            if path.is_dir():
                roots.append(path)
            else:
                with path.open("rb") as file:
                    _stage(path.name, file, scratch, delivery)
        for upload in uploads:
            _stage(*upload, scratch, delivery)
        for root in (*roots, scratch):
            _gather(root, delivery)
        delivery.faults = [fault.replace(f"{scratch}{os.sep}", "") for fault in delivery.faults]
        if not delivery.photos:
            raise LafitaError(next(iter(delivery.faults), "there are no images among these files"))
        yield delivery


def _stage(name: str, file: IO[bytes], scratch: Path, delivery: Delivery) -> None:
    try:
        target = place(scratch, name)
        if name.lower().endswith(".zip"):
            target.mkdir()
            unzip(file, name, target)
        else:
            target.write_bytes(file.read())
    except (LafitaError, ValueError) as error:
        delivery.faults.append(str(error))


def _gather(root: Path, delivery: Delivery) -> None:
    for folder in data_folders(root):
        found = survey(folder)
        delivery.faults += found.faults
        for path, labels in (
            *((p.path, p) for p in found.labelled),
            *((p, None) for p in found.unlabelled),
        ):
            delivery.photos.append((to_text(path.relative_to(root).as_posix()), path, labels))
