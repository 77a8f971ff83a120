"""Trains the close-up reader, on boxes cut from the pages that BGE-YOLO trains on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from ..arrays import Array
from ..handwriting.close_ups import cut_close_ups
from ..networks.close_up import CloseUpNetwork
from ..runtime.architectures import CloseUpArchitecture
from ..runtime.devices import autocast
from .balance import Balance
from .batches import PooledBatches
from .handwriting_data import PageMaker
from .handwriting_task import HandwritingTask
from .photos import PhotoCache
from .recipe import Source
from .task import Task

PAGE, CHARACTER = (448, 224), 46
"""Pixels. Characters are drawn about as large as they will be shown."""
MIXED_BATCHES = 8
NARROW_PAIRS, OTHER_FALSE = 0.5, 0.025
"""The shares of possible wrong boxes that are shown. A pair that could pass for one is hardest."""


class CloseUpBatches(PooledBatches):
    def __init__(
        self, sources: Sequence[Source], size: int, characters: str, cache: PhotoCache
    ) -> None:
        super().__init__(sources, size)
        self.pages = PageMaker(sources, characters, CHARACTER, cache)

    def make_pool(self, rng: Generator) -> list[dict[str, Array]]:
        """A page has one pen and one paper, so many are shuffled together."""
        parts, count = [], 0
        while count < MIXED_BATCHES * self.size:
            parts.append(self._cut(self.pick_sources(rng, 1)[0], rng))
            count += len(parts[-1][0])
        pixels, classes = map(np.concatenate, zip(*parts, strict=True))
        order = rng.permutation(count)[: MIXED_BATCHES * self.size].reshape(MIXED_BATCHES, -1)
        return [{"pixels": pixels[rows], "classes": classes[rows]} for rows in order]

    def _cut(self, source: int, rng: Generator) -> tuple[Array, Array]:
        grey, boxes, text = self.pages.page(source, PAGE, rng)
        if text:
            sizes = boxes[:, 2:] - boxes[:, :2]
            unit, false = float(np.quantile(sizes.max(1), 0.6)), _false_boxes(boxes, rng)
            boxes = boxes + 0.025 * rng.standard_normal(boxes.shape) * np.tile(sizes, 2)
        else:
            unit, middles = CHARACTER, np.multiply(PAGE, rng.uniform(0.2, 0.8, (8, 2)))
            halves = CHARACTER * rng.uniform(0.2, 0.6, middles.shape)
            false = np.hstack([middles - halves, middles + halves])
        none = [len(self.pages.numbers)] * len(false)
        classes = np.array([*(self.pages.numbers[character] for character in text), *none])
        return cut_close_ups(grey, np.vstack([boxes, false]), unit), classes


def _false_boxes(boxes: Array, rng: Generator) -> Array:
    """The mistakes that a detector makes: two neighbours as one, and part of a character."""
    joined = np.hstack(
        [np.minimum(boxes[:-1], boxes[1:])[:, :2], np.maximum(boxes[:-1], boxes[1:])[:, 2:]]
    )
    sizes = boxes[:, 2:] - boxes[:, :2]
    usual, spans = np.median(sizes.max(1)), (joined[:, 2:] - joined[:, :2]).max(1)
    large = sizes.max(1) > 0.6 * usual
    near = (spans < 1.75 * usual) & large[:-1] & large[1:]
    parts = boxes[large & (sizes[:, 0] > 0.7 * usual)]
    widths, side = parts[:, 2] - parts[:, 0], 2 * int(rng.integers(2))
    parts[:, side] += (1 - side) * widths * rng.uniform(0.35, 0.65, len(parts))
    chances = near * np.where(spans < 1.35 * usual, NARROW_PAIRS, OTHER_FALSE)
    return np.vstack(
        [joined[rng.random(len(joined)) < chances], parts[rng.random(len(parts)) < OTHER_FALSE]]
    )


class CloseUpTask(Task):
    name = "close-up"
    learning_rate = 2e-3
    adam_share = 0.1
    validate = HandwritingTask.validate

    def __init__(self, architecture: dict[str, Any], fresh: bool) -> None:
        self.architecture = CloseUpArchitecture(**architecture)
        self.network = CloseUpNetwork(self.architecture)
        self.batch_sizes = {"cpu": 448, "cuda": 2048}

    def batches(self, sources: Sequence[Source], size: int, cache: PhotoCache) -> CloseUpBatches:
        batches = CloseUpBatches(sources, size, self.architecture.characters, cache)
        self._balanced = Balance(batches.pages)
        return batches

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        with autocast(batch["pixels"].device):
            logits = self.network(batch["pixels"])
        logits = self._balanced(logits, batch["classes"])
        return {"class": F.cross_entropy(logits, batch["classes"], label_smoothing=0.1)}
