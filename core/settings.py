"""Every choice that changes what is read. Only `input_size` makes the detector run again."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeAlias, get_args

from .errors import LafitaError

DetectorName: TypeAlias = Literal["pan", "boundary"]
ReaderName: TypeAlias = Literal["ctc", "transformer", "patch", "pan-lstm", "pan-bilstm"]
TaskName: TypeAlias = Literal["photo", "crop", "handwriting"]

TASKS: tuple[TaskName, ...] = get_args(TaskName)
DETECTORS: tuple[DetectorName, ...] = get_args(DetectorName)
READERS: tuple[ReaderName, ...] = get_args(ReaderName)
INPUT_SIZES = (320, 480, 640, 736, 896, 1088, 1280, 1536)


def _between(low: float, high: float, default: float) -> Any:
    return field(default=default, metadata={"range": (low, high)})


def _one_of(choices: tuple[object, ...], default: object) -> Any:
    return field(default=default, metadata={"choices": choices})


class _Checked:
    """Refuses a value that is not of its default's kind, or is outside its field's limits."""

    def __post_init__(self: Any) -> None:
        for item in fields(self):
            value, kind = getattr(self, item.name), type(item.default)
            if choices := item.metadata.get("choices"):
                usable, wanted = value in choices, "one of " + ", ".join(map(str, choices))
            elif limits := item.metadata.get("range"):
                usable = isinstance(value, kind | int) and limits[0] <= value <= limits[1]
                wanted = f"a {'whole ' * (kind is int)}number from {limits[0]} to {limits[1]}"
            else:
                usable = isinstance(value, kind)
                wanted = "true or false" if kind is bool else f"a {kind.__name__}"
            if not usable:
                raise LafitaError(f"{item.name} must be {wanted}, not {value!r}")


@dataclass(frozen=True, kw_only=True)
class OutlineSettings(_Checked):
    """The last steps, which the two detectors have in common."""

    filter: bool = True
    min_score: float = _between(0, 1, 0.7)
    """The least mean probability of text in a region."""
    min_area: int = _between(0, 200, 10)
    """Map cells."""
    sure_score: float = _between(0, 1, 0.85)
    """A region with this score stays, marked as unread, even if the reader cannot read it."""
    polygons: bool = True
    """Follow curved text; otherwise every outline is a rotated rectangle."""


@dataclass(frozen=True, kw_only=True)
class BoundarySettings(OutlineSettings):
    # Its scores are of a word's inside alone, so they run higher; and specks grow a rim.
    min_score: float = _between(0, 1, 0.8)
    min_area: int = _between(0, 200, 30)
    sure_score: float = _between(0, 1, 0.9)

    split: bool = True
    """Keep boundaries apart from text; otherwise they count as text."""
    boundary_weight: float = _between(0.25, 4, 1.0)
    """Multiplies the boundary's probability before each cell takes its likeliest class."""
    protect_small: bool = True
    protect_below: float = _between(0, 1, 0.35)
    """A piece of text is spared if dilation would leave less than this share of it."""
    dilate: bool = True
    dilation: int = _between(1, 8, 1)
    """Map cells by which boundaries are thickened."""
    subtract: bool = True
    label: bool = True
    """Grow each piece back apart from the others; otherwise pieces that then touch become one."""
    diagonals: bool = False
    """Whether cells that touch at a corner are connected."""
    regrow: bool = True
    regrow_scale: float = _between(0, 2, 0.9)
    """Multiplies the depth that dilation and the boundary took from each region."""


@dataclass(frozen=True, kw_only=True)
class PanSettings(OutlineSettings):
    text_threshold: float = _between(0.05, 0.95, 0.5)
    kernel_threshold: float = _between(0.05, 0.95, 0.5)
    min_kernel: int = _between(1, 50, 3)
    """Map cells. A smaller kernel is noise, and would split the word that it lies in."""
    aggregate: bool = True
    """Grow kernels through the text map."""
    embedding_test: bool = True
    embedding_distance: float = _between(0.5, 6, 1.5)
    """A kernel refuses a cell whose embedding is further than this from its own."""
    reclaim: bool = True
    """Then let the nearest word take the cells that every kernel refused, so none is clipped."""
    embedding_ratio: int = _between(1, 1024, 1)
    """Test only kernels that share a patch of text with one this many times larger or smaller."""


@dataclass(frozen=True, kw_only=True)
class HandwritingSettings(_Checked):
    min_box_score: float = _between(0.05, 0.95, 0.15)
    suppress: bool = True
    """Non-maximum suppression: a box removes the weaker ones that overlap it."""
    max_overlap: float = _between(0.05, 0.95, 0.4)
    """The IoU above which it does."""
    drop_nested: bool = True
    """It also removes those that lie mostly inside it or around it, such as its radicals."""
    vote: bool = True
    """The boxes that it removed help to place it and to name its character."""
    drop_strays: bool = True
    """Leave out a line whose boxes and characters are, on the whole, doubtful."""
    prefer_words: bool = True
    """Among a box's likeliest characters, favour common ones and those that make words."""
    look_closer: bool = True
    """A second network names and scores each box again, from the box's own pixels."""


@dataclass(frozen=True)
class Settings(_Checked):
    detector: DetectorName = _one_of(DETECTORS, "pan")
    reader: ReaderName = _one_of(READERS, "ctc")
    boundary: BoundarySettings = BoundarySettings()
    pan: PanSettings = PanSettings()
    min_confidence: float = _between(0, 1, 0.5)
    """A word is not read if the reader is, on average, less sure of its letters than this."""
    input_size: int | None = _one_of((None, *INPUT_SIZES), None)
    """The photo's shorter side as the detector sees it. None chooses by the size of the text."""
    beam_search: bool = True
    """Search a doubtful word's other readings, and prefer common words among them."""
    straighten: bool = True
    """Cut each word along its outline; otherwise cut the level rectangle around it."""
    language_step: bool = False
    """Let a language model choose among the readings that beam search found."""
    handwriting: HandwritingSettings = HandwritingSettings()


DEFAULTS = Settings()
