"""Lafita finds and reads Arabic and English text in photos."""

from .errors import ImageError, LafitaError
from .pipeline import Analysis, Lafita
from .results import Line, Result, Word
from .settings import BoundarySettings, PanSettings, Settings

__all__ = [
    "Analysis",
    "BoundarySettings",
    "ImageError",
    "Lafita",
    "LafitaError",
    "Line",
    "PanSettings",
    "Result",
    "Settings",
    "Word",
]
