"""Cuts out what the detector mistakes for text, so that a reader can learn to reject it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import shapely
from PIL import Image

from ...arrays import Pixels
from ...errors import LafitaError
from ...formats import crops
from ...formats.folders import claim, read_photos
from ...formats.labels import LabelledPhoto
from ...geometry import to_shape
from ...images import load_named
from ...pipeline import Lafita
from ...recognition import MARGIN
from ...settings import BoundarySettings, Settings
from ...strips import Strip, cut
from .words import HEIGHT

EAGER = Settings("boundary", boundary=BoundarySettings(min_score=0.5), min_confidence=0)
MOST_FROM_ONE_PHOTO = 14


def write_negatives(out: Path, count: int, folders: Sequence[Path], seed: int) -> Iterator[None]:
    """Yield after each crop. There are fewer than `count` if the photos run out."""
    if not folders:
        raise LafitaError("negatives are cut from labelled photos: give --photos FOLDER")
    photos = [photo for folder in folders for photo in read_photos(folder)]
    claim(out)
    lafita, order = Lafita(), np.random.default_rng(seed).permutation(len(photos))
    found = (c for i in order for c in islice(_mistakes(lafita, photos[i]), MOST_FROM_ONE_PHOTO))
    with (out / crops.FILE_NAME).open("w", encoding="utf-8") as labels:
        for index, crop in enumerate(islice(found, count)):
            Image.fromarray(crop).save(out / f"{index:07}.jpg", quality=92)
            labels.write(crops.row(f"{index:07}.jpg", ""))
            yield


def _mistakes(lafita: Lafita, photo: LabelledPhoto) -> Iterator[Pixels]:
    analysis = lafita.analyse(load_named(photo.path), [EAGER.detector])
    result = analysis.read(EAGER)
    labelled = shapely.union_all([to_shape(label.polygon) for label in photo.labels])
    for word in (*result.words, *result.left_out):
        outline = np.array(word.polygon)
        unlabelled_text = word.score > 0.25 and sum(map(str.isalnum, word.text)) > 1
        if not unlabelled_text and not labelled.intersects(to_shape(outline)):
            strip = Strip.from_outline(outline).padded(*MARGIN)
            width = int(np.clip(HEIGHT * strip.length / strip.height, 8, 10 * HEIGHT))
            yield cut(analysis.pixels, strip, (width, HEIGHT))
