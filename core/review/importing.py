"""Copies photos and their labels into a collection. Importing the same files again adds nothing."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import ImageError
from ..evaluation.folders import Progress
from ..formats.delivery import Delivery
from ..formats.labels import LabelledPhoto
from ..images import image_size
from ..runtime.cards import write_whole
from .regions import Region, covered, save_region, stored_regions, update_queue
from .store import Collection, Store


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
            # The same file under the same name, whatever folder or zip it came in.
            query = """SELECT id FROM photos WHERE collection = ? AND sha256 = ?
                AND substr('/' || name, -?) = ?"""
            ending = f"/{Path(name).name}"
            same = store.value(query, collection.id, sha256, len(ending), ending)
            row = {"collection": collection.id, "name": name, "sha256": sha256}
            photo = same or store.insert("photos", row | {"width": width, "height": height})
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
