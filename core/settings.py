"""Every choice that changes what is read. None of them needs the detector to run again."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from .errors import LafitaError

DetectorName: TypeAlias = Literal["pan", "boundary"]
ReaderName: TypeAlias = Literal["ctc", "transformer"]

DETECTORS: tuple[DetectorName, ...] = get_args(DetectorName)
READERS: tuple[ReaderName, ...] = get_args(ReaderName)


@dataclass(frozen=True)
class BoundarySettings:
    protect_small: bool = True
    """Spare regions that dilating their boundary would erase."""
    dilation: int = 1
    """Map cells by which boundaries are thickened; 0 turns the step off."""
    regrow: bool = True
    """Grow each region back by the boundary that was taken off it."""
    min_score: float = 0.7


@dataclass(frozen=True)
class PanSettings:
    aggregate: bool = True
    """Grow kernels through the text map."""
    embedding_test: bool = True
    """Refuse a cell whose embedding is far from its kernel's."""
    min_score: float = 0.7


@dataclass(frozen=True)
class Settings:
    detector: DetectorName = "pan"
    reader: ReaderName = "ctc"
    boundary: BoundarySettings = BoundarySettings()
    pan: PanSettings = PanSettings()
    min_confidence: float = 0.6
    """Leave out words of whose letters the reader is, on average, less sure than this."""

    def __post_init__(self) -> None:
        for name, value, known in (
            ("detector", self.detector, DETECTORS),
            ("reader", self.reader, READERS),
        ):
            if value not in known:
                raise LafitaError(f"unknown {name} {value!r}: use {' or '.join(known)}")


DEFAULTS = Settings()
