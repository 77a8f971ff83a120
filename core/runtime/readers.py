"""The trained readers, with strips of a photo in and readings out."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

import numpy as np

from ..arrays import Array, Pixels
from ..errors import LafitaError
from ..rois import cut_roi
from ..settings import ReaderName
from ..strips import Strip, cut
from ..text.charset import BLANK, Charset
from ..text.decoding import Reading, ctc_path, decode_ctc, decode_steps, join_readings
from ..text.order import visual_order
from .architectures import HeadsArchitecture, ReadingArchitecture
from .cards import ModelName
from .library import Library

MODEL_OF: dict[ReaderName, ModelName] = {
    "ctc": "reader",
    "transformer": "reader",
    "patch": "patch-reader",
    "pan-lstm": "pan-heads",
    "pan-bilstm": "pan-heads",
}
BATCH_COLUMNS = 8192
"""The total width of the crops that are read at once."""


class Reader:
    def __init__(self, library: Library, name: ReaderName) -> None:
        self.name, self._library = name, library
        self.card, architecture, self._run = library.model(MODEL_OF[name])
        if name == "transformer" and not architecture.decoder_layers:
            raise LafitaError("these reader weights have no Transformer decoder")
        self.architecture: ReadingArchitecture = architecture
        self._charset, self._logical = (
            Charset(architecture.characters),
            architecture.order == "logical",
        )

    def crop_size(self, strip: Strip) -> tuple[int, int]:
        return self.architecture.crop_width(strip.length / strip.height), self.architecture.height

    def crop(self, pixels: Pixels, strip: Strip) -> Array:
        """What the network is shown: the straightened strip, or its masked RoI."""
        way = cut_roi if isinstance(self.architecture, HeadsArchitecture) else cut
        return way(pixels, strip, self.crop_size(strip))

    def read(self, pixels: Pixels, strips: Sequence[Strip]) -> list[Reading]:
        spans = self._pieces(pixels, strips)
        parts = (
            strip.part(*span) if len(own) > 1 else strip
            for strip, own in zip(strips, spans, strict=True)
            for span in own
        )
        readings = iter(self.read_crops([self.crop(pixels, part) for part in parts]))
        return [
            join_readings(
                [(r, *span) for span, r in zip(own, islice(readings, len(own)), strict=True)]
            )
            if len(own) > 1
            else next(readings)
            for own in spans
        ]

    def _pieces(self, pixels: Pixels, strips: Sequence[Strip]) -> list[list[tuple[float, float]]]:
        """Where each strip's pieces start and stop. A line that is too long for a decoder is cut
        at the spaces that the CTC head finds."""
        pieces = [[(0.0, 1.0)] for _ in strips]
        long = [i for i, s in enumerate(strips) if s.length > self.architecture.widest * s.height]
        if long and self.name != "ctc":
            guide = Reader(self._library, "ctc").read(pixels, [strips[i] for i in long])
            for i, reading in zip(long, guide, strict=True):
                pieces[i] = [(start, stop) for _, start, stop in reading.spans] or pieces[i]
        return pieces

    def read_crops(self, crops: Sequence[Array]) -> list[Reading]:
        """Crops of one width share a batch. None is padded, so none affects another."""
        by_width = defaultdict(list)
        for index, crop in enumerate(crops):
            by_width[crop.shape[1]].append(index)
        readings: dict[int, Reading] = {}
        for width, indices in by_width.items():
            size = max(1, BATCH_COLUMNS // width)
            for start in range(0, len(indices), size):
                batch = indices[start : start + size]
                [output] = self._run(np.stack([crops[i] for i in batch]), [self.name])
                readings.update(zip(batch, self._decode(output), strict=True))
        return [readings[index] for index in range(len(crops))]

    def _decode(self, output: Array) -> list[Reading]:
        if self.name == "ctc":
            return decode_ctc(output, self._charset)
        return decode_steps(output, self._charset, self._logical)

    def attention(self, crop: Array) -> Array:
        """(characters from the left, rows, columns). For CTC, each character's probability in the
        frames that emit it."""
        steps = self._run(crop[None], [self.name])[0][0]
        if self.name == "ctc":
            path = ctc_path(steps, self._charset)
            runs = np.cumsum(np.diff(path, prepend=BLANK) != 0)
            emitting = runs == np.unique(runs[path != BLANK])[:, None]
            return (emitting * np.exp(steps[np.arange(len(path)), path]))[:, None]
        weights = self._run(crop[None], [f"{self.name} attention"])[0][0]
        if self._logical:
            weights = weights[visual_order(self._charset.decode(steps.argmax(1)))]
        rows = self.architecture.rows
        return weights.reshape(len(weights), rows, weights.shape[1] // rows)
