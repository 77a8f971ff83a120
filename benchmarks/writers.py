"""Reads all of each writer's pen strokes: `python -m benchmarks.writers FOLDER`.

Each writer's characters are shuffled and drawn with a plain pen, twenty to a line.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from core import Lafita
from core.evaluation.scores import PhotoTally, predictions
from core.formats.labels import Label
from core.geometry import box
from core.training.penmanship.glyphs import Glyph, Strokes, read_writer
from core.training.penmanship.pen import FINE, Mark, Pen, Trail

COLUMNS, ROWS, SIZE = 20, 12, 48


def page(glyphs: Sequence[tuple[str, Glyph]]) -> tuple[np.ndarray, list[Label]]:
    ink, labels = np.zeros((FINE * 76 * ROWS, FINE * 58 * COLUMNS), np.uint8), []
    for place, (character, glyph) in enumerate(glyphs):
        assert isinstance(glyph, Strokes)
        points = glyph.points * (SIZE / 95)
        corner = (58 * (place % COLUMNS) + 29, 76 * (place // COLUMNS) + 38) - points.max(0) / 2
        pieces = np.stack([points[:-1], points[1:]], axis=1)[glyph.joined]
        mark = Mark(Trail(pieces, np.ones(len(pieces))), points.max(0))
        mark.draw(ink, corner, Pen(0.045, 0.85, 1), SIZE)
        labels.append(Label(box(*np.maximum(points.max(0), 9) + 2) + corner - 1, character))
    return 255 - cv2.resize(
        ink, None, fx=1 / FINE, fy=1 / FINE, interpolation=cv2.INTER_AREA
    ), labels


def main(folder: Path) -> None:
    lafita, rng, everyone = Lafita(), np.random.default_rng(0), PhotoTally()
    for path in sorted(folder.glob("*.npz")):
        written, tally = list(read_writer(path)), PhotoTally()
        written = [written[i] for i in rng.permutation(len(written))]
        for start in range(0, len(written), COLUMNS * ROWS):
            grey, labels = page(written[start : start + COLUMNS * ROWS])
            found = predictions(lafita.read_handwriting(grey), False)
            for each in (tally, everyone):
                each.add(found, labels)
        print(f"{path.stem}: {tally.end_to_end()['end_to_end_recall']:.1f}", flush=True)
    print(f"All {everyone.labelled:,}: {everyone.end_to_end()['end_to_end_recall']:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
