"""Copies photos and their labels into a collection. Importing the same files again adds nothing."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, TypeAlias

from ..errors import ImageError, LafitaError
from ..formats.archives import data_folders, place, unzip
from ..formats.folders import holds_characters, survey
from ..formats.labels import LabelledPhoto, to_text
from ..images import image_size
from ..runtime.cards import write_whole
from .regions import Region, covered, save_region, stored_regions, update_queue
from .store import Collection, Store, Subject

Progress: TypeAlias = Callable[[Sequence[Any]], Iterable[Any]]


@dataclass
class Delivery:
    """What some folders hold."""

    photos: list[tuple[str, Path, LabelledPhoto | None]] = field(default_factory=list)
    """Each with its name, which includes the folders that it was in."""
    faults: list[str] = field(default_factory=list)

    @property
    def task(self) -> Subject:
        labelled = (labels for _, _, labels in self.photos if labels)
        return "handwriting" if holds_characters(labelled) else "photo"


@dataclass
class Receipt:
    added: int = 0
    labelled: int = 0
    already_there: int = 0
    faults: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        photos = f"{self.added:,} photo" + "s" * (self.added != 1)
        text = f"Added {photos}, and labels for {self.labelled:,}."
        return text + f" {self.already_there:,} were already there." * bool(self.already_there)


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


def add(
    store: Store, collection: Collection, delivery: Delivery, progress: Progress = iter
) -> Receipt:
    receipt = Receipt(faults=list(delivery.faults))
    store.folder_of(collection.id).mkdir(exist_ok=True)
    for name, path, labels in progress(delivery.photos):
        try:
            width, height = image_size(path)
        except ImageError as error:
            receipt.faults.append(f"{name}: {error}")
            continue
        content = path.read_bytes()
        sha256 = hashlib.sha256(content).hexdigest()
        if not (file := store.folder_of(collection.id) / sha256).exists():
            write_whole(file, content)
        with store.writing():
            query = "SELECT id, name FROM photos WHERE collection = ? AND sha256 = ?"
            twins = store.rows(query, collection.id, sha256)
            same = [row["id"] for row in twins if Path(row["name"]).name == Path(name).name]
            row = {"collection": collection.id, "name": name, "sha256": sha256}
            photo = (
                same[0]
                if same
                else store.insert("photos", row | {"width": width, "height": height})
            )
            receipt.added += not same
            receipt.already_there += bool(same)
            if labels and not store.photo(photo).labelled:
                _attach(store, photo, labels)
                receipt.labelled += 1
            elif labels and _differ(store, photo, labels):
                receipt.faults.append(f"{name} already has other labels, which were kept")
    return receipt


def _differ(store: Store, photo: int, labelled: LabelledPhoto) -> bool:
    known = {
        text for region in stored_regions(store, photo) for text in (region.first_text, region.text)
    }
    return not known.issuperset(label.text for label in labelled.labels)


def _attach(store: Store, photo: int, labelled: LabelledPhoto) -> None:
    """Corrections that were made before the labels came stay as they are."""
    checked = [region for region in stored_regions(store, photo) if region.status == "checked"]
    corrected = covered([label.polygon for label in labelled.labels], checked)
    for index, label in enumerate(labelled.labels):
        if index not in corrected:
            save_region(store, photo, Region.imported(label))
    query = "UPDATE photos SET labelled = 1, whole_lines = ?, revision = revision + 1 WHERE id = ?"
    store.rows(query, labelled.whole_lines, photo)
    if labelled.whole_lines:  # Its predictions were words.
        store.rows("DELETE FROM readings WHERE photo = ?", photo)
    update_queue(store, photo)
