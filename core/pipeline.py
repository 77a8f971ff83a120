"""From a photo to its text: pixels → maps → regions → words → lines."""

import os
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from .arrays import Pixels
from .errors import LafitaError
from .geometry import box
from .images import ImageSource, load_image
from .layout import arrange, make_line
from .mending import mend
from .postprocess.trace import Maps, Region, Trace
from .recognition import Recogniser, split_at_spaces
from .results import Result
from .runtime.cards import SHIPPED_WEIGHTS, ModelName, card_path, weights_path
from .runtime.device_names import device_name
from .runtime.models import Detector, Reader
from .scales import detect
from .screening import screen
from .settings import DEFAULTS, READERS, DetectorName, ReaderName, Settings
from .strips import Strip
from .text.language_model import DISCRIMINATOR, GENERATOR, LanguageModel

KEPT_SIZES = 3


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

    @cached_property
    def language_model(self) -> LanguageModel:
        """AraELECTRA, or what $LAFITA_GENERATOR and $LAFITA_DISCRIMINATOR name."""
        generator = os.environ.get("LAFITA_GENERATOR")
        discriminator = os.environ.get("LAFITA_DISCRIMINATOR") or (
            None if generator else DISCRIMINATOR
        )
        return LanguageModel(generator or GENERATOR, discriminator)

    @property
    def defaults(self) -> Settings:
        """The default settings, but with the other decoder if the weights have only that one."""
        decoders = self.detector.architecture.decoders
        return DEFAULTS if DEFAULTS.detector in decoders else Settings(decoders[0])

    def read(self, image: ImageSource, settings: Settings | None = None) -> Result:
        """Find and read all the text in a photo."""
        settings = settings or self.defaults
        return self.analyse(image, (settings.detector,)).read(settings)

    def read_crop(self, image: ImageSource, settings: Settings | None = None) -> Result:
        """Read a picture that is one word or line, without detection."""
        pixels = load_image(image)
        size = (pixels.shape[1], pixels.shape[0])
        settings = settings or DEFAULTS
        recogniser = Recogniser(self.reader, settings.reader, pixels, (0, 0))
        [(strip, reading, _)] = recogniser.read([Region.around(Strip.from_outline(box(*size)))])
        words = split_at_spaces(strip, reading, settings.beam_search)
        lines = (make_line(words, strip, size),) if words else ()
        return self.revised(Result(*size, lines), settings)

    def analyse(
        self, image: ImageSource, detectors: Collection[DetectorName] | None = None
    ) -> "Analysis":
        """Load a photo, so that any settings can be tried on one run of the detector."""
        return Analysis(self, load_image(image), detectors or self.detector.architecture.decoders)

    def revised(self, result: Result, settings: Settings) -> Result:
        return self.language_model.revise(result) if settings.language_step else result

    def _folder(self, model: ModelName) -> Path:
        return self.weights if self._holds(model) else SHIPPED_WEIGHTS

    def _holds(self, model: ModelName) -> bool:
        return any(path(self.weights, model).exists() for path in (weights_path, card_path))


class Analysis:
    """A photo with its detector's maps. An outline that was read before is not read again."""

    def __init__(self, lafita: Lafita, pixels: Pixels, detectors: Collection[DetectorName]) -> None:
        self.pixels, self.detectors = pixels, detectors
        self._lafita = lafita
        self._maps: dict[int | None, dict[DetectorName, Maps]] = {}

    @cached_property
    def _recognisers(self) -> dict[ReaderName, Recogniser]:
        return {head: Recogniser(self._lafita.reader, head, self.pixels) for head in READERS}

    @property
    def size_in_bytes(self) -> int:
        """With an allowance for the trace that is kept beside each set of maps."""
        kept = (maps for by_name in self._maps.values() for maps in by_name.values())
        return self.pixels.nbytes + sum(2 * maps.values.nbytes for maps in kept)

    def maps(self, settings: Settings | None = None) -> Maps:
        """What `settings.detector` saw. The maps of the last few input sizes are kept."""
        settings = settings or self._lafita.defaults
        name, size = settings.detector, settings.input_size
        if name not in self.detectors:
            raise LafitaError(f"this photo was analysed without the {name} detector")
        found = self._maps.get(size) or detect(
            self._lafita.detector, self.pixels, self.detectors, size
        )
        others = [item for item in self._maps.items() if item[0] != size]
        self._maps = dict([*others, (size, found)][-KEPT_SIZES:])
        return found[name]

    def trace(self, settings: Settings | None = None) -> Trace:
        """Post-process the maps of `settings.detector`, keeping each step's output."""
        settings = settings or self._lafita.defaults
        return self._lafita.detector.trace(self.maps(settings), settings)

    def read(self, settings: Settings | None = None) -> Result:
        """Read the regions that `settings` find."""
        settings = settings or self._lafita.defaults
        regions = self.trace(settings).regions
        recogniser = self._recognisers[settings.reader]
        if settings.straighten:
            read = mend(recogniser, recogniser.read(regions))
        else:
            read = recogniser.read([replace(r, strip=r.strip.boxed()) for r in regions])
        words, left_out = screen(read, settings)
        result = arrange(words, (self.pixels.shape[1], self.pixels.shape[0]), left_out)
        return self._lafita.revised(result, settings)
