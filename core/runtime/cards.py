"""The card beside each weights file: what the model is, what it saw and how well it does."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from ..errors import LafitaError

ModelName: TypeAlias = Literal[
    "detector", "reader", "patch-reader", "pan-heads", "handwriting", "close-up"
]
MODELS: tuple[ModelName, ...] = get_args(ModelName)
HANDWRITING_MODELS: tuple[ModelName, ...] = ("handwriting", "close-up")

FORMAT = 1
SHIPPED_WEIGHTS = Path(__file__).resolve().parents[2] / "weights"
SAMPLES = SHIPPED_WEIGHTS.with_name("samples")


@dataclass(frozen=True)
class DataCredit:
    name: str
    credit: str = "not stated"
    terms: str = "not stated"


@dataclass(frozen=True)
class Card:
    model: ModelName
    architecture: dict[str, Any]
    sha256: str = ""
    notes: tuple[str, ...] = ()
    training_data: tuple[DataCredit, ...] = ()
    training_minutes: float = 0.0
    training_samples: int = 0
    training_devices: tuple[str, ...] = ()
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    """Percentages by folder and measure."""


def weights_path(folder: Path, model: ModelName) -> Path:
    return folder / f"{model}.safetensors"


def card_path(folder: Path, model: ModelName) -> Path:
    return folder / f"{model}.json"


def holds(folder: Path, model: ModelName) -> bool:
    return any(path(folder, model).exists() for path in (weights_path, card_path))


def parse_card(text: str) -> Card:
    fields = json.loads(text)
    if (version := fields.pop("format")) != FORMAT:
        raise ValueError(f"it has format {version}, and this release reads format {FORMAT}")
    fields["training_data"] = tuple(DataCredit(**item) for item in fields["training_data"])
    for name in ("notes", "training_devices"):
        fields[name] = tuple(fields[name])
    return Card(**fields)


def format_card(card: Card) -> str:
    return json.dumps({"format": FORMAT, **asdict(card)}, ensure_ascii=False, indent=2) + "\n"


def read_card(folder: Path, model: ModelName) -> Card:
    path = card_path(folder, model)
    try:
        return parse_card(_read(path, model).decode("utf-8-sig"))
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise LafitaError(f"{path} is not a usable model card: {error}") from None


def _read(path: Path, model: ModelName) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise LafitaError(f"cannot load the {model}: {path}: {error.strerror}") from None


def read_model(folder: Path, model: ModelName) -> tuple[Card, bytes]:
    """The card, and the bytes of the weights that it describes."""
    card, weights = read_card(folder, model), _read(weights_path(folder, model), model)
    if hashlib.sha256(weights).hexdigest() != card.sha256:
        raise LafitaError(
            f"{weights_path(folder, model)} is damaged or belongs to another card: "
            f"its hash is not the one in {model}.json"
        )
    return card, weights


def read_detector_for_heads(folders: Iterable[Path], sha256: str) -> tuple[Card, bytes]:
    """The first detector in `folders` or, given a hash, the one that has it."""
    for folder in folders:
        if holds(folder, "detector") and sha256 in ("", read_card(folder, "detector").sha256):
            return read_model(folder, "detector")
    raise LafitaError(
        f"the PAN++ heads need the detector whose hash starts {sha256[:12]}: "
        "put it beside them, or train new heads with `lafita train pan-heads`"
    )


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file so that an interruption leaves the old one or the new, never a part."""
    partial = path.with_name(f"{path.name}.{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)
