"""What the training loop needs to know about a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from ..runtime.cards import ModelName
from .batches import Batches
from .photos import PhotoCache
from .recipe import Source


class Task(ABC):
    name: ClassVar[ModelName]
    learning_rate: ClassVar[float]
    adam_share: ClassVar[float] = 1
    """Beside Muon, AdamW's part of the rate. A class that is seldom seen needs small steps."""
    batch_sizes: dict[str, int]
    """By kind of device."""

    architecture: Any
    network: nn.Module

    @abstractmethod
    def __init__(self, architecture: dict[str, Any], fresh: bool) -> None:
        """Build the network; `fresh` says that no weights will be loaded into it."""

    def prepare(self, folders: Sequence[Path], device: torch.device) -> None:  # noqa: B027
        """Load any other model that this one stands on, from the first of `folders` that has it."""

    @abstractmethod
    def batches(self, sources: Sequence[Source], size: int, cache: PhotoCache) -> Batches: ...

    @abstractmethod
    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Named terms, whose sum is minimised."""

    @abstractmethod
    def validate(self, weights: Path, folder: Path, device: str) -> dict[str, float]:
        """Score the saved weights through the same code as `lafita evaluate`."""
