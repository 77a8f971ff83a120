"""The trained models, with arrays in and arrays out."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TypeAlias, cast
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from ..arrays import Array, Pixels
from ..errors import LafitaError
from ..images import resize
from ..postprocess import boundary, pan
from ..postprocess.trace import Maps, Trace
from ..settings import DetectorName, OutlineSettings, ReaderName, Settings
from ..strips import Strip
from ..text.charset import BLANK, Charset
from ..text.decoding import Reading, decode_ctc, decode_steps
from .architectures import (
    MAP_STRIDE,
    PADDING,
    DetectorArchitecture,
    ReaderArchitecture,
    architecture_of,
    detector_outputs,
)
from .cards import Card, ModelName, read_model
from .device_names import is_cpu

Runner: TypeAlias = Callable[[Array, Sequence[str]], list[Array]]
"""Takes (N, H, W, 3) pixels and the names of outputs, and gives those outputs."""

MIN_SIDE = 384
"""Smaller inputs are padded: the segmenter pools over a window of this size."""
BATCH_COLUMNS = 8192
"""The total width of the crops that are read at once."""


def _load(folder: Path, model: ModelName, device: str, compiled: bool) -> tuple[Card, Runner]:
    card, weights = read_model(folder, model)
    if compiled and is_cpu(device):
        from .compiled_runner import CompiledRunner

        return card, CompiledRunner(card, weights)
    from .torch_runner import TorchRunner

    return card, TorchRunner(card, weights, device)


class Detector:
    def __init__(self, folder: Path, device: str, compiled: bool) -> None:
        self.card, self._run = _load(folder, "detector", device, compiled)
        self.architecture = cast(DetectorArchitecture, architecture_of(self.card))
        self._traces: WeakKeyDictionary[Maps, tuple[OutlineSettings, Trace]] = WeakKeyDictionary()

    def maps(
        self, pixels: Pixels, names: Collection[DetectorName], size_wh: tuple[int, int]
    ) -> dict[DetectorName, Maps]:
        """Run the backbone once at `size_wh`, in multiples of 32, and each named decoder."""
        if missing := set(names) - set(self.architecture.decoders):
            raise LafitaError(f"these detector weights have no {missing.pop()} decoder")
        width, height = size_wh
        below, right = max(MIN_SIDE - height, 0), max(MIN_SIDE - width, 0)
        shown = cv2.copyMakeBorder(
            resize(pixels, (width, height)), 0, below, 0, right, cv2.BORDER_CONSTANT, value=PADDING
        )
        cell = (MAP_STRIDE * pixels.shape[1] / width, MAP_STRIDE * pixels.shape[0] / height)
        wanted = detector_outputs(names)
        found = {n: out[0] for n, out in zip(wanted, self._run(shown[None], wanted), strict=True)}
        return {
            name: Maps(
                found[name][:, : height // MAP_STRIDE, : width // MAP_STRIDE],
                cell,
                self._by_level(found["attention"]) if name == "boundary" else (),
            )
            for name in names
        }

    def _by_level(self, weights: Array) -> tuple[Array, ...]:
        """Each of two modules has four levels, and the second has `segmenter_width` channels."""
        modules = np.split(weights, [-self.architecture.segmenter_width])
        levels = (level for module in modules for level in np.split(module, 4))
        return tuple(levels) if self.architecture.attention else ()

    def trace(self, maps: Maps, settings: Settings) -> Trace:
        """Post-process maps from the decoder that `settings` names. Their last trace is kept."""
        own = getattr(settings, settings.detector)
        last = self._traces.get(maps)
        if not last or last[0] != own:
            last = self._traces[maps] = (own, self._post_process(maps, settings))
        return last[1]

    def _post_process(self, maps: Maps, settings: Settings) -> Trace:
        if settings.detector == "pan":
            return pan.find_regions(maps, settings.pan)
        rim, pixels = self.architecture.rim, self.architecture.rim_pixels
        return boundary.find_regions(maps, settings.boundary, rim, pixels / MAP_STRIDE)


class Reader:
    def __init__(self, folder: Path, device: str, compiled: bool) -> None:
        self.card, self._run = _load(folder, "reader", device, compiled)
        self.architecture = cast(ReaderArchitecture, architecture_of(self.card))
        self.charset = Charset(self.architecture.characters)

    def crop_size(self, strip: Strip) -> tuple[int, int]:
        return self.architecture.crop_width(strip.length / strip.height), self.architecture.height

    def attention(self, crop: Pixels, head: ReaderName) -> Array:
        """(characters, frames). For CTC, each character's probability where it is emitted."""
        if head == "transformer":
            return self._run(crop[None], ["decoder attention"])[0][0]
        frames = self._run(crop[None], [head])[0][0]
        path = frames.argmax(1)
        runs = np.cumsum(np.diff(path, prepend=BLANK) != 0)
        return (runs == np.unique(runs[path != BLANK])[:, None]) * np.exp(frames.max(1))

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
                [output] = self._run(np.stack([crops[i] for i in batch]), [head])
                readings.update(zip(batch, decode(output, self.charset), strict=True))
        return [readings[index] for index in range(len(crops))]
