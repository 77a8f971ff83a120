"""From a photo to its text: pixels → maps → regions → words → lines."""

import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from .arrays import Pixels
from .errors import LafitaError
from .geometry import box
from .images import ImageSource, load_image
from .layout import PlacedWord, arrange, make_line
from .postprocess.trace import Maps, Trace
from .recognition import Recogniser, split_at_spaces
from .results import Result
from .runtime.cards import SHIPPED_WEIGHTS, ModelName, card_path, weights_path
from .runtime.device_names import device_name
from .runtime.models import Detector, Reader
from .scales import detect
from .settings import DEFAULTS, DETECTORS, READERS, DetectorName, ReaderName, Settings
from .strips import Strip


class Lafita:
    """Finds and reads text. Each model loads when first needed; threads may share an instance.

    `weights` is a folder of models; the shipped detector or reader stands in for one it lacks.
    `device` is auto, cpu, cuda or cuda:N. They default to $LAFITA_WEIGHTS and $LAFITA_DEVICE.
    On a CPU the models run as OpenVINO graphs, or in torch if `compiled` is false.
    """

    def __init__(
        self,
        weights: str | os.PathLike[str] | None = None,
        device: str | None = None,
        *,
        compiled: bool = True,
    ) -> None:
        self.weights = Path(weights or os.environ.get("LAFITA_WEIGHTS") or SHIPPED_WEIGHTS)
        self.device = device_name(device)
        self.compiled = compiled
        if not (self._holds("detector") or self._holds("reader")):
            raise LafitaError(f"{self.weights} holds no detector.safetensors or reader.safetensors")

    @cached_property
    def detector(self) -> Detector:
        return Detector(self._folder("detector"), self.device, self.compiled)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self._folder("reader"), self.device, self.compiled)

    def read(self, image: ImageSource, settings: Settings = DEFAULTS) -> Result:
        """Find and read all the text in a photo."""
        return self.analyse(image, (settings.detector,)).read(settings)

    def read_crop(self, image: ImageSource, settings: Settings = DEFAULTS) -> Result:
        """Read a picture that is one word or line, without detection."""
        pixels = load_image(image)
        size = (pixels.shape[1], pixels.shape[0])
        whole = [Strip.from_outline(box(*size))]
        [(strip, reading)] = Recogniser(self.reader, settings.reader, pixels, (0, 0)).read(whole)
        words = split_at_spaces(strip, reading)
        return Result(*size, (make_line(words, strip, size),) if words else ())

    def analyse(
        self, image: ImageSource, detectors: Collection[DetectorName] = DETECTORS
    ) -> "Analysis":
        """Run the detector once, so that any settings can be tried on its maps."""
        pixels = load_image(image)
        return Analysis(self, pixels, detect(self.detector, pixels, detectors))

    def _folder(self, model: ModelName) -> Path:
        return self.weights if self._holds(model) else SHIPPED_WEIGHTS

    def _holds(self, model: ModelName) -> bool:
        return any(path(self.weights, model).exists() for path in (weights_path, card_path))


class Analysis:
    """A photo with its detector's maps. An outline that was read before is not read again."""

    def __init__(self, lafita: Lafita, pixels: Pixels, maps: dict[DetectorName, Maps]) -> None:
        self.pixels, self.maps = pixels, maps
        self._lafita = lafita

    @cached_property
    def _recognisers(self) -> dict[ReaderName, Recogniser]:
        return {head: Recogniser(self._lafita.reader, head, self.pixels) for head in READERS}

    def trace(self, settings: Settings = DEFAULTS) -> Trace:
        """Post-process the maps of `settings.detector`, keeping each step's output."""
        if settings.detector not in self.maps:
            raise LafitaError(f"this photo was analysed without the {settings.detector} detector")
        return self._lafita.detector.trace(self.maps[settings.detector], settings)

    def read(self, settings: Settings = DEFAULTS, trace: Trace | None = None) -> Result:
        """Read the regions that `settings` find. Pass their `trace` if you already have it."""
        regions = (trace or self.trace(settings)).regions
        recogniser = self._recognisers[settings.reader]
        found = recogniser.rejoin(recogniser.read([region.strip for region in regions]))
        words, left_out = [], []
        for strip, reading in found:
            if reading.visual.strip() and reading.per_character >= settings.min_confidence:
                words += split_at_spaces(strip, reading)
            else:
                left_out.append(PlacedWord(strip, reading.visual, reading.probability))
        return arrange(words, (self.pixels.shape[1], self.pixels.shape[0]), left_out)
