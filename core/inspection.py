"""One word as each reader sees it, in more detail than reading a photo keeps."""

import time
from dataclasses import dataclass

import numpy as np

from .arrays import Array, Pixels
from .recognition import MARGIN, split_at_spaces
from .results import Word
from .runtime.models import Reader
from .settings import ReaderName, Settings
from .strips import Strip, cut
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
    """(characters, columns): where along the crop each character of `reading` came from."""
    seconds: float


def strip_of(word: Word, straighten: bool = True) -> Strip:
    """What is cut from the photo for the readers."""
    strip = Strip.from_outline(np.array(word.polygon))
    return (strip if straighten else strip.boxed()).padded(*MARGIN)


def ask(
    reader: Reader, head: ReaderName, pixels: Pixels, strip: Strip, settings: Settings
) -> Answer:
    crop = cut(pixels, strip, reader.crop_size(strip))
    attention = reader.attention(crop, head)  # First, so that no start-up cost is timed.
    start = time.perf_counter()
    [reading] = reader.read([crop], head)
    words = split_at_spaces(strip, reading, settings.beam_search)
    seconds = time.perf_counter() - start
    return Answer(
        reading,
        to_logical(" ".join(word.visual for word in words)),
        float(np.prod([word.score for word in words])) if words else reading.probability,
        words[0].logical_alternatives if len(words) == 1 else (),
        attention[: len(reading.visual)],
        seconds,
    )
