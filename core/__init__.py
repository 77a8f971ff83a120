"""Lafita finds and reads Arabic and English text in photos, and Chinese handwriting."""

from .errors import ImageError, LafitaError
from .pipeline import Analysis, Lafita
from .results import Line, Result, Word
from .settings import BoundarySettings, HandwritingSettings, PanSettings, Settings

__all__ = [
    "Analysis",
    "BoundarySettings",
    "HandwritingSettings",
    "ImageError",
    "Lafita",
    "LafitaError",
    "Line",
    "PanSettings",
    "Result",
    "Settings",
    "Word",
]
