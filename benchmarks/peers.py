"""Lafita beside its peers on labelled photos: `python -m benchmarks.peers FOLDER [ENGINE...]`.

It needs the `peers` extra, and Tesseract with its Arabic data.
"""

import json
import statistics
import sys
from pathlib import Path

import numpy as np

from core.evaluation.scores import PhotoTally
from core.formats.folders import read_photos

from .engines import ENGINES
from .process import run_module


def main(folder: Path, names: list[str]) -> None:
    photos = read_photos(folder)
    paths = [photo.path for photo in photos]
    print("| Engine | Detection F | End-to-end F | Median a photo | Folder | One photo | Memory |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in names or ENGINES:
        run_module("benchmarks.engines", [name, paths[0]])  # Fills whatever caches it keeps.
        folder_run = timed = run_module("benchmarks.engines", [name, *paths])
        if name == "Lafita":
            folder_run, one = (run_module("core.cli", ["read", p]) for p in (folder, paths[0]))
        else:
            one = run_module("benchmarks.engines", [name, paths[0]])
        records, tally = [json.loads(line) for line in timed.output.splitlines()], PhotoTally()
        for photo, record in zip(photos, records, strict=True):
            tally.add([(np.array(p, float), text) for p, text in record["words"]], photo.labels)
        median = 1000 * statistics.median(record["seconds"] for record in records)
        print(
            f"| {name} | {tally.detection()['detection_f']:.1f} "
            f"| {tally.end_to_end()['end_to_end_f']:.1f} | {median:.0f} ms "
            f"| {folder_run.seconds:.1f} s | {one.seconds:.1f} s | {folder_run.megabytes:.0f} MB |",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
