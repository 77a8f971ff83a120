"""Runs one peer over photos, in a process of its own: `python -m benchmarks.engines NAME PATH`.

It writes a line of JSON for each photo, with the seconds from file to text, and the words.
"""

import csv
import importlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

Words: TypeAlias = list[tuple[Any, str]]
"""Each word's polygon and text."""
Engine: TypeAlias = Callable[[Path], Words]


def lafita() -> Engine:
    from core import Lafita

    models = Lafita(device="cpu")
    return lambda path: [(word.polygon, word.text) for word in models.read(path).words]


def _rapidocr(backend: str) -> Any:
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    from rapidocr import EngineType, RapidOCR

    if backend == "onnxruntime":
        importlib.import_module(backend).disable_telemetry_events()
    engines = {f"{part}.engine_type": EngineType(backend) for part in ("Det", "Cls", "Rec")}
    return RapidOCR(params=engines | {"Global.log_level": "error"})


def rapidocr(backend: str) -> Engine:
    ocr = _rapidocr(backend)

    def read(path: Path) -> Words:
        lines = getattr(ocr(path, return_word_box=True), "word_results", None) or ()
        return [
            (word[2], word[0])
            for line in lines
            for word in line
            if isinstance(word, tuple) and word[2]
        ]

    return read


def _tesseract(image: bytes, mode: int) -> list[tuple[tuple[int, ...], str]]:
    """Each word's left, top, width and height, and its text."""
    command = ["tesseract", "-", "-", "-l", "ara+eng", "--psm", str(mode), "tsv"]
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # Its threads slow it down.
    done = subprocess.run(command, input=image, capture_output=True, check=True, env=environment)
    rows = csv.DictReader(done.stdout.decode().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    sides = ("left", "top", "width", "height")
    return [(tuple(int(r[s]) for s in sides), r["text"]) for r in rows if (r["text"] or "").strip()]


def tesseract() -> Engine:
    def read(path: Path) -> Words:
        words = _tesseract(path.read_bytes(), mode=11)
        return [
            ([(x, y), (x + w, y), (x + w, y + h), (x, y + h)], text) for (x, y, w, h), text in words
        ]

    return read


def rapidocr_and_tesseract() -> Engine:
    from core.export import to_jpeg
    from core.images import load_image
    from core.strips import Strip, cut

    ocr = _rapidocr("openvino")

    def read(path: Path) -> Words:
        pixels, words = load_image(path), []
        boxes = ocr(path, use_cls=False, use_rec=False).boxes
        for line in map(Strip.from_outline, () if boxes is None else boxes):
            width = max(round(48 * line.length / line.height), 8)
            for (x, _, w, _), text in _tesseract(
                to_jpeg(cut(pixels, line, (width, 48)), 98), mode=7
            ):
                words.append((line.part(x / width, (x + w) / width).polygon.tolist(), text))
        return words

    return read


ENGINES: dict[str, Callable[[], Engine]] = {
    "Lafita": lafita,
    "RapidOCR on OpenVINO": partial(rapidocr, "openvino"),
    "RapidOCR on ONNX Runtime": partial(rapidocr, "onnxruntime"),
    "Tesseract": tesseract,
    "RapidOCR's detector, then Tesseract": rapidocr_and_tesseract,
}

if __name__ == "__main__":
    engine = ENGINES[sys.argv[1]]()
    for name in sys.argv[2:]:
        start = time.perf_counter()
        found = engine(Path(name))
        print(json.dumps({"seconds": time.perf_counter() - start, "words": found}))
