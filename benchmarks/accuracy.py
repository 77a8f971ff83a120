"""Scores the default settings on real data: `python -m benchmarks.accuracy DATA_FOLDER`.

It exits with status 1 if a score is below its floor.
"""

import sys
from pathlib import Path

from core import Lafita, Settings
from core.evaluation.folders import evaluate
from core.evaluation.outcomes import outcomes
from core.formats.folders import read_photos
from core.review.doubts import doubt_words
from core.settings import DETECTORS
from core.settings_file import by_name

PHOTO_FLOORS = {
    "evarest/dev": {"detection_f": 86.0, "end_to_end_f": 77.0},
    "total-text/dev": {"detection_f": 78.0},
    "td500/dev": {"detection_f": 73.0},
}
CHECKS = (
    *((folder, Settings(d), floors) for folder, floors in PHOTO_FLOORS.items() for d in DETECTORS),
    ("words/arabic-dev", Settings(), {"word_accuracy": 88.0, "sure_word_accuracy": 95.0}),
    ("words/english-dev", Settings(), {"word_accuracy": 92.0, "sure_word_accuracy": 95.0}),
    ("words/arabic-dev", Settings(reader="patch"), {"word_accuracy": 50.0}),
    ("evarest/dev", Settings(reader="pan-lstm"), {"end_to_end_f": 50.0}),
    ("evarest/dev", Settings(reader="pan-bilstm"), {"end_to_end_f": 50.0}),
    ("handwriting/lines-dev", Settings(), {"map50": 92.0, "character_accuracy": 88.0}),
    ("handwriting/exam-lines", Settings(), {"character_accuracy": 70.0}),
)
QUEUE_FLOOR = 60.0


def queue_yield(lafita: Lafita, folder: Path) -> float:
    """The share of the wrong predictions that is in the first fifth of the review queue."""
    ranked = []
    for photo in read_photos(folder):
        analysis = lafita.analyse(photo.path)
        queued = list(doubt_words(analysis, Settings(), analysis.read()))
        wrong = {
            one
            for outcome in outcomes([(p.polygon, p.text) for p in queued], photo.labels)
            for one in outcome.predictions
            if outcome.kind != "right" and outcome.predicted
        }
        ranked += [(p.risk, i in wrong) for i, p in enumerate(queued)]
    faults = [fault for _, fault in sorted(ranked, key=lambda item: -item[0])]
    return 100 * sum(faults[: len(faults) // 5]) / sum(faults)


def main(data: Path) -> int:
    lafita, failed = Lafita(), False
    for folder, settings, floors in CHECKS:
        scores = evaluate(lafita, data / folder, settings).scores
        chosen = [f"{k} {v}" for k, v in by_name(settings).items() if v != by_name(Settings())[k]]
        print(*[folder, *chosen], end=": ", sep=", ")
        print(", ".join(f"{k} {v:.1f}" for k, v in scores.items()), flush=True)
        for name, floor in floors.items():
            if scores[name] < floor:
                print(f"  TOO LOW: {name} must be at least {floor:g}")
                failed = True
    caught = queue_yield(lafita, data / "evarest/dev")
    print(f"evarest/dev, wrong predictions in the queue's first fifth: {caught:.1f}")
    if caught < QUEUE_FLOOR:
        print(f"  TOO LOW: it must be at least {QUEUE_FLOOR:g}")
    return int(failed or caught < QUEUE_FLOOR)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
