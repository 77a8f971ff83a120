"""Times the Python API and the command line: `python -m benchmarks.speed FOLDER_OF_PHOTOS`."""

import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from core import Lafita, Settings
from core.images import find_images
from core.settings import DETECTORS

from .inputs import SAMPLE, enlarged_sample, printed_page
from .process import run_module


def time_api(lafita: Lafita, name: str, photos: list[Path]) -> None:
    times, words = [], 0
    for photo in photos:
        start = time.perf_counter()
        words += len(lafita.read(photo).words)
        times.append(time.perf_counter() - start)
    median = 1000 * statistics.median(times)
    print(f"API, {name}: median {median:.0f} ms, {words / len(photos):.0f} words a photo")


def time_post_processing(lafita: Lafita, photos: list[Path]) -> None:
    times: dict[str, list[float]] = {name: [] for name in DETECTORS}
    for analysis in map(lafita.analyse, photos):
        for name in DETECTORS:
            maps = replace(analysis.maps(Settings(name)))  # A copy, which has no trace yet.
            start = time.perf_counter()
            lafita.detector.trace(maps, Settings(name))
            times[name].append(1000 * (time.perf_counter() - start))
    for detector, measured in times.items():
        print(f"Post-processing, {detector}: median {statistics.median(measured):.1f} ms")


def time_command(name: str, path: Path) -> None:
    measured = run_module("core.cli", ["read", path])
    print(f"Command, {name}: {measured.seconds:.2f} s, peak {measured.megabytes:.0f} MB")


def main(folder: Path) -> None:
    photos = list(find_images([folder]))
    time_command("one photo, filling the cache if it is empty", SAMPLE)
    time_command("one photo", SAMPLE)
    time_command(f"{len(photos)} photos", folder)

    lafita = Lafita()
    lafita.read(SAMPLE)
    time_api(lafita, f"{len(photos)} photos", photos)
    time_post_processing(lafita, photos)
    made = {
        "12 megapixels": enlarged_sample(4000),
        "48 megapixels": enlarged_sample(8000),
        "page of 100 words": printed_page(10, 10),
        "page of 1,000 words": printed_page(50, 20),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, image in made.items():
            image.save(path := Path(scratch, "photo.jpg"), quality=90)
            time_api(lafita, name, [path] * 5)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
