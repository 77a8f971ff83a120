"""Keeps a photo's maps on disk, so that other settings can be replayed without the detector."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Mask
from ..pipeline import Analysis, Lafita
from ..postprocess.trace import Maps
from ..runtime.cards import write_whole
from ..settings import DetectorName, Settings

BUDGET_BYTES = 2_000_000_000
_BLANK = {"pan": (-9, -9, 0, 0, 0, 0), "boundary": (9, 0, 0)}


class MapCache:
    """Keeps only the cells that some setting could take for text. It is safe to delete."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def analyse(self, lafita: Lafita, photo: Path, settings: Settings) -> Analysis:
        analysis = lafita.analyse(photo)
        name = f"{photo.name[:32]}-{lafita.detector.card.sha256[:16]}-{settings.input_size}.npz"
        try:
            with np.load(self._folder / name) as file:
                analysis.restore(settings, {n: _unpack(n, file) for n in analysis.detectors})
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            arrays: dict[str, Any] = {}
            for detector in analysis.detectors:
                maps = analysis.maps(Settings(detector, input_size=settings.input_size))
                kept = _may_be_text(detector, maps)
                arrays |= {f"{detector} cell": np.array(maps.cell_wh), f"{detector} kept": kept}
                arrays[f"{detector} values"] = maps.values[:, kept]
            with suppress(OSError):  # Without a cache, a replay is only slower.
                self._folder.mkdir(exist_ok=True)
                np.savez(content := io.BytesIO(), **arrays)
                write_whole(self._folder / name, content.getvalue())
        return analysis

    def trim(self) -> None:
        """Drop the oldest maps beyond the budget."""
        with suppress(OSError):
            files = sorted(
                ((f.stat().st_mtime, f.stat().st_size, f) for f in self._folder.iterdir()),
                reverse=True,
            )
            for (_, _, path), total in zip(
                files, np.cumsum([size for _, size, _ in files]), strict=True
            ):
                if total > BUDGET_BYTES:
                    path.unlink()


def _may_be_text(detector: DetectorName, maps: Maps) -> Mask:
    """At the lowest text threshold, or the highest boundary weight."""
    if detector == "pan":
        return maps.values[0] > -3
    return maps.values[1:].max(0) > maps.values[0] - 1.5


def _unpack(detector: DetectorName, file: np.lib.npyio.NpzFile) -> Maps:
    kept = file[f"{detector} kept"]
    values = np.tile(np.array(_BLANK[detector], np.float32)[:, None, None], (1, *kept.shape))
    values[:, kept] = file[f"{detector} values"]
    across, down = file[f"{detector} cell"].tolist()
    return Maps(values, (across, down))
