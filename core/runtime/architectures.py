"""The sizes from which each network is built. A card stores one; the defaults are what ships."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ..errors import LafitaError
from ..settings import DETECTORS, DetectorName
from ..text.charset import DEFAULT_CHARACTERS, HANDWRITTEN_CHARACTERS
from .cards import Card, ModelName

MAP_STRIDE = 2
"""Input pixels along one side of a detector map's cell."""
PADDING = (124, 116, 104)
"""The colour that the detector is shown beyond a photo's edge."""
MAX_CROP_WIDTH = 8192
PATCH = 16
YOLO_STRIDES = (8, 16, 32)
CHARACTER_SIZE = 38
"""The longer side, in pixels, to which handwritten characters are scaled to be read."""
CLOSE_UP_SIDE = 48


class Traced(NamedTuple):
    """The outputs that can be compiled, with an input's shape, and that shape with -1 where it
    may vary. A decoder's loop ends by the data, which a trace cannot hold."""

    outputs: tuple[str, ...] = ()
    example: tuple[int, ...] = ()
    shape: tuple[int, ...] = ()


@dataclass(frozen=True)
class Architecture:
    @property
    def traced(self) -> Traced:
        return Traced()


@dataclass(frozen=True)
class DetectorArchitecture(Architecture):
    backbone: str = "resnet18.a1_in1k"
    decoders: tuple[DetectorName, ...] = DETECTORS
    crop: int = 320
    """The side of the squares that it trains on."""
    paper_losses: bool = False
    """Train on the papers' terms and weights alone."""
    pan_width: int = 64
    pan_level_width: int = 16
    segmenter_width: int = 128
    dilated: bool = False
    """The segmenter paper's layout: a backbone dilated to stride 8, and no skip connections."""
    attention: bool = True
    literal_attention: bool = False
    """Favour channels far from the mean map, as the paper's algorithm does against its prose."""
    kernel_ratio: float = 0.6
    max_inset: float | None = None
    """A kernel is its word inset by area × (1 − ratio²) ÷ perimeter, and by `max_inset` at most."""
    rim: float = 0.5
    rim_pixels: float = 0
    """The boundary class is a word's inner rim, `rim` × area ÷ perimeter + `rim_pixels` deep."""

    def __post_init__(self) -> None:
        if not self.decoders or not set(self.decoders) <= set(DETECTORS):
            raise LafitaError(f"decoders must be a list of some of {', '.join(DETECTORS)}")
        if self.dilated and "pan" in self.decoders:
            raise LafitaError("a dilated backbone cannot feed the pan decoder")
        if self.crop < 64 or self.crop % 32:
            raise LafitaError("crop must be a multiple of 32, and at least 64")

    @property
    def traced(self) -> Traced:
        return Traced(tuple(detector_outputs(self.decoders)), (1, 416, 448, 3), (1, -1, -1, 3))


@dataclass(frozen=True)
class ReadingArchitecture(Architecture):
    widest: ClassVar[float]
    """In heights. A decoder loses its place in a longer strip, so it is given that in pieces."""

    characters: str = DEFAULT_CHARACTERS
    order: str = "visual"
    """The order in which a decoder writes: `visual`, from left to right, or `logical`."""
    height: int = 32

    def __post_init__(self) -> None:
        if self.order not in ("visual", "logical"):
            raise LafitaError("order must be visual or logical")

    @property
    def rows(self) -> int:
        """Of the cells that a decoder attends over."""
        return 1

    def crop_width(self, aspect: float) -> int:
        """How wide a crop is read: a little stretched, so that narrow letters each get a frame."""
        return 16 * min(max(round(aspect * self.height / 16) + 1, 3), MAX_CROP_WIDTH // 16)


@dataclass(frozen=True)
class ReaderArchitecture(ReadingArchitecture):
    widest = 9

    channels: tuple[int, ...] = (64, 96, 160)
    width: int = 192
    heads: int = 6
    lstm: bool = False
    """Whether the encoder's layers are bidirectional LSTMs, not a Transformer's."""
    encoder_layers: int = 2
    decoder_layers: int = 1

    @property
    def traced(self) -> Traced:
        return Traced(("ctc",), (2, self.height, 64, 3), (-1, self.height, -1, 3))


@dataclass(frozen=True)
class PatchArchitecture(ReadingArchitecture):
    widest = 6

    width: int = 256
    heads: int = 8
    feed_forward: int = 1024
    layers: int = 4
    """In the encoder, and again in the decoder."""
    dropout: float = 0
    stretch: float = 1.5
    """Crops are widened by this much, so that a patch seldom holds more than a letter."""
    columns: int = 64
    steps: int = 48
    guide: bool = True
    """Train a CTC head on the encoder too. It is not used to read."""

    @property
    def rows(self) -> int:
        return self.height // PATCH

    def crop_width(self, aspect: float) -> int:
        return min(super().crop_width(aspect * self.stretch), PATCH * self.columns)


@dataclass(frozen=True)
class HeadsArchitecture(ReadingArchitecture):
    widest = 6

    detector: str = ""
    """The SHA-256 of the detector whose features the heads read."""
    features: int = 256
    width: int = 128
    heads: int = 8
    steps: int = 32

    @property
    def rows(self) -> int:
        return self.height // 8

    def crop_width(self, aspect: float) -> int:
        return 4 * self.height


@dataclass(frozen=True)
class HandwritingArchitecture(Architecture):
    characters: str = HANDWRITTEN_CHARACTERS
    widths: tuple[int, ...] = (16, 48, 96, 192, 128)
    """Channels at strides 2 to 32."""
    box_width: int = 32
    score_width: int = 16
    hidden: int = 384
    """The width of the head that names a box's character. With 0, each cell scores every class."""
    bifpn: bool = True
    gam: bool = True
    ema: bool = True

    @property
    def gates(self) -> tuple[str, ...]:
        return ("gam",) * self.gam + ("ema-s", "ema-m") * self.ema

    @property
    def traced(self) -> Traced:
        outputs = ("boxes", "strides", "scores", "classes", "chances", *self.gates)
        return Traced(outputs, (1, 96, 160), (1, -1, -1))


@dataclass(frozen=True)
class CloseUpArchitecture(Architecture):
    characters: str = HANDWRITTEN_CHARACTERS
    widths: tuple[int, ...] = (32, 64, 128, 256)
    """Channels at strides 2 to 16."""
    depths: tuple[int, ...] = (1, 2, 1)
    """Residual blocks at strides 4 to 16."""
    hidden: int = 384

    @property
    def traced(self) -> Traced:
        side = CLOSE_UP_SIDE
        return Traced(("chances",), (2, side, side), (-1, side, side))


ARCHITECTURES: dict[ModelName, type[Architecture]] = {
    "detector": DetectorArchitecture,
    "reader": ReaderArchitecture,
    "patch-reader": PatchArchitecture,
    "pan-heads": HeadsArchitecture,
    "handwriting": HandwritingArchitecture,
    "close-up": CloseUpArchitecture,
}


def detector_outputs(decoders: Collection[DetectorName]) -> list[str]:
    """The names of what these decoders give: each one's maps, and the segmenter's weights."""
    return [*sorted(decoders), *["attention"] * ("boundary" in decoders)]


def architecture_of(card: Card) -> Any:
    try:
        return ARCHITECTURES[card.model](**card.architecture)
    except (TypeError, KeyError) as error:
        raise LafitaError(f"the {card.model} has an unknown architecture: {error}") from None
