"""The PAN++ decoder: feature pyramid enhancement, then text, kernel and embedding maps."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .layers import conv_bn_relu, enlarge

EMBEDDING_SIZE = 4


class PyramidEnhancement(nn.Module):
    """Passes features from coarse to fine and back, and adds the result to its input."""

    def __init__(self, width: int) -> None:
        super().__init__()

        def unit(stride: int) -> nn.Module:
            depthwise = nn.Conv2d(width, width, 3, stride, 1, groups=width, bias=False)
            return nn.Sequential(depthwise, conv_bn_relu(width, width, 1))

        self.to_fine = nn.ModuleList(unit(1) for _ in range(3))
        self.to_coarse = nn.ModuleList(unit(2) for _ in range(3))

    def forward(self, inputs: list[Tensor]) -> list[Tensor]:
        levels = list(inputs)
        for i in (2, 1, 0):
            levels[i] = self.to_fine[i](levels[i] + enlarge(levels[i + 1], 2))
        for i in (0, 1, 2):
            levels[i + 1] = self.to_coarse[i](levels[i] + enlarge(levels[i + 1], 2))
        return [before + after for before, after in zip(inputs, levels, strict=True)]


class PanDecoder(nn.Module):
    """Each level is narrowed to `level_width` before the four are joined; the paper has 128."""

    def __init__(self, channels: Sequence[int], width: int, level_width: int) -> None:
        super().__init__()
        self.reduce = nn.ModuleList(conv_bn_relu(count, width, 1) for count in channels)
        self.enhance = nn.Sequential(PyramidEnhancement(width), PyramidEnhancement(width))
        self.narrow = nn.ModuleList(
            nn.Identity() if level_width == width else nn.Conv2d(width, level_width, 1, bias=False)
            for _ in channels
        )
        self.head = nn.Sequential(
            conv_bn_relu(4 * level_width, width), nn.Conv2d(width, 2 + EMBEDDING_SIZE, 1)
        )

    def forward(self, features: list[Tensor]) -> Tensor:
        """Features at strides 4 to 32 → (N, 6, H/2, W/2): text and kernel logits, embedding."""
        levels = [f(x) for f, x in zip(self.narrow, self.pyramid(features), strict=True)]
        return enlarge(self.head(join_levels(levels)), 2)

    def pyramid(self, features: list[Tensor]) -> list[Tensor]:
        return self.enhance([f(x) for f, x in zip(self.reduce, features, strict=True)])


def join_levels(levels: Sequence[Tensor]) -> Tensor:
    """The four levels as one, at stride 4."""
    return torch.cat([levels[0], *(enlarge(levels[i], 2**i) for i in (1, 2, 3))], dim=1)
