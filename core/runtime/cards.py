"""The card beside each weights file: what the model is, what it saw and how well it does."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

from ..errors import LafitaError

ModelName: TypeAlias = Literal["detector", "reader"]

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


def read_model(folder: Path, model: ModelName) -> tuple[Card, bytes]:
    """The card, and the bytes of the weights that it describes."""
    path = card_path(folder, model)
    try:
        card = parse_card(path.read_text(encoding="utf-8-sig"))
        weights = weights_path(folder, model).read_bytes()
    except OSError as error:
        raise LafitaError(f"cannot load the {model}: {error.filename}: {error.strerror}") from None
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise LafitaError(f"{path} is not a usable model card: {error}") from None
    if hashlib.sha256(weights).hexdigest() != card.sha256:
        raise LafitaError(
            f"{weights_path(folder, model)} is damaged or belongs to another card: "
            f"its hash is not the one in {path.name}"
        )
    return card, weights


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file so that an interruption leaves the old one or the new, never a part."""
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(content)
    os.replace(partial, path)
