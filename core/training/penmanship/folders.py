"""Writes composed handwriting as a YOLO folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from ...errors import LafitaError
from ...formats import yolo
from ...formats.folders import claim
from ...formats.labels import write_lines
from ...text.charset import HANDWRITTEN_CHARACTERS
from ..augment import pick
from .glyphs import holds_glyphs, read_glyphs
from .pages import Scribe

SIZES = ((640, 64), (640, 480), (480, 640))


def write_pages(out: Path, count: int, folders: Sequence[Path], seed: int) -> Iterator[None]:
    """Yield after each line or page."""
    if not folders or not all(map(holds_glyphs, folders)):
        raise LafitaError("give --glyphs FOLDER, with a .npz file of strokes or scans a writer")
    scribe = Scribe([(read_glyphs(folder), 1) for folder in folders], HANDWRITTEN_CHARACTERS)
    claim(out)
    write_lines(out / yolo.CLASSES, HANDWRITTEN_CHARACTERS)
    for index in range(count):
        rng = np.random.default_rng([seed, index])
        page = scribe.write(size := pick(SIZES, rng), None, rng)
        Image.fromarray(page.grey).save(out / f"{index:07}.png")
        numbers = map(HANDWRITTEN_CHARACTERS.index, page.text)
        rows = (yolo.row(n, box, size) for n, box in zip(numbers, page.boxes, strict=True))
        write_lines(out / f"{index:07}.txt", rows)
        yield
