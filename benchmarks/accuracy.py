"""Scores the default settings on real data: `python -m benchmarks.accuracy DATA_FOLDER`.

It exits with status 1 if a score is below its floor.
"""

import sys
from pathlib import Path

from core import Lafita, Settings
from core.evaluation.folders import evaluate

PHOTO_FLOORS = {"detection_f": 76.0, "end_to_end_f": 62.0}
CHECKS = (
    ("evarest/dev", Settings(detector="pan"), PHOTO_FLOORS),
    ("evarest/dev", Settings(detector="boundary"), PHOTO_FLOORS),
    ("words/arabic-dev", Settings(), {"word_accuracy": 80.0}),
)


def main(data: Path) -> int:
    lafita, failed = Lafita(), False
    for folder, settings, floors in CHECKS:
        scores = evaluate(lafita, data / folder, settings).scores
        model = settings.detector if "detection_f" in floors else settings.reader
        for name, floor in floors.items():
            failed |= scores[name] < floor
            verdict = "ok" if scores[name] >= floor else "TOO LOW"
            print(f"{folder} {model} {name}: {scores[name]:.1f}, floor {floor:g}, {verdict}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
