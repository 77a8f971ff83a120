"""Writes a folder of synthetic words or scenes, on every core."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias

import cv2
import numpy as np
from PIL import Image

from ...formats import crops, icdar
from ...formats.folders import claim, read_photos
from .backgrounds import Backgrounds
from .fonts import Fonts
from .iyad import COLUMNS, render_iyad
from .materials import Materials
from .scenes import render_scene
from .vocabulary import Vocabulary
from .words import render_word

Kind: TypeAlias = Literal["words", "scenes", "iyad"]

_materials: Materials
"""Set once in each worker process."""


def gather(fonts: Path, photo_folders: Sequence[Path], seed: int) -> Materials:
    """Labelled photos lend their text-free parts as backgrounds, and their words."""
    photos = [photo for folder in photo_folders for photo in read_photos(folder)]
    return Materials(
        Fonts(fonts),
        Vocabulary(label.text for photo in photos for label in photo.labels),
        Backgrounds([(photo.path, photo.labels) for photo in photos], np.random.default_rng(seed)),
    )


def write_folder(
    kind: Kind, out: Path, count: int, materials: Materials, seed: int, workers: int | None
) -> Iterator[None]:
    """Yield after each picture. The result depends on the seed, and not on `workers`."""
    claim(out)
    cv2.setNumThreads(1)  # A worker forked while OpenCV has threads can wait on them for ever.
    write = partial(_write_one, kind, out, seed)
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(materials,))
    try:
        if kind == "scenes":
            for _ in pool.map(write, range(count), chunksize=4):
                yield
            return
        with ExitStack() as files:
            labels = files.enter_context((out / crops.FILE_NAME).open("w", encoding="utf-8"))
            if kind == "iyad":
                details = files.enter_context((out / "details.tsv").open("w", encoding="utf-8"))
                print(*COLUMNS, sep="\t", file=details)
            for row in pool.map(write, range(count), chunksize=200):
                labels.write(crops.row(*row[:2]))
                if kind == "iyad":
                    print(*row, sep="\t", file=details)
                yield
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(materials: Materials) -> None:
    global _materials
    _materials = materials
    cv2.setNumThreads(1)


def _write_one(kind: Kind, out: Path, seed: int, index: int) -> tuple[str, ...]:
    """Write one picture. Gives its name and, for a crop, its text and any other details."""
    rng = np.random.default_rng([seed, index])
    path = out / f"{index:07}.jpg"
    details: Sequence[str] = ()
    if kind == "words":
        pixels, text = render_word(_materials, rng)
        details = [text]
    elif kind == "iyad":
        pixels, details = render_iyad(_materials, seed, index)
    else:
        pixels, labels = render_scene(_materials, rng)
        icdar.write_file(path.with_suffix(".txt"), labels)
    quality = int(rng.integers(45, 96))
    Image.fromarray(pixels).save(path, quality=quality, subsampling=2 * int(rng.random() < 0.4))
    return path.name, *details
