"""Trains the backbone and its detection decoders together."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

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

LOSSES = {"pan": pan_losses, "boundary": segmenter_losses}


class DetectorTask(Task):
    name = "detector"
    learning_rate = 1e-3

    def __init__(self, architecture: dict[str, Any], fresh: bool) -> None:
        self.architecture = DetectorArchitecture(**architecture)
        self.network = DetectorNetwork(self.architecture, pretrained=fresh)
        # Larger crops come fewer at a time, so that memory stays about the same.
        fewer = (DetectorArchitecture.crop / self.architecture.crop) ** 2
        self.batch_sizes = {"cpu": max(round(8 * fewer), 2), "cuda": max(round(64 * fewer), 2)}

    def batches(self, sources: Sequence[Source], size: int, cache: PhotoCache) -> DetectorBatches:
        return DetectorBatches(sources, size, self.architecture, cache)

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        with autocast(batch["pixels"].device):
            outputs = self.network(batch["pixels"], self.architecture.decoders)
        losses: dict[str, Tensor] = {}
        for name in self.architecture.decoders:
            maps = outputs[name].to(torch.float32, memory_format=torch.contiguous_format)
            losses |= LOSSES[name](maps, batch, self.architecture.paper_losses)
        return losses

    def validate(self, weights: Path, folder: Path, device: str) -> dict[str, float]:
        return evaluate_detectors(Lafita(weights, device, compiled=False), folder)
