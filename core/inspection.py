"""One word as each reader sees it, in more detail than reading a photo keeps."""

import time
from dataclasses import dataclass

import numpy as np

from .arrays import Array, Pixels, Polygon
from .geometry import to_shape
from .layout import logical_text
from .pipeline import Lafita
from .postprocess.trace import Region
from .recognition import MARGIN, Recogniser, split_at_spaces
from .results import Word
from .runtime.architectures import CLOSE_UP_SIDE
from .runtime.readers import Reader
from .settings import HandwritingSettings, Settings, TaskName
from .strips import Strip, cut_to_fit, strip_around
from .text.decoding import Reading
from .text.order import to_logical


@dataclass(frozen=True, eq=False)
class Answer:
    reading: Reading
    """Before any search or language step."""
    text: str
    score: float
    alternatives: tuple[tuple[str, float], ...]
    attention: Array
    """(characters, rows, columns): where in the crop each character of `reading` came from."""
    seconds: float


def strip_of(word: Word, straighten: bool = True) -> Strip:
    """What is cut from the photo for the readers."""
    strip = Strip.from_outline(np.array(word.polygon))
    return (strip if straighten else strip.boxed()).padded(*MARGIN)


def ask(reader: Reader, pixels: Pixels, strip: Strip, settings: Settings) -> Answer:
    crop = reader.crop(pixels, strip)
    attention = reader.attention(crop)  # First, so that no start-up cost is timed.
    start = time.perf_counter()
    [reading] = reader.read_crops([crop])
    words = split_at_spaces(strip, reading, settings.beam_search)
    seconds = time.perf_counter() - start
    return Answer(
        reading,
        logical_text(words),
        float(np.prod([word.score for word in words])) if words else reading.probability,
        _near_misses(reading) or (words[0].logical_alternatives if len(words) == 1 else ()),
        attention[: len(reading.visual)],
        seconds,
    )


def _near_misses(reading: Reading) -> tuple[tuple[str, float], ...]:
    """The text with one character changed to the decoder's second choice, likeliest first."""
    text, misses = reading.visual, []
    for i, (rival, chance) in enumerate(reading.rivals):
        if (odds := reading.probability * chance / reading.certainties[i]) >= 0.01:
            misses.append((to_logical(text[:i] + rival + text[i + 1 :]), odds))
    return tuple(sorted(misses, key=lambda miss: -miss[1]))


def read_outline(
    lafita: Lafita, pixels: Pixels, polygon: Polygon, task: TaskName, settings: Settings
) -> str:
    """The text inside an outline that someone drew."""
    strip = strip_around(polygon)
    if task != "handwriting":
        [found] = Recogniser(lafita.reader(settings.reader), pixels).read([Region.around(strip)])
        words = split_at_spaces(found.strip, found.reading, settings.beam_search)
        return logical_text(words)
    crop = cut_to_fit(pixels, strip.boxed(), CLOSE_UP_SIDE)
    lenient = Settings(handwriting=HandwritingSettings(min_box_score=0.05, drop_strays=False))
    characters = lafita.read_handwriting(crop, lenient).words
    largest = max(characters, key=lambda word: to_shape(np.array(word.polygon)).area, default=None)
    return largest.text if largest else ""
