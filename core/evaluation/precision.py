"""Mean average precision of character boxes."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..formats.labels import Label
from ..geometry import bounds, box_overlaps
from ..results import Word

THRESHOLDS = np.arange(0.5, 0.951, 0.05)


class BoxTally:
    def __init__(self) -> None:
        self._labelled = Counter[str]()
        self._found: dict[str, list[tuple[float, Array]]] = defaultdict(list)
        """By character: each prediction's score, and whether it is right at each threshold."""

    def add(self, words: Sequence[Word], labels: Sequence[Label]) -> None:
        labels = [label for label in labels if not label.ignored]
        self._labelled.update(label.text for label in labels)
        ones, others = (
            np.array([bounds(np.array(x.polygon)) for x in items]).reshape(-1, 4)
            for items in (words, labels)
        )
        right = np.zeros((len(words), len(THRESHOLDS)), bool)
        taken = np.zeros((len(labels), len(THRESHOLDS)), bool)
        pairs = zip(*box_overlaps(ones, others)[:3], strict=True)
        for one, other, iou in sorted(pairs, key=lambda p: (-words[p[0]].score, -p[2])):
            if words[one].text == labels[other].text:
                match = (iou >= THRESHOLDS) & ~right[one] & ~taken[other]
                right[one] |= match
                taken[other] |= match
        for word, row in zip(words, right, strict=True):
            self._found[word.text].append((word.score, row))

    def scores(self) -> dict[str, float]:
        each = [self._average_precision(text, count) for text, count in self._labelled.items()]
        means = 100 * np.mean(each, axis=0) if each else np.zeros(1)
        return {"map50": float(means[0]), "map50_95": float(means.mean())}

    def _average_precision(self, text: str, labelled: int) -> Array:
        """Over all points of the curve, at each threshold."""
        ranked = sorted(self._found[text], key=lambda item: -item[0])
        right = np.array([row for _, row in ranked]).reshape(-1, len(THRESHOLDS))
        precision = right.cumsum(0) / np.arange(1, len(right) + 1)[:, None]
        return (np.maximum.accumulate(precision[::-1])[::-1] * right).sum(0) / labelled
