"""Draws batches from several folders at once, in worker processes where that helps."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ..arrays import Array
from ..errors import LafitaError
from .recipe import Source


class Batches(IterableDataset[dict[str, Array]]):
    def __init__(self, sources: Sequence[Source], size: int) -> None:
        if not sources:
            raise LafitaError("nothing to train on: give --data FOLDER or --recipe FILE")
        shares = np.array([source.share for source in sources])
        self.shares = shares / shares.sum()
        self.size = size
        self.seed = 0

    @abstractmethod
    def make(self, rng: Generator) -> dict[str, Array]:
        """One batch, with the pictures under `pixels`."""

    def pick_sources(self, rng: Generator, count: int | None = None) -> list[int]:
        """For each sample of a batch, the index of its source."""
        return list(rng.choice(len(self.shares), count or self.size, p=self.shares))

    def __iter__(self) -> Iterator[dict[str, Array]]:
        worker = get_worker_info()
        rng = np.random.default_rng([self.seed, worker.id if worker else 0])
        while True:
            yield self.make(rng)

    def feed(
        self, device: torch.device, workers: int | None, seed: int
    ) -> Iterator[dict[str, Tensor]]:
        """Batches on `device`; workers prepare and pin the next ones while it computes."""
        self.seed = seed
        cv2.setNumThreads(1)  # The cores are taken, and its threads would not survive a fork.
        if workers is None:
            cores = torch.get_num_threads()
            workers = max(cores - 1, 1) if device.type == "cuda" else cores // 8
        loader = DataLoader(
            self,
            batch_size=None,
            num_workers=workers,
            pin_memory=device.type == "cuda",
            prefetch_factor=4 if workers else None,
        )
        for batch in loader:
            yield {key: value.to(device, non_blocking=True) for key, value in batch.items()}


class PooledBatches(Batches):
    """Makes several batches at once, so that samples can be sorted or shuffled among them."""

    def __init__(self, sources: Sequence[Source], size: int) -> None:
        super().__init__(sources, size)
        self._ready: list[dict[str, Array]] = []

    @abstractmethod
    def make_pool(self, rng: Generator) -> list[dict[str, Array]]: ...

    def make(self, rng: Generator) -> dict[str, Array]:
        self._ready = self._ready or self.make_pool(rng)
        return self._ready.pop()
