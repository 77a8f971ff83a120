"""What a runner needs of every network."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from torch import Tensor, nn


class Network(nn.Module, ABC):
    @abstractmethod
    def outputs(self, pixels: Tensor, names: Sequence[str]) -> tuple[Tensor, ...]:
        """The named outputs, computing no more than they need."""
