"""Trains BGE-YOLO."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from ..evaluation.folders import evaluate
from ..networks.yolo import YoloNetwork
from ..pipeline import Lafita
from ..runtime.architectures import HandwritingArchitecture
from ..runtime.devices import autocast
from .balance import Balance
from .handwriting_data import HandwritingBatches
from .photos import PhotoCache
from .recipe import Source
from .task import Task
from .yolo_losses import detection_losses, false_boxes

CLASS_WEIGHT, SCORE_WEIGHT = 2, 2
FALSE_SHARE = 0.04
"""Wrong boxes that the class head is taught to refuse, for each true one."""


class HandwritingTask(Task):
    name = "handwriting"
    learning_rate = 2e-3
    adam_share = 0.2
    network: YoloNetwork

    def __init__(self, architecture: dict[str, Any], fresh: bool) -> None:
        self.architecture = HandwritingArchitecture(**architecture)
        self.network = YoloNetwork(self.architecture)
        self.batch_sizes = {"cpu": 12, "cuda": 96}

    def batches(
        self, sources: Sequence[Source], size: int, cache: PhotoCache
    ) -> HandwritingBatches:
        batches = HandwritingBatches(sources, size, self.architecture.characters, cache)
        self._balanced = Balance(batches.pages)
        return batches

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """`boxes` is (N, G, 4), and `classes` (N, G), with -1 where a picture has fewer."""
        boxes, classes, namer = batch["boxes"], batch["classes"], self.network.namer
        with autocast(boxes.device):
            cells = self.network(batch["pixels"])
        predicted = cells.boxes()
        channels = torch.zeros_like(classes) if namer else classes.clamp(min=0)
        losses = detection_losses(cells, predicted, boxes, channels)
        if not namer:
            return losses

        images, numbers = (classes >= 0).nonzero(as_tuple=True)
        true = boxes[images, numbers]
        true = true + 0.045 * torch.randn_like(true) * (true[:, 2:] - true[:, :2]).repeat(1, 2)
        more, false = false_boxes(cells, predicted, boxes, int(FALSE_SHARE * len(true)) + 2)
        with autocast(boxes.device):
            logits = namer(cells.levels, torch.cat([images, more]), torch.cat([true, false]))
        wanted = torch.cat([classes[images, numbers], torch.full_like(more, logits.shape[1] - 1)])
        losses["score"] = SCORE_WEIGHT * losses["score"]
        logits = self._balanced(logits, wanted)
        return losses | {"class": CLASS_WEIGHT * F.cross_entropy(logits, wanted)}

    def validate(self, weights: Path, folder: Path, device: str) -> dict[str, float]:
        return evaluate(Lafita(weights, device, compiled=False), folder, task="handwriting").scores
