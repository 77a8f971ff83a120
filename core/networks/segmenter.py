"""The three-class segmenter: pyramid pooling with space-channel attention, dilated blocks."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..runtime.architectures import DetectorArchitecture
from .layers import conv_bn_relu, enlarge

BINS = (1, 2, 3, 6)
WINDOW = 24
"""Cells that the narrow layout pools into one bin. Fixing the window, not the number of bins,
shows the network the same context in a small training crop and in a whole photo."""


class SpaceChannelAttention(nn.Module):
    """Weighs channels, favouring those that agree with the mean map of all channels."""

    def __init__(self, width: int, literal: bool) -> None:
        super().__init__()
        self.literal = literal
        hidden = max(width // 16, 4)
        self.gate = nn.Sequential(
            nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, width), nn.Sigmoid()
        )

    def forward(self, x: Tensor) -> Tensor:
        """(N, C, H, W) → (N, C) weights."""
        distance = (x - x.mean(1, keepdim=True)).square().mean((2, 3))
        closeness = torch.exp(-distance / (distance.mean(1, keepdim=True) + 1e-4))
        return self.gate(F.relu((distance if self.literal else closeness) * x.mean((2, 3))))


class PyramidPooling(nn.Module):
    def __init__(self, inputs: int, architecture: DetectorArchitecture) -> None:
        super().__init__()
        self.whole_bins, self.attention = architecture.dilated, architecture.attention
        self.levels = nn.ModuleList()
        for _ in BINS:
            level = nn.Sequential(nn.Conv2d(inputs, inputs // 4, 1), nn.ReLU())
            if self.attention:
                level.append(SpaceChannelAttention(inputs // 4, architecture.literal_attention))
            self.levels.append(level)
        self.project = conv_bn_relu(2 * inputs, architecture.segmenter_width, 1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The pooled features, and each level's channel weights, (N, levels, channels)."""
        parts, weights = [x], []
        for bins, level in zip(BINS, self.levels, strict=True):
            reduce, rectify, *attention = level.children()
            if self.whole_bins:
                pooled = rectify(reduce(F.adaptive_avg_pool2d(x, bins)))
            else:
                pooled = rectify(reduce(F.avg_pool2d(x, WINDOW // bins, ceil_mode=True)))
            weights.append(
                attention[0](pooled) if attention else torch.ones_like(pooled[:, :, 0, 0])
            )
            weighted = pooled * weights[-1][:, :, None, None]
            parts.append(F.interpolate(weighted, x.shape[2:], mode="bilinear"))
        return self.project(torch.cat(parts, dim=1)), torch.stack(weights, dim=1)


class SegmenterDecoder(nn.Module):
    """The paper's layout starts from one level at stride 8. The narrow one starts at stride 16,
    and the two finer levels of the backbone join as the blocks reach their size."""

    def __init__(self, channels: Sequence[int], architecture: DetectorArchitecture) -> None:
        super().__init__()
        self.dilated, width = architecture.dilated, architecture.segmenter_width
        narrowed = () if self.dilated else (width // 4, width // 2, width, width)
        self.reduce = nn.ModuleList(conv_bn_relu(channels[i], w, 1) for i, w in enumerate(narrowed))
        inputs = (channels[-1] if self.dilated else width, width)
        self.pool = nn.ModuleList(PyramidPooling(count, architecture) for count in inputs)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                conv_bn_relu(w, w, dilation=2), conv_bn_relu(w, w), conv_bn_relu(w, w // 2, 1)
            )
            for w in (width, width // 2, width // 4)
        )
        self.classify = nn.Conv2d(width // 8, 3, 1)

    def forward(self, features: list[Tensor]) -> tuple[Tensor, Tensor]:
        """→ (N, 3, H/2, W/2) logits of background, text and boundary, and the channel weights
        of both pooling modules' levels in one row, (N, weights)."""
        x, skips = features[-1], []
        if not self.dilated:
            *skips, by16, by32 = (f(x) for f, x in zip(self.reduce, features, strict=True))
            x = by16 + enlarge(by32, 2)
        weights = []
        for module in self.pool:
            x, channel_weights = module(x)
            weights.append(channel_weights.flatten(1))
        x = self.blocks[0](x)
        for block in self.blocks[1:]:
            x = block(skips.pop() + enlarge(x, 2) if skips else enlarge(x, 2))
        # A 1×1 convolution commutes with bilinear enlarging, and is cheaper before it.
        logits = self.classify(x) if self.dilated else enlarge(self.classify(x), 2)
        return logits, torch.cat(weights, dim=1)
