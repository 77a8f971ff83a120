"""What the readers share: decoders that write a character a step, and how they are taught."""

import math
import threading
from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..text.charset import BLANK
from .network import Network


class Lesson(NamedTuple):
    """Logits by name of loss: (N, frames, classes) for CTC, and (N, L, classes) for decoders."""

    aligned: dict[str, Tensor]
    written: dict[str, Tensor]


class Writer(nn.Module):
    """A decoder. `memory` is (N, cells, width), and `previous` (N, L) starts with a blank."""

    @abstractmethod
    def decode(self, memory: Tensor, previous: Tensor) -> Tensor:
        """Logits (N, L, classes) of the character after each of `previous`."""

    @property
    @abstractmethod
    def glance(self) -> nn.MultiheadAttention:
        """The last attention over `memory`."""

    def generate(self, memory: Tensor, most_steps: int) -> Tensor:
        """The logits along its own likeliest path, (N, steps, classes)."""
        written = memory.new_full((len(memory), 1), BLANK, dtype=torch.long)
        while True:
            logits = self.decode(memory, written)
            written = torch.cat([written, logits[:, -1:].argmax(2)], dim=1)
            if written.shape[1] > most_steps or (written[:, 1:] == BLANK).any(1).all():
                return logits

    def write(self, memory: Tensor, most_steps: int, attention: bool) -> Tensor:
        """Log-probabilities along that path or, (N, steps, cells), what each step draws on."""
        if not attention:
            return self.generate(memory, most_steps).float().log_softmax(2)
        calls: list[tuple[Tensor, ...]] = []
        thread = threading.get_ident()

        def note(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            if threading.get_ident() == thread:  # Other threads read through the same module.
                calls.append(inputs)

        with self.glance.register_forward_pre_hook(note):
            self.generate(memory, most_steps)
        return self.glance(*calls[-1])[1]


class ReadingNetwork(Network):
    """Its outputs are each head's log-probabilities, and `<head> attention`."""

    @abstractmethod
    def teach(self, pixels: Tensor, previous: Tensor) -> Lesson: ...

    @abstractmethod
    def read(self, pixels: Tensor, head: str, attention: bool) -> Tensor: ...

    def outputs(self, pixels: Tensor, names: Sequence[str]) -> tuple[Tensor, ...]:
        return tuple(self.read(pixels, n.split()[0], n.endswith(" attention")) for n in names)


def sinusoids(length: int, width: int, device: torch.device | None = None) -> Tensor:
    rates = torch.exp(torch.arange(0, width, 2, device=device) * -math.log(1000) / width)
    phases = torch.arange(length, device=device)[:, None] * rates
    return torch.cat([phases.sin(), phases.cos()], dim=1)


def grid_positions(rows: int, columns: int, width: int) -> nn.Parameter:
    """Learned positions, (rows, columns, width). They start as waves, so neighbours are alike."""
    return nn.Parameter(sinusoids(columns, width) + 0.3 * torch.randn(rows, 1, width))


def transformer_encoder(
    width: int, heads: int, hidden: int, layers: int, dropout: float = 0
) -> nn.TransformerEncoder:
    layer = nn.TransformerEncoderLayer(
        width, heads, hidden, dropout, batch_first=True, norm_first=True
    )
    return nn.TransformerEncoder(layer, layers, nn.LayerNorm(width), enable_nested_tensor=False)


def transformer_decoder(
    width: int, heads: int, hidden: int, layers: int, dropout: float = 0
) -> nn.TransformerDecoder:
    layer = nn.TransformerDecoderLayer(
        width, heads, hidden, dropout, batch_first=True, norm_first=True
    )
    return nn.TransformerDecoder(layer, layers, nn.LayerNorm(width))
