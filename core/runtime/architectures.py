"""The sizes from which each network is built. A card stores one; the defaults are what ships."""

from dataclasses import dataclass

from ..errors import LafitaError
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
    pan_width: int = 64
    pan_level_width: int = 16
    segmenter_width: int = 128
    attention: bool = True
    kernel_ratio: float = 0.6
    """PAN++'s r: a kernel is its word inset by area × (1 − r²) ÷ perimeter."""
    rim: float = 0.5
    """The boundary class is a word's inner rim, this × area ÷ perimeter deep."""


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


def architecture_of(card: Card) -> DetectorArchitecture | ReaderArchitecture:
    kind = DetectorArchitecture if card.model == "detector" else ReaderArchitecture
    try:
        return kind(**card.architecture)
    except TypeError as error:
        raise LafitaError(f"the {card.model} has an unknown architecture: {error}") from None
