"""Scores the default settings on real data: `python -m benchmarks.accuracy DATA_FOLDER`.

It exits with status 1 if a score is below its floor.
"""

import sys
from pathlib import Path

from core import Lafita, Settings
from core.evaluation.folders import evaluate
from core.settings import DETECTORS

PHOTO_FLOORS = {
    "evarest/dev": {"detection_f": 86.0, "end_to_end_f": 77.0},
    "total-text/dev": {"detection_f": 78.0},
    "td500/dev": {"detection_f": 73.0},
}
CHECKS = (
    *((folder, Settings(d), floors) for folder, floors in PHOTO_FLOORS.items() for d in DETECTORS),
    ("words/arabic-dev", Settings(), {"word_accuracy": 88.0, "sure_word_accuracy": 95.0}),
    ("words/english-dev", Settings(), {"word_accuracy": 92.0, "sure_word_accuracy": 95.0}),
)


def main(data: Path) -> int:
    lafita, failed = Lafita(), False
    for folder, settings, floors in CHECKS:
        scores = evaluate(lafita, data / folder, settings).scores
        model = settings.detector if folder in PHOTO_FLOORS else settings.reader
        print(f"{folder}, {model}: " + ", ".join(f"{k} {v:.1f}" for k, v in scores.items()))
        for name, floor in floors.items():
            if scores[name] < floor:
                print(f"  TOO LOW: {name} must be at least {floor:g}")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
