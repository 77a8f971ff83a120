"""Times every other path at one size and at ten times it: `python -m benchmarks.growth`."""

import tempfile
import time
import uuid
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from core import Lafita, Settings
from core.evaluation.outcomes import outcomes
from core.formats.delivery import unpacked
from core.formats.folders import read_photos, write_folder
from core.formats.labels import Label, LabelledPhoto
from core.geometry import box
from core.review import importing
from core.review.store import Store
from core.runtime.cards import SAMPLES
from core.settings import READERS
from core.training.synth import folders
from core.training.synth.fonts import DEFAULT_FOLDER
from tests.support import chinese

from .inputs import printed_page


def report(name: str, count: int, make: Callable[[int], Any], run: Callable[[Any], object]) -> None:
    run(make(count))
    times = []
    for given in (make(count), make(10 * count)):
        start = time.perf_counter()
        run(given)
        times.append(f"{1000 * (time.perf_counter() - start):,.0f} ms")
    print(f"| {name} | {count:,} | {' | '.join(times)} |", flush=True)


def main(scratch: Path) -> None:
    lafita, store, [sample, *_] = Lafita(), Store(scratch / "review"), read_photos(SAMPLES)

    def new() -> Path:
        return scratch / uuid.uuid4().hex

    def words(count: int) -> Any:
        return printed_page(count // (columns := 10 if count < 1000 else 20), columns)

    def characters(count: int) -> Any:
        rows = count // 20
        return chinese(["我们明天下午去图书馆看书然后一起学习汉字"] * rows, (1100, 78 * rows), 48)

    def labels(count: int) -> list[Label]:
        return [Label(box(80, 30) + (90 * (i % 50), 40 * (i // 50)), "word") for i in range(count)]

    def photos(count: int) -> list[LabelledPhoto]:
        return [LabelledPhoto(sample.path, sample.labels, name=f"{i}.jpg") for i in range(count)]

    @cache
    def exported(count: int) -> Path:
        write_folder(out := new(), photos(count), "label-studio")
        return out

    def bring_in(folder: Path) -> None:
        with unpacked([folder]) as delivery:
            importing.add(store, store.create(new().name, "photo"), delivery)

    print("| Path | Size | Time | At ten times the size |\n|---|--:|--:|--:|")
    for reader in READERS:
        report(
            f"Reading words, `{reader}`",
            100,
            words,
            partial(lafita.read, settings=Settings(reader=reader)),
        )
    report("Reading handwritten characters", 100, characters, lafita.read_handwriting)
    report(
        "Scoring words", 1000, labels, lambda x: outcomes([(y.polygon + 2, "ward") for y in x], x)
    )
    report("Exporting photos", 100, photos, lambda x: write_folder(new(), x, "label-studio"))
    report("Importing photos", 100, exported, bring_in)
    materials = folders.gather(DEFAULT_FOLDER, [], 0)
    report(
        "Synthesising words",
        500,
        int,
        lambda n: list(folders.write_folder("words", new(), n, materials, 0, None)),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
