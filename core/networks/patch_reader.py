"""The Arabic Transformer reader: 16×16 patches, an encoder and a decoder, and no convolution."""

import torch
from torch import Tensor, nn

from ..runtime.architectures import PATCH, PatchArchitecture
from ..text.charset import Charset
from .writing import (
    Lesson,
    ReadingNetwork,
    Writer,
    grid_positions,
    sinusoids,
    transformer_decoder,
    transformer_encoder,
)

FRAMES = 3
"""CTC frames in a column of patches, which may hold more than one letter."""


class PatchNetwork(ReadingNetwork, Writer):
    def __init__(self, architecture: PatchArchitecture) -> None:
        super().__init__()
        width, classes = architecture.width, len(Charset(architecture.characters))
        self.rows, self.steps = architecture.rows, architecture.steps
        shape = (width, architecture.heads, architecture.feed_forward)
        self.project = nn.Linear(PATCH * PATCH, width)
        self.patch_positions = grid_positions(self.rows, architecture.columns, width)
        self.encoder = transformer_encoder(*shape, architecture.layers, architecture.dropout)
        self.embed = nn.Embedding(classes, width)
        self.step_positions = nn.Parameter(sinusoids(self.steps, width))
        self.mask_bias = nn.Parameter(torch.zeros(self.steps, self.steps))
        self.decoder = transformer_decoder(*shape, architecture.layers, architecture.dropout)
        self.classify = nn.Linear(width, classes)
        self.guide = nn.Linear(self.rows * width, FRAMES * classes) if architecture.guide else None
        # Torch starts every layer of a stack as a copy of the first.
        for weight in (*self.encoder.parameters(), *self.decoder.parameters()):
            if weight.dim() > 1:
                nn.init.normal_(weight, std=0.6 * weight.shape[1] ** -0.5)

    def encode(self, pixels: Tensor) -> Tensor:
        """(N, H, W, 3) uint8 → (N, patches, width), a row of patches after another."""
        patches = _ink(pixels).unfold(1, PATCH, PATCH).unfold(2, PATCH, PATCH).flatten(3)
        tokens = 2 * self.project(patches) + self.patch_positions[:, : patches.shape[2]]
        return self.encoder(tokens.flatten(1, 2))

    def mask(self, length: int) -> Tensor:
        """Learned where a step may look, and closed for good on the steps after it."""
        bias = self.mask_bias[:length, :length]
        return bias.masked_fill(torch.ones_like(bias, dtype=torch.bool).triu(1), -torch.inf)

    def decode(self, memory: Tensor, previous: Tensor) -> Tensor:
        length = previous.shape[1]
        steps = self.embed(previous) + self.step_positions[:length]
        placed = memory + self.patch_positions[:, : memory.shape[1] // self.rows].flatten(0, 1)
        return self.classify(self.decoder(steps, placed, self.mask(length), tgt_is_causal=False))

    @property
    def glance(self) -> nn.MultiheadAttention:
        return self.decoder.layers[-1].multihead_attn

    def teach(self, pixels: Tensor, previous: Tensor) -> Lesson:
        memory = self.encode(pixels)
        aligned = {}
        if self.guide:
            columns = torch.cat(memory.chunk(self.rows, dim=1), dim=2)
            aligned["guide"] = self.guide(columns).unflatten(2, (FRAMES, -1)).flatten(1, 2)
        return Lesson(aligned, {"decoder": self.decode(memory, previous)})

    def read(self, pixels: Tensor, head: str, attention: bool) -> Tensor:
        return self.write(self.encode(pixels), self.steps, attention)


def _ink(pixels: Tensor) -> Tensor:
    """(N, H, W) at unit contrast: the colour axis that varies most, signed so that the edge of
    the crop is low. A linear projection of patches could not learn to ignore colour."""
    with torch.autocast(pixels.device.type, enabled=False):
        colours = pixels.flatten(1, 2).float()
        colours = colours - colours.mean(1, keepdim=True)
        axis = torch.linalg.eigh(colours.mT @ colours).eigenvectors[:, :, -1:]
        grey = (colours @ axis).view(pixels.shape[:3])
        edge = grey[:, (0, 1, -2, -1)].mean((1, 2), keepdim=True)
        spread = grey.square().mean((1, 2), keepdim=True).sqrt() + 4
        return torch.where(edge > 0, -grey, grey) / spread
