"""The blocks of YOLOv8, and the three that BGE-YOLO adds: weighted fusion, GAM and EMA."""

import torch
from torch import Tensor, nn


def conv(inputs: int, outputs: int, kernel: int = 1, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.SiLU(),
    )


class C2f(nn.Module):
    """Chains bottlenecks on half of the channels, and joins every stage's output."""

    def __init__(self, inputs: int, outputs: int, depth: int = 1, residual: bool = False) -> None:
        super().__init__()
        half, self.residual = outputs // 2, residual
        self.split = conv(inputs, outputs)
        self.chain = nn.ModuleList(
            nn.Sequential(conv(half, half, 3), conv(half, half, 3)) for _ in range(depth)
        )
        self.join = conv((2 + depth) * half, outputs)

    def forward(self, x: Tensor) -> Tensor:
        parts = [self.split(x)]
        x = parts[0].chunk(2, dim=1)[1].contiguous(memory_format=torch.channels_last)
        for bottleneck in self.chain:
            x = x + bottleneck(x) if self.residual else bottleneck(x)
            parts.append(x)
        return self.join(torch.cat(parts, dim=1))


class Sppf(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.halve, self.join = conv(width, width // 2), conv(2 * width, width)
        self.pool = nn.MaxPool2d(5, 1, 2)

    def forward(self, x: Tensor) -> Tensor:
        parts = [self.halve(x)]
        for _ in range(3):
            parts.append(self.pool(parts[-1]))
        return self.join(torch.cat(parts, dim=1))


class Fusion(nn.Module):
    """Concatenates its inputs, each scaled by a learned share if it is `weighted`."""

    def __init__(self, count: int, weighted: bool) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.ones(count)) if weighted else None

    def forward(self, *inputs: Tensor) -> Tensor:
        if self.weights is None:
            return torch.cat(inputs, dim=1)
        shares = self.weights.relu() / (self.weights.relu().sum() + 1e-4)
        return torch.cat([x * shares[i].to(x.dtype) for i, x in enumerate(inputs)], dim=1)


class Gam(nn.Module):
    """Global attention: a gate over each cell's channels, then one over its surroundings."""

    def __init__(self, width: int) -> None:
        super().__init__()
        narrow = width // 4
        self.channels = nn.Sequential(
            nn.Conv2d(width, narrow, 1), nn.ReLU(), nn.Conv2d(narrow, width, 1), nn.Sigmoid()
        )
        self.space = nn.Sequential(
            nn.Conv2d(width, narrow, 7, padding=3, groups=4, bias=False),
            nn.BatchNorm2d(narrow),
            nn.ReLU(),
            nn.Conv2d(narrow, width, 7, padding=3, groups=4, bias=False),
            nn.BatchNorm2d(width),
            nn.Sigmoid(),
        )

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The gated features, and the spatial gate's mean over channels, (N, H, W)."""
        x = x * self.channels(x)
        gate = self.space(x)
        return x * gate, gate.detach().mean(1)


class Ema(nn.Module):
    """Efficient multi-scale attention. Each group of channels makes one gate from two branches.

    The groups share their weights. They run side by side as one grouped convolution, which is
    the same sum as folding them into the batch, without copying the features.
    """

    GROUPS = 8

    def __init__(self, width: int) -> None:
        super().__init__()
        size = width // self.GROUPS
        self.across = nn.Linear(size, size)
        self.scale, self.shift = nn.Parameter(torch.ones(size)), nn.Parameter(torch.zeros(size))
        self.local = nn.Conv2d(size, size, 3, padding=1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The gated features, and the gates' mean, (N, H, W)."""
        assert self.local.bias is not None
        kernel, bias = self.local.weight.repeat(self.GROUPS, 1, 1, 1), self.local.bias
        local = self._grouped(
            torch.conv2d(x, kernel, bias.repeat(self.GROUPS), 1, 1, 1, self.GROUPS)
        )
        cells = self._grouped(x)
        rows, columns = (self.across(cells.mean(axis, keepdim=True)).sigmoid() for axis in (2, 1))
        gated = cells * rows * columns
        gated = gated - gated.mean((1, 2), keepdim=True)
        spread = (gated.square().mean((1, 2), keepdim=True) + 1e-5).rsqrt()
        gated = gated * (spread * self.scale).to(x.dtype) + self.shift.to(x.dtype)
        # Once normalised, the first branch's pooled vector is its shift.
        pooled = local.mean((1, 2), keepdim=True).softmax(4).to(x.dtype)
        both = local * self.shift.softmax(0).to(x.dtype) + gated * pooled
        gate = both.sum(4, keepdim=True).sigmoid().to(x.dtype)
        return (cells * gate).flatten(3).permute(0, 3, 1, 2), gate.detach().mean((3, 4))

    def _grouped(self, x: Tensor) -> Tensor:
        return x.permute(0, 2, 3, 1).unflatten(3, (self.GROUPS, -1))
