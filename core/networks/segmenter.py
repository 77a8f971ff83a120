"""The three-class segmenter: pyramid pooling with space-channel attention, dilated blocks."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import conv_bn_relu, enlarge

# Cells pooled at each pyramid level: the paper's 1, 2, 3 and 6 bins on a 384-pixel square.
# Fixing the window, not the count, shows the network the same context in a crop and a photo.
POOL_WINDOWS = (24, 12, 8, 4)


class SpaceChannelAttention(nn.Module):
    """Gates channels, favouring those that agree with the mean map of all channels."""

    def __init__(self, width: int) -> None:
        super().__init__()
        hidden = max(width // 16, 4)
        self.gate = nn.Sequential(
            nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, width), nn.Sigmoid()
        )

    def forward(self, x: Tensor) -> Tensor:
        distance = (x - x.mean(1, keepdim=True)).square().mean((2, 3))
        closeness = torch.exp(-distance / (distance.mean(1, keepdim=True) + 1e-4))
        weights: Tensor = self.gate(F.relu(closeness * x.mean((2, 3))))
        return x * weights[:, :, None, None]


class PyramidPooling(nn.Module):
    def __init__(self, width: int, attention: bool) -> None:
        super().__init__()
        self.levels = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(width, width // 4, 1),
                nn.ReLU(),
                SpaceChannelAttention(width // 4) if attention else nn.Identity(),
            )
            for _ in POOL_WINDOWS
        )
        self.project = conv_bn_relu(2 * width, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        pooled = [
            F.interpolate(
                level(F.avg_pool2d(x, window, ceil_mode=True)), x.shape[2:], mode="bilinear"
            )
            for level, window in zip(self.levels, POOL_WINDOWS, strict=True)
        ]
        return self.project(torch.cat([x, *pooled], dim=1))


class SegmenterDecoder(nn.Module):
    """Starts at stride 16; the two finer backbone levels join as the blocks reach their size."""

    def __init__(self, channels: Sequence[int], width: int, attention: bool) -> None:
        super().__init__()
        widths = (width // 4, width // 2, width, width)
        self.reduce = nn.ModuleList(
            conv_bn_relu(count, narrow, 1) for count, narrow in zip(channels, widths, strict=True)
        )
        self.pool = nn.Sequential(*(PyramidPooling(width, attention) for _ in range(2)))
        self.blocks = nn.ModuleList(
            nn.Sequential(
                conv_bn_relu(w, w, dilation=2), conv_bn_relu(w, w), conv_bn_relu(w, w // 2, 1)
            )
            for w in (width, width // 2, width // 4)
        )
        self.classify = nn.Conv2d(width // 8, 3, 1)

    def forward(self, features: list[Tensor]) -> Tensor:
        """Features at strides 4 to 32 → (N, 3, H/2, W/2) logits: background, text, boundary."""
        by4, by8, by16, by32 = (f(x) for f, x in zip(self.reduce, features, strict=True))
        x = self.blocks[0](self.pool(by16 + enlarge(by32, 2)))
        x = self.blocks[1](by8 + enlarge(x, 2))
        x = self.blocks[2](by4 + enlarge(x, 2))
        # A 1×1 convolution commutes with bilinear enlarging, and is cheaper before it.
        return enlarge(self.classify(x), 2)
