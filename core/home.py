"""Where a user's collections and fine-tuned models are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path

from .runtime.cards import MODELS, SHIPPED_WEIGHTS, holds


def home() -> Path:
    return Path(os.environ.get("LAFITA_HOME") or user_data_path("lafita", appauthor=False))


def default_weights() -> Path:
    return Path(os.environ.get("LAFITA_WEIGHTS") or SHIPPED_WEIGHTS)


def taught_weights() -> list[Path]:
    folders = sorted((home() / "weights").glob("[!.]*"))
    return [folder for folder in folders if any(holds(folder, model) for model in MODELS)]


def weights_name(folder: Path) -> str:
    return "Shipped" if folder.resolve() == SHIPPED_WEIGHTS else folder.resolve().name
