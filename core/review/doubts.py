"""How likely each prediction is to be wrong, judged without labels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..evaluation.matching import match
from ..formats.labels import Label
from ..layout import logical_text
from ..pipeline import Analysis
from ..recognition import split_at_spaces
from ..results import Result
from ..settings import Settings
from ..strips import Strip
from ..text.scripts import fold
from .regions import Prediction

# The trust that is left when:
OTHER_DETECTOR_MISSES, OTHER_DETECTOR_DIFFERS, OTHER_READER_DIFFERS, SHORT = 0.35, 0.55, 0.6, 0.85


def doubt_words(analysis: Analysis, settings: Settings, result: Result) -> Iterator[Prediction]:
    """From confidence, and from what the other detector and another reader make of each word.

    A reader can be sure and wrong, as it can of a stretched word, so the others count apart.
    """
    polygons = [np.array(word.polygon, np.float32) for word in result.words]
    rival = None
    for other in set(analysis.detectors) - {settings.detector}:
        words = analysis.read(replace(settings, detector=other)).words
        pairs = match(polygons, [Label(np.array(word.polygon)) for word in words]).pairs
        rival = {mine: words[theirs].text for mine, theirs in pairs}
    second = next(name for name in analysis.readers if name != settings.reader)
    strips = list(map(Strip.from_outline, polygons))
    readings = analysis.recogniser(second).as_they_lie(strips)
    for i, (word, strip, reading) in enumerate(zip(result.words, strips, readings, strict=True)):
        trust, doubts = word.score, [f"The reader is {word.score:.0%} sure."] * (word.score < 0.9)
        if rival is not None and i not in rival:
            trust *= OTHER_DETECTOR_MISSES
            doubts.append("The other detector has no such word.")
        elif rival and fold(rival[i]) != fold(word.text):
            trust *= OTHER_DETECTOR_DIFFERS
            doubts.append(f"With the other detector it is {_isolated(rival[i])}.")
        text = logical_text(split_at_spaces(strip, reading, False))
        if fold(text) != fold(word.text):
            trust *= OTHER_READER_DIFFERS
            doubts.append(f"Another reader says {_isolated(text)}.")
        if len(fold(word.text)) < 3:
            trust *= SHORT
        yield Prediction(polygons[i], word.text, word.score, 1 - trust, " ".join(doubts))


def doubt_lines(result: Result) -> Iterator[Prediction]:
    for line in result.lines:
        score = min(word.score for word in line.words)
        yield Prediction(np.array(line.polygon, np.float32), line.text, score, 1 - score, "")


def doubt_characters(result: Result) -> Iterator[Prediction]:
    for word in result.words:
        rivals = " or ".join(text for text, chance in word.alternatives if chance > 0.05)
        doubts = f"It could be {rivals}." if rivals else ""
        yield Prediction(
            np.array(word.polygon, np.float32), word.text, word.score, 1 - word.score, doubts
        )


def _isolated(text: str) -> str:
    return f"\u2068{text}\u2069" if text else "nothing"
