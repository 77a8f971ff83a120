"""Chooses how closely the detector looks: once all over, then wherever the text needs it."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from .arrays import Pixels
from .geometry import fill
from .images import resize
from .postprocess.trace import Maps, Region
from .runtime.architectures import MAP_STRIDE
from .runtime.detector import Detector
from .settings import DetectorName, Settings

PIXEL_BUDGET = 720_000
"""The most pixels that the detector is shown in its first pass."""
MAX_FIXED_PIXELS = 4_000_000
MAX_ENLARGEMENT = 1.5
MAX_SIDE = 4096
FURTHER, CLOSER = 0.35, (2, 4)
TILE, OVERLAP = 576, 32
# Word heights, in pixels of the detector's input:
SMALL = 14
LARGE = 110
"""A word this high may be a piece of one that is too high to be seen whole."""
TOO_LARGE = 150


def detection_size(size_wh: tuple[int, int], zoom: float = 1) -> tuple[int, int]:
    """The size at which a photo is first searched for text, times `zoom`."""
    return _size(size_wh, MAX_ENLARGEMENT, PIXEL_BUDGET, zoom)


def detect(
    detector: Detector, pixels: Pixels, names: Collection[DetectorName], input_size: int | None
) -> dict[DetectorName, Maps]:
    """Each decoder's maps. Each decides for itself, so its maps do not depend on `names`."""
    size = (pixels.shape[1], pixels.shape[0])
    if input_size:
        return detector.maps(pixels, names, _size(size, input_size / min(size), MAX_FIXED_PIXELS))

    def regions(name: DetectorName, maps: Maps) -> tuple[Region, ...]:
        return detector.trace(maps, Settings(detector=name)).regions

    def tallest(name: DetectorName) -> float:
        return max((_height(r, best[name]) for r in regions(name, best[name])), default=math.inf)

    best = detector.maps(pixels, names, detection_size(size))
    if large := [name for name in names if tallest(name) > LARGE]:
        for name, far in detector.maps(pixels, large, detection_size(size, FURTHER)).items():
            too_large = [r for r in regions(name, far) if _height(r, best[name]) > TOO_LARGE]
            best[name] = _keep(best[name], far, too_large)

    seen = detection_size(size)[0]
    for zoom in CLOSER:
        closer = detection_size(size, min(zoom, size[0] / detection_size(size)[0]))
        if closer[0] < 1.45 * seen:  # The photo has little detail that was not seen.
            break
        # A photo in which nothing was found is searched all over, once.
        wanted = {
            name: _tiles(regions(name, maps), maps, size, closer, everywhere=zoom == CLOSER[0])
            for name, maps in best.items()
        }
        for name, near in _look_closer(detector, pixels, best, wanted, closer).items():
            settled = [r for r in regions(name, best[name]) if _height(r, best[name]) > 3 * SMALL]
            best[name] = _keep(near, best[name], settled)
        seen = closer[0]
    return best


def _size(size_wh: tuple[int, int], scale: float, budget: int, zoom: float = 1) -> tuple[int, int]:
    width, height = size_wh
    scale = zoom * min(scale, math.sqrt(budget / (width * height)), MAX_SIDE / max(size_wh))
    return max(32, 32 * round(width * scale / 32)), max(32, 32 * round(height * scale / 32))


def _height(region: Region, maps: Maps) -> float:
    return min(region.strip.height, region.strip.length) * MAP_STRIDE / maps.cell_wh[1]


def _tiles(
    found: Collection[Region],
    maps: Maps,
    size_wh: tuple[int, int],
    closer_wh: tuple[int, int],
    everywhere: bool,
) -> set[tuple[int, int]]:
    """The corners, in the photo at `closer_wh`, of the tiles that hold or adjoin small words."""
    boxes = [np.array([(0, 0), size_wh])] * (everywhere and not found)
    boxes += [r.strip.padded(3, 3).polygon for r in found if _height(r, maps) < SMALL]
    corners: set[tuple[int, int]] = set()
    for points in boxes:
        inside = (points * closer_wh / size_wh).clip(0, np.subtract(closer_wh, 1))
        (left, top), (right, bottom) = (inside.min(0) // TILE).astype(int), inside.max(0) + 1
        across, down = range(left * TILE, int(right), TILE), range(top * TILE, int(bottom), TILE)
        corners.update(product(across, down))
    return corners


def _look_closer(
    detector: Detector,
    pixels: Pixels,
    coarse: dict[DetectorName, Maps],
    wanted: dict[DetectorName, set[tuple[int, int]]],
    closer_wh: tuple[int, int],
) -> dict[DetectorName, Maps]:
    """The coarse maps enlarged, with each wanted tile replaced by what the detector sees there."""
    cells = (closer_wh[0] // MAP_STRIDE, closer_wh[1] // MAP_STRIDE)
    fine = {name: _enlarged(coarse[name], cells) for name, tiles in wanted.items() if tiles}
    shown = resize(pixels, closer_wh) if fine else pixels
    for x, y in set().union(*wanted.values()):
        left, top = max(x - OVERLAP, 0), max(y - OVERLAP, 0)
        tile = shown[top : y + TILE + OVERLAP, left : x + TILE + OVERLAP]
        names = [name for name in fine if (x, y) in wanted[name]]
        for name, maps in detector.maps(tile, names, (tile.shape[1], tile.shape[0])).items():
            fine[name].values[_window(x, y)] = maps.values[_window(x - left, y - top)]
    return fine


def _window(x: int, y: int) -> tuple[slice, ...]:
    return slice(None), *(slice(at // MAP_STRIDE, (at + TILE) // MAP_STRIDE) for at in (y, x))


def _enlarged(maps: Maps, cells_wh: tuple[int, int]) -> Maps:
    _, rows, columns = maps.values.shape
    values = np.empty((len(maps.values), *cells_wh[::-1]), np.float32)
    for channel, target in zip(maps.values, values, strict=True):
        cv2.resize(channel, cells_wh, target)
    cell = (maps.cell_wh[0] * columns / cells_wh[0], maps.cell_wh[1] * rows / cells_wh[1])
    return replace(maps, values=values, cell_wh=cell)


def _keep(fine: Maps, coarse: Maps, words: Iterable[Region]) -> Maps:
    """The fine maps, but the coarse ones around each of `words`."""
    taken = np.zeros(fine.values.shape[1:], np.uint8)
    for region in words:
        fill(taken, region.strip.padded(0.15, 0.05).polygon / fine.cell_wh, 1)
    if not taken.any():
        return fine
    merged = _enlarged(coarse, (len(taken[0]), len(taken))).values
    np.copyto(merged, fine.values, where=taken == 0)
    return replace(fine, values=merged)
