"""The sizes from which each network is built. A card stores one; the defaults are what ships."""

from collections.abc import Collection
from dataclasses import dataclass

from ..errors import LafitaError
from ..settings import DETECTORS, DetectorName
from ..text.charset import DEFAULT_CHARACTERS
from .cards import Card

MAP_STRIDE = 2
"""Input pixels along one side of a detector map's cell."""
PADDING = (124, 116, 104)
"""The colour that the detector is shown beyond a photo's edge."""
MAX_CROP_WIDTH = 8192


@dataclass(frozen=True)
class DetectorArchitecture:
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


@dataclass(frozen=True)
class ReaderArchitecture:
    characters: str = DEFAULT_CHARACTERS
    order: str = "visual"
    """The order in which both heads emit characters: left to right across the crop."""
    height: int = 32
    channels: tuple[int, ...] = (64, 96, 160)
    width: int = 192
    heads: int = 6
    encoder_layers: int = 2
    decoder_layers: int = 1

    def crop_width(self, aspect: float) -> int:
        """How wide a crop is read: a little stretched, so that narrow letters each get a frame."""
        return 16 * min(max(round(aspect * self.height / 16) + 1, 3), MAX_CROP_WIDTH // 16)


def detector_outputs(decoders: Collection[DetectorName]) -> list[str]:
    """The names of what these decoders give: each one's maps, and the segmenter's weights."""
    return [*sorted(decoders), *["attention"] * ("boundary" in decoders)]


def architecture_of(card: Card) -> DetectorArchitecture | ReaderArchitecture:
    kind = DetectorArchitecture if card.model == "detector" else ReaderArchitecture
    try:
        return kind(**card.architecture)
    except TypeError as error:
        raise LafitaError(f"the {card.model} has an unknown architecture: {error}") from None
