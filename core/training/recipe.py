"""A recipe says what a model trains on, and how."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import LafitaError
from ..runtime.cards import DataCredit


@dataclass(frozen=True)
class Source:
    folder: Path
    credit: DataCredit
    share: float = 1.0
    """How often it is drawn from, relative to the other sources."""
    caseless: bool = False
    """Whether its transcriptions are unreliable about letter case."""


@dataclass(frozen=True)
class Recipe:
    data: tuple[Source, ...] = ()
    validate: tuple[Path, ...] = ()
    architecture: dict[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    learning_rate: float | None = None
    muon: bool = False
    """Whether hidden layers learn by Muon, which needs fewer samples, instead of AdamW."""


def read_recipe(path: Path) -> Recipe:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Recipe(
            data=tuple(make_source(**item) for item in table.pop("data", ())),
            validate=tuple(_folder(name) for name in table.pop("validate", ())),
            notes=tuple(table.pop("notes", ())),
            **table,
        )
    except (ValueError, TypeError) as error:
        raise LafitaError(f"{path} is not a usable recipe: {error}") from None


def make_source(folder: str, share: float = 1.0, caseless: bool = False, **credit: str) -> Source:
    if not share > 0:
        raise ValueError(f"the share of {folder} must be above 0")
    path = _folder(folder)
    return Source(path, DataCredit(**{"name": short_name(path), **credit}), share, caseless)


def short_name(folder: Path) -> str:
    """Enough of a path to tell folders apart on a card that will be shared."""
    return "/".join(folder.resolve().parts[1:][-2:])


def _folder(name: str) -> Path:
    return Path(os.path.expandvars(name)).expanduser()
