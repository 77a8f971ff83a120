"""BGE-YOLO: finds handwritten characters, and names each."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..runtime.architectures import YOLO_STRIDES, HandwritingArchitecture
from .network import Network
from .yolo_blocks import C2f, Ema, Fusion, Gam, Sppf, conv

BINS = 16
CANDIDATE = 0.03
"""A cell with a lower score is not a candidate."""
LIKELIEST = 5
GRIDS = (4, 3)
"""Points along a box's side at which the class head samples the two finer levels."""


class Cells(NamedTuple):
    """What the head says at every cell of the three levels, finest first."""

    sides: Tensor
    """(N, cells, 4, BINS) logits of the distances left, up, right and down, in strides."""
    scores: Tensor
    """(N, cells, classes) logits, with one class, "a character", if a box head names them."""
    centres: Tensor
    strides: Tensor
    levels: list[Tensor]
    gates: dict[str, Tensor]

    def boxes(self) -> Tensor:
        """(N, cells, 4) as left, top, right and bottom, in pixels."""
        bins = torch.arange(BINS, device=self.sides.device)
        reach = (self.sides.float().softmax(3) * bins).sum(3) * self.strides[:, None]
        return torch.cat([self.centres - reach[..., :2], self.centres + reach[..., 2:]], dim=2)


class BoxClassifier(nn.Module):
    """Names what is in a box from features sampled across it. The last class is "no character"."""

    def __init__(self, widths: Sequence[int], hidden: int, classes: int) -> None:
        super().__init__()
        inputs = sum(width * side**2 for width, side in zip(widths, GRIDS, strict=True))
        self.hidden = nn.Sequential(
            nn.Linear(inputs, hidden, bias=False), nn.BatchNorm1d(hidden), nn.SiLU()
        )
        self.classify = nn.Linear(hidden, classes + 1)

    def forward(self, levels: Sequence[Tensor], images: Tensor, boxes: Tensor) -> Tensor:
        """Logits (K, classes + 1) for (K, 4) boxes, each in the picture that `images` numbers."""
        centres, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
        sizes = torch.maximum(sizes, 0.6 * sizes.amax(1, keepdim=True))
        samples = []
        for level, stride, side in zip(levels, YOLO_STRIDES, GRIDS, strict=False):
            steps = (torch.arange(side, device=boxes.device) + 0.5) / side - 0.5
            points = (centres[:, :, None] + sizes[:, :, None] * steps) / stride - 0.5
            samples.append(_sample(level, images, points[:, 0], points[:, 1]))
        return self.classify(self.hidden(torch.cat(samples, dim=1)))


def _sample(level: Tensor, images: Tensor, xs: Tensor, ys: Tensor) -> Tensor:
    """Bilinear samples on each box's grid of (K, side) coordinates, as (K, side² × channels)."""
    rows, columns = level.shape[2:]
    cells = level.permute(0, 2, 3, 1).flatten(0, 2)

    def neighbours(at: Tensor, count: int) -> tuple[Tensor, Tensor]:
        low = at.floor()
        weights = torch.stack([1 + low - at, at - low], dim=2)
        indices = torch.stack([low, low + 1], dim=2).long().clamp(min=0)
        return indices - (indices - count + 1).clamp(min=0), weights

    (x, across), (y, down) = neighbours(xs, columns), neighbours(ys, rows)
    index = (images[:, None, None] * rows + y)[:, :, None, :, None] * columns + x[:, None, :, None]
    weights = (down[:, :, None, :, None] * across[:, None, :, None]).flatten(3).to(cells.dtype)
    return (F.embedding(index.flatten(3), cells) * weights[..., None]).sum(3).flatten(1)


