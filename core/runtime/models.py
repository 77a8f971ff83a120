"""The trained models, with arrays in and arrays out."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError

from ..arrays import Pixels
from ..errors import LafitaError
from ..images import resize
from ..postprocess.trace import Maps
from ..settings import DetectorName, ReaderName
from ..strips import Strip
from ..text.charset import Charset
from ..text.decoding import Reading, decode_ctc, decode_steps
from .architectures import MAP_STRIDE, DetectorArchitecture, ReaderArchitecture
from .cards import card_path, read_model

PIXEL_BUDGET = 1_000_000
"""The most pixels that the detector is shown."""
MAX_ENLARGEMENT = 1.5
MAX_SIDE = 8192
BATCH_COLUMNS = 8192
"""The total width of the crops that are read at once."""


def detection_size(size_wh: tuple[int, int]) -> tuple[int, int]:
    """The size at which a photo is searched for text."""
    width, height = size_wh
    scale = min(
        math.sqrt(PIXEL_BUDGET / (width * height)), MAX_ENLARGEMENT, MAX_SIDE / max(size_wh)
    )
    return max(32, 32 * round(width * scale / 32)), max(32, 32 * round(height * scale / 32))


class Detector:
    def __init__(self, folder: Path, device: str) -> None:
        from .torch_runner import DetectorRunner

        self.card, weights = read_model(folder, "detector")
        try:
            self.architecture = DetectorArchitecture(**self.card.architecture)
            self._run = DetectorRunner(self.architecture, weights, device)
        except (TypeError, RuntimeError, SafetensorError) as error:
            raise _mismatch(card_path(folder, "detector"), error) from error

    def maps(self, pixels: Pixels, names: Collection[DetectorName]) -> dict[DetectorName, Maps]:
        """Run the backbone once, and each named decoder."""
        height, width = pixels.shape[:2]
        size = detection_size((width, height))
        cell = (MAP_STRIDE * width / size[0], MAP_STRIDE * height / size[1])
        outputs = self._run(resize(pixels, size)[None], names)
        return {name: Maps(outputs[name][0], cell) for name in names}


class Reader:
    def __init__(self, folder: Path, device: str) -> None:
        from .torch_runner import ReaderRunner

        self.card, weights = read_model(folder, "reader")
        try:
            self.architecture = ReaderArchitecture(**self.card.architecture)
            self._run = ReaderRunner(self.architecture, weights, device)
        except (TypeError, RuntimeError, SafetensorError) as error:
            raise _mismatch(card_path(folder, "reader"), error) from error
        self.charset = Charset(self.architecture.characters)

    def crop_size(self, strip: Strip) -> tuple[int, int]:
        return self.architecture.crop_width(strip.length / strip.height), self.architecture.height

    def read(self, crops: Sequence[Pixels], head: ReaderName) -> list[Reading]:
        """Crops of one width share a batch. None is padded, so none affects another."""
        by_width = defaultdict(list)
        for index, crop in enumerate(crops):
            by_width[crop.shape[1]].append(index)
        decode = decode_ctc if head == "ctc" else decode_steps
        readings: dict[int, Reading] = {}
        for width, indices in by_width.items():
            size = max(1, BATCH_COLUMNS // width)
            for start in range(0, len(indices), size):
                batch = indices[start : start + size]
                output = self._run(np.stack([crops[i] for i in batch]), head)
                readings.update(zip(batch, decode(output, self.charset), strict=True))
        return [readings[index] for index in range(len(crops))]


def _mismatch(card: Path, error: Exception) -> LafitaError:
    return LafitaError(f"{card} does not describe its weights: {str(error).splitlines()[0]}")
