"""The trained detector, with pixels in and maps out."""

from collections.abc import Collection
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from ..arrays import Array, Pixels
from ..errors import LafitaError
from ..images import resize
from ..postprocess import boundary, pan
from ..postprocess.trace import Maps, Trace
from ..settings import DetectorName, OutlineSettings, Settings
from .architectures import MAP_STRIDE, PADDING, DetectorArchitecture, detector_outputs
from .library import Model

MIN_SIDE = 384
"""Smaller inputs are padded: the segmenter pools over a window of this size."""


class Detector:
    def __init__(self, model: Model) -> None:
        self.card, self._run = model.card, model.run
        self.architecture: DetectorArchitecture = model.architecture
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
