"""Runs the detector again, closer or further off, when a photo's text is very small or large."""

from collections.abc import Collection

import cv2
import numpy as np

from .arrays import Pixels
from .geometry import fill
from .postprocess.trace import Maps, Region
from .runtime.architectures import MAP_STRIDE
from .runtime.models import Detector
from .settings import DetectorName, Settings

CLOSER, FURTHER = 2.0, 0.35
# Word heights, in pixels of the detector's input:
SMALL = 14
LARGE = 110
"""A word this high may be a piece of one that is too high to be seen whole."""
TOO_LARGE = 150
MIN_SMALL_WORDS = 4


def detect(
    detector: Detector, pixels: Pixels, names: Collection[DetectorName]
) -> dict[DetectorName, Maps]:
    """Each decoder's maps. Each decides for itself, so its maps do not depend on `names`."""

    def regions(name: DetectorName, maps: Maps) -> tuple[Region, ...]:
        return detector.trace(maps, Settings(detector=name)).regions

    best = detector.maps(pixels, names)
    heights = {
        name: np.array([_height(region, maps) for region in regions(name, maps)])
        for name, maps in best.items()
    }
    large = [name for name in names if not heights[name].size or heights[name].max() > LARGE]
    for name, far in (detector.maps(pixels, large, FURTHER) if large else {}).items():
        best[name] = _take_large_words(best[name], far, regions(name, far))
    # Looking closer pays only if the photo has detail that the first pass left out.
    small = [
        name
        for name in names
        if best[name].cell_wh[0] > 1.5 * MAP_STRIDE
        and (heights[name] < SMALL).sum() >= MIN_SMALL_WORDS
    ]
    for name, near in (detector.maps(pixels, small, CLOSER) if small else {}).items():
        best[name] = _take_large_words(near, best[name], regions(name, best[name]))
    return best


def _height(region: Region, maps: Maps) -> float:
    return min(region.strip.height, region.strip.length) * MAP_STRIDE / maps.cell_wh[1]


def _take_large_words(fine: Maps, coarse: Maps, found: tuple[Region, ...]) -> Maps:
    """The fine maps, but the coarse ones around each word that is too large for the fine."""
    large = [region for region in found if _height(region, fine) > TOO_LARGE]
    if not large:
        return fine
    taken = np.zeros(fine.values.shape[1:], np.uint8)
    for region in large:
        fill(taken, region.strip.padded(0.15, 0.05).polygon / fine.cell_wh, 1)
    enlarged = np.stack([cv2.resize(channel, taken.shape[::-1]) for channel in coarse.values])
    return Maps(np.where(taken, enlarged, fine.values), fine.cell_wh)