class YoloNetwork(Network):
    def __init__(self, architecture: HandwritingArchitecture) -> None:
        super().__init__()
        stem, w2, w3, w4, w5 = architecture.widths
        classes, bifpn = len(architecture.characters), architecture.bifpn
        self.b3 = nn.Sequential(
            conv(1, stem, 3, 2),
            conv(stem, w2, 3, 2),
            C2f(w2, w2, 1, True),
            conv(w2, w3, 3, 2),
            C2f(w3, w3, 2, True),
        )
        self.b4 = nn.Sequential(conv(w3, w4, 3, 2), C2f(w4, w4, 2, True))
        self.b5 = nn.Sequential(conv(w4, w5, 3, 2), C2f(w5, w5, 1, True), Sppf(w5))
        self.attention = nn.ModuleDict(
            ({"gam": Gam(w5)} if architecture.gam else {})
            | ({"ema-s": Ema(w3), "ema-m": Ema(w4)} if architecture.ema else {})
        )
        counts = {"t4": 2, "p3": 2, "p4": 2 + bifpn, "p5": 2}
        self.fusions = nn.ModuleDict({name: Fusion(n, bifpn) for name, n in counts.items()})
        self.t4, self.p3 = C2f(w5 + w4, w4), C2f(w4 + w3, w3)
        self.p4, self.p5 = C2f(w3 + w4 * (1 + bifpn), w4), C2f(w4 + w5, w5)
        self.down3, self.down4 = conv(w3, w3, 3, 2), conv(w4, w4, 3, 2)
        self.bifpn = bifpn

        def branches(width: int, outputs: int, bias: float) -> nn.ModuleList:
            made = nn.ModuleList()
            for inputs in (w3, w4, w5):
                last = nn.Conv2d(width, outputs, 1)
                last.bias = nn.Parameter(torch.full((outputs,), bias))
                made.append(nn.Sequential(conv(inputs, width, 3), conv(width, width, 3), last))
            return made

        named = architecture.hidden > 0
        self.sides = branches(architecture.box_width, 4 * BINS, 0.0)
        self.scores = branches(
            architecture.score_width, 1 if named else classes, -3.0 if named else -8.0
        )
        self.namer = BoxClassifier((w3, w4), architecture.hidden, classes) if named else None

    def forward(self, grey: Tensor) -> Cells:
        """(N, H, W) uint8, dark on light, with sides that are multiples of 32."""
        gates = {}

        def attend(name: str, x: Tensor) -> Tensor:
            if name in self.attention:
                x, gates[name] = self.attention[name](x)
            return x

        b3 = self.b3(_contrast(grey))
        b4 = self.b4(b3)
        b5 = attend("gam", self.b5(b4))
        t4 = self.t4(self.fusions["t4"](F.interpolate(b5, scale_factor=2), b4))
        p3 = attend("ema-s", self.p3(self.fusions["p3"](F.interpolate(t4, scale_factor=2), b3)))
        p4 = attend("ema-m", self.p4(self.fusions["p4"](self.down3(p3), t4, *[b4] * self.bifpn)))
        levels = [p3, p4, self.p5(self.fusions["p5"](self.down4(p4), b5))]

        def run(branches: nn.ModuleList) -> Tensor:
            maps = (f(x).permute(0, 2, 3, 1) for f, x in zip(branches, levels, strict=True))
            return torch.cat([found.flatten(1, 2) for found in maps], dim=1)

        centres = [_centres(x) * stride for x, stride in zip(levels, YOLO_STRIDES, strict=True)]
        strides = [torch.full_like(c[:, 0], s) for c, s in zip(centres, YOLO_STRIDES, strict=True)]
        sides = run(self.sides).unflatten(2, (4, BINS))
        return Cells(sides, run(self.scores), torch.cat(centres), torch.cat(strides), levels, gates)

    def outputs(self, pixels: Tensor, names: Sequence[str]) -> tuple[Tensor, ...]:
        """For one picture: its K candidates' `boxes`, `strides` and `scores`, the numbers and
        probabilities of their likeliest `classes` and `chances`, and each attention's gate."""
        cells = self(pixels)
        scores = cells.scores[0].float().sigmoid()
        best = scores.amax(1)
        # One cell is always taken, since a compiled graph cannot pass on an empty list.
        chosen = torch.nonzero(best >= best.max().clamp(max=CANDIDATE))[:, 0]
        torch._check(chosen.shape[0] > 0)
        boxes = cells.boxes()[0, chosen]
        if self.namer:
            logits = self.namer(cells.levels, torch.zeros_like(chosen), boxes)
            odds = logits.float().softmax(1)[:, :-1]
            best = best[chosen] * odds.sum(1)
        else:
            odds, best = scores[chosen], best[chosen]
        chances = odds / (odds.sum(1, keepdim=True) + 1e-9)
        likeliest = chances.topk(min(LIKELIEST, int(chances.shape[1])), dim=1)
        found = cells.gates | {"boxes": boxes, "strides": cells.strides[chosen]}
        found |= {"scores": best, "classes": likeliest[1], "chances": likeliest[0]}
        return tuple(found[name] for name in names)


def _contrast(grey: Tensor) -> Tensor:
    """Ink against its surroundings, so that faint pencil in a shadow is as strong as a marker."""

    def around(x: Tensor) -> Tensor:
        coarse = F.avg_pool2d(F.avg_pool2d(x, 8), 5, 1, 2, count_include_pad=False)
        return F.interpolate(coarse, scale_factor=8, mode="bilinear")

    x = grey[:, None].float()
    x = around(x) - x
    return x / (around(x.square()).sqrt() + 4)


def _centres(level: Tensor) -> Tensor:
    ones = torch.ones_like(level[0, 0], dtype=torch.float32)
    return torch.stack([ones.cumsum(1), ones.cumsum(0)], dim=2).flatten(0, 1) - 0.5
