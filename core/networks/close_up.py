"""Names one handwritten character from a close-up of its box."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..runtime.architectures import CLOSE_UP_SIDE, CloseUpArchitecture
from .layers import Residual, conv_bn_relu
from .network import Network


class CloseUpNetwork(Network):
    def __init__(self, architecture: CloseUpArchitecture) -> None:
        super().__init__()
        widths, hidden = architecture.widths, architecture.hidden
        layers = [
            nn.Conv2d(2, widths[0], 4, 2, 1, bias=False),
            nn.BatchNorm2d(widths[0]),
            nn.ReLU(),
        ]
        for inputs, width, depth in zip(widths, widths[1:], architecture.depths, strict=False):
            layers += [conv_bn_relu(inputs, width, stride=2), *map(Residual, [width] * depth)]
        cells = (CLOSE_UP_SIDE // 2 ** len(widths)) ** 2
        self.features = nn.Sequential(
            *layers,
            nn.Flatten(),
            nn.Linear(cells * widths[-1], hidden, bias=False),
            nn.BatchNorm1d(hidden),
            nn.Dropout(0.1),
        )
        self.classify = nn.Linear(hidden, len(architecture.characters) + 1)

    def forward(self, close_ups: Tensor) -> Tensor:
        """Logits for (N, side, side) uint8, with 0 outside the box. The last is "no character"."""
        grey = close_ups[:, None].float()
        inside = grey.clamp(max=1)
        area = inside.sum((2, 3), keepdim=True) + 1e-3
        ink = (grey.sum((2, 3), keepdim=True) / area - grey) * inside
        ink = ink / ((ink.square().sum((2, 3), keepdim=True) / area).sqrt() + 2)
        both = torch.cat([ink, inside], dim=1).contiguous(memory_format=torch.channels_last)
        return self.classify(self.features(both))

    def outputs(self, pixels: Tensor, names: Sequence[str]) -> tuple[Tensor, ...]:
        """`chances`, for each character and then for none."""
        return (self(pixels).float().softmax(1),)
