"""Trains the backbone and both detection decoders together."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor

from ..evaluation.folders import evaluate_detectors
from ..networks.detector import DetectorNetwork
from ..pipeline import Lafita
from ..runtime.architectures import DetectorArchitecture
from ..runtime.devices import autocast
from .detector_data import DetectorBatches
from .detector_losses import pan_losses, segmenter_losses
from .photos import PhotoCache
from .recipe import Source
from .task import Task


class DetectorTask(Task):
    name = "detector"
    learning_rate = 1e-3
    batch_sizes: ClassVar = {"cpu": 8, "cuda": 64}

    def __init__(self, architecture: dict[str, Any], fresh: bool) -> None:
        self.architecture = DetectorArchitecture(**architecture)
        self.network = DetectorNetwork(self.architecture, pretrained=fresh)

    def batches(self, sources: Sequence[Source], size: int, cache: PhotoCache) -> DetectorBatches:
        return DetectorBatches(sources, size, self.architecture, cache)

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        with autocast(batch["pixels"].device):
            outputs = self.network(batch["pixels"])
        maps = {
            name: output.to(torch.float32, memory_format=torch.contiguous_format)
            for name, output in outputs.items()
        }
        return pan_losses(maps["pan"], batch) | segmenter_losses(maps["boundary"], batch)

    def validate(self, weights: Path, folder: Path, device: str) -> dict[str, float]:
        return evaluate_detectors(Lafita(weights, device, compiled=False), folder)
