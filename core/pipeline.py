"""From a photo to its text: pixels → maps → regions → words → lines."""

import os
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from .arrays import Pixels
from .errors import LafitaError
from .geometry import box
from .handwriting.lines import arrange_characters
from .handwriting.search import Sighting, sight
from .home import default_weights
from .images import ImageSource, load_image
from .layout import arrange, make_line
from .mending import mend
from .postprocess.boxes import BoxTrace, select
from .postprocess.trace import Maps, Region, Trace
from .recognition import Recogniser, split_at_spaces
from .results import Result
from .runtime.architectures import architecture_of
from .runtime.detector import Detector
from .runtime.device_names import device_name
from .runtime.library import Library
from .runtime.readers import Reader
from .scales import detect
from .screening import screen
from .settings import DEFAULTS, READERS, DetectorName, ReaderName, Settings, TaskName
from .strips import Strip
from .text.language_model import DISCRIMINATOR, GENERATOR, LanguageModel

KEPT_SIZES = 3


class Lafita:
    """Finds and reads text. Each model loads when first needed; threads may share an instance.

    `weights` is a folder of models; the shipped ones stand in for any that it lacks.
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
        self.weights = Path(weights) if weights else default_weights()
        self.device = device_name(device)
        self.library = Library(self.weights, self.device, compiled)

    @cached_property
    def detector(self) -> Detector:
        return Detector(self.library.model("detector"))

    def reader(self, name: ReaderName = DEFAULTS.reader) -> Reader:
        return Reader(self.library, name)

    @cached_property
    def language_model(self) -> LanguageModel:
        """AraELECTRA, or what $LAFITA_GENERATOR and $LAFITA_DISCRIMINATOR name."""
        generator = os.environ.get("LAFITA_GENERATOR")
        discriminator = os.environ.get("LAFITA_DISCRIMINATOR") or (
            None if generator else DISCRIMINATOR
        )
        return LanguageModel(generator or GENERATOR, discriminator)

    @cached_property
    def defaults(self) -> Settings:
        """The default settings, but with the other decoder if the weights have only that one."""
        decoders = architecture_of(self.library.card("detector")).decoders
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
        recogniser = Recogniser(self.reader(settings.reader), pixels, (0, 0))
        [(strip, reading, _)] = recogniser.read([Region.around(Strip.from_outline(box(*size)))])
        words = split_at_spaces(strip, reading, settings.beam_search)
        lines = (make_line(words, strip, size),) if words else ()
        return self.revised(Result(*size, lines), settings)

    def read_handwriting(self, image: ImageSource, settings: Settings | None = None) -> Result:
        """Box and read the handwritten Chinese characters in a line or a page."""
        return Analysis.of(self, image).read_handwriting(settings)

    def read_as(
        self, task: TaskName, image: ImageSource, settings: Settings | None = None
    ) -> Result:
        ways = {"photo": self.read, "crop": self.read_crop, "handwriting": self.read_handwriting}
        return ways[task](image, settings)

    def analyse(
        self, image: ImageSource, detectors: Collection[DetectorName] | None = None
    ) -> "Analysis":
        """Load a photo, so that any settings can be tried on one run of the detector."""
        return Analysis(self, load_image(image), detectors or self.detector.architecture.decoders)

    def revised(self, result: Result, settings: Settings) -> Result:
        return self.language_model.revise(result) if settings.language_step else result


class Analysis:
    """A photo with its detector's maps. An outline that was read before is not read again."""

    def __init__(self, lafita: Lafita, pixels: Pixels, detectors: Collection[DetectorName]) -> None:
        self.pixels, self.detectors = pixels, detectors
        self._lafita = lafita
        self._maps: dict[int | None, dict[DetectorName, Maps]] = {}
        self._recognisers: dict[ReaderName, Recogniser] = {}

    @classmethod
    def of(cls, lafita: Lafita, image: ImageSource) -> "Analysis":
        """For handwriting alone, so that the detector is never loaded."""
        return cls(lafita, load_image(image), ())

    @property
    def readers(self) -> tuple[ReaderName, ...]:
        """Those that the weights have."""
        decodes = architecture_of(self._lafita.library.card("reader")).decoder_layers
        return tuple(name for name in READERS if decodes or name != "transformer")

    @property
    def size_wh(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def recogniser(self, name: ReaderName) -> Recogniser:
        if name not in self._recognisers:
            self._recognisers[name] = Recogniser(self._lafita.reader(name), self.pixels)
        return self._recognisers[name]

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

    def restore(self, settings: Settings, maps: dict[DetectorName, Maps]) -> None:
        """Take maps that were made earlier, at `settings.input_size`."""
        self._maps[settings.input_size] = maps

    def trace(self, settings: Settings | None = None) -> Trace:
        """Post-process the maps of `settings.detector`, keeping each step's output."""
        settings = settings or self._lafita.defaults
        return self._lafita.detector.trace(self.maps(settings), settings)

    def read(self, settings: Settings | None = None) -> Result:
        """Read the regions that `settings` find."""
        settings = settings or self._lafita.defaults
        regions = self.trace(settings).regions
        recogniser = self.recogniser(settings.reader)
        if settings.straighten:
            read = mend(recogniser, recogniser.read(regions))
        else:
            read = recogniser.read([replace(r, strip=r.strip.boxed()) for r in regions])
        words, left_out = screen(read, settings)
        result = arrange(words, self.size_wh, left_out)
        return self._lafita.revised(result, settings)

    @cached_property
    def sighting(self) -> Sighting:
        """What BGE-YOLO and the close-up reader saw."""
        model = self._lafita.library.model
        return sight(model("handwriting"), model("close-up"), self.pixels)

    def trace_handwriting(self, settings: Settings | None = None) -> BoxTrace:
        seen, switches = self.sighting, (settings or DEFAULTS).handwriting
        return select((switches.look_closer and seen.closer) or seen.candidates, switches)

    def read_handwriting(self, settings: Settings | None = None) -> Result:
        characters = self._lafita.library.model("handwriting").architecture.characters
        kept, switches = self.trace_handwriting(settings).kept, (settings or DEFAULTS).handwriting
        return arrange_characters(kept, characters, self.size_wh, switches)
