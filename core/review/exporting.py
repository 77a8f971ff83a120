"""A collection's photos with their labels and corrections, ready for any format."""

from collections.abc import Iterator
from dataclasses import replace

from ..formats.labels import LabelledPhoto
from ..text.scripts import UNREAD
from .regions import working_regions
from .runs import runs_of
from .store import Collection, Store


def labelled_photos(
    store: Store, collection: Collection, run: int | None = None, predictions: bool = False
) -> Iterator[LabelledPhoto]:
    """Without `predictions`, only what people gave or checked is a label. A photo that has none is
    left out. In one that is partly checked, the rest of the text is marked as ignored, so that no
    model learns it as background. `run` defaults to the latest."""
    run = run or next((item.id for item in reversed(runs_of(store, collection))), 0)
    for photo in store.photos(collection):
        regions = working_regions(store, run, photo.id)
        checked = any(region.is_label for region in regions)
        if not (predictions or checked or photo.labelled):
            continue
        labels = []
        for region in regions:
            if region.is_label or (predictions and not photo.labelled):
                unread = UNREAD in region.text
                labels.append(
                    replace(region.label, text="", ignored=True) if unread else region.label
                )
            elif not photo.labelled or region.tags or region.note:
                labels.append(replace(region.label, text="", ignored=True))
        predicted = not (checked or photo.labelled)
        yield LabelledPhoto(
            store.file(photo), tuple(labels), bool(photo.whole_lines), predicted, photo.name
        )
