"""Task-aligned assignment, and YOLOv8's losses."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F
from torchvision.ops import box_iou

from ..networks.yolo import BINS, Cells

TOP_CELLS = 10


class Assignment(NamedTuple):
    """One row for each cell that has a box to predict."""

    image: Tensor
    box: Tensor
    cell: Tensor
    weight: Tensor
    """The cell's soft label."""


def ciou(one: Tensor, other: Tensor) -> Tensor:
    """The complete IoU of matching rows of two (K, 4) sets of boxes."""
    sizes = [(box[:, 2:] - box[:, :2]).clamp(min=1e-3) for box in (one, other)]
    low, high = torch.minimum(one, other), torch.maximum(one, other)
    shared = (low[:, 2:] - high[:, :2]).clamp(min=0).prod(1)
    iou = shared / (sizes[0].prod(1) + sizes[1].prod(1) - shared)
    offset = (one - other)[:, :2] + (one - other)[:, 2:]
    apart = offset.square().sum(1) / (4 * (high[:, 2:] - low[:, :2]).square().sum(1) + 1e-6)
    angles = [torch.atan2(size[:, 0], size[:, 1]) for size in sizes]
    shape = (2 / math.pi * (angles[0] - angles[1])).square()
    return iou - apart - shape * (shape / (1 - iou + shape + 1e-6)).detach()


@torch.no_grad()
def assign(cells: Cells, predicted: Tensor, boxes: Tensor, channels: Tensor) -> Assignment:
    """Give each of (N, G, 4) `boxes` the cells inside it that predict it best. `channels` (N, G)
    says which of the cells' scores is the box's own. Padding boxes are empty, and get no cell."""
    x, y = cells.centres.T
    left, top, right, bottom = boxes[..., None].unbind(2)
    inside = (x > left) & (x < right) & (y > top) & (y < bottom)
    image, box, cell = inside.nonzero(as_tuple=True)
    overlap = ciou(predicted[image, cell], boxes[image, box]).clamp(min=0)
    score = cells.scores[image, cell, channels[image, box]].float().sigmoid()
    merit = score.sqrt() * overlap**6 + 1e-12 * (overlap + 1e-3)

    owner = image * boxes.shape[1] + box
    order = merit.argsort(descending=True)
    order = order[owner[order].argsort(stable=True)]
    rank = torch.arange(len(order), device=order.device)
    kept = order[rank - torch.searchsorted(owner[order], owner[order]) < TOP_CELLS]
    # A contested cell goes to the box that it overlaps most.
    claim = (overlap + merit)[kept]
    kept = kept[claim == _most(claim, (image * len(x) + cell)[kept])]
    weight = merit[kept] / _most(merit[kept], owner[kept]) * _most(overlap[kept], owner[kept])
    return Assignment(image[kept], box[kept], cell[kept], weight)


def detection_losses(
    cells: Cells, predicted: Tensor, boxes: Tensor, channels: Tensor
) -> dict[str, Tensor]:
    image, box, cell, weight = assign(cells, predicted, boxes, channels)
    wanted, total = boxes[image, box], weight.sum().clamp(min=1)
    labels = torch.zeros_like(cells.scores, dtype=torch.float32)
    labels[image, cell, channels[image, box]] = weight
    centres = cells.centres[cell]
    reach = torch.cat([centres - wanted[:, :2], wanted[:, 2:] - centres], dim=1)
    reach = (reach / cells.strides[cell, None]).clamp(0, BINS - 1.01)
    shares = (1 - (reach[..., None] - torch.arange(BINS, device=reach.device)).abs()).clamp(min=0)
    focal = -(shares * cells.sides[image, cell].float().log_softmax(2)).sum(2).mean(1)
    score = F.binary_cross_entropy_with_logits(cells.scores.float(), labels, reduction="sum")
    return {
        "box": 7.5 * ((1 - ciou(predicted[image, cell], wanted)) * weight).sum() / total,
        "score": 0.5 * score / total,
        "sides": 1.5 * (focal * weight).sum() / total,
    }


@torch.no_grad()
def false_boxes(
    cells: Cells, predicted: Tensor, boxes: Tensor, count: int
) -> tuple[Tensor, Tensor]:
    """The pictures and boxes of the `count` surest predictions that match no character."""
    overlap = torch.stack(
        [box_iou(p, b).nan_to_num().amax(1) for p, b in zip(predicted, boxes, strict=True)]
    )
    scores = cells.scores[..., 0].float().masked_fill(overlap > 0.6, -torch.inf).flatten()
    worst = scores.topk(min(count, len(scores))).indices
    return worst // predicted.shape[1], predicted.flatten(0, 1)[worst]


def _most(values: Tensor, groups: Tensor) -> Tensor:
    """For each value, the greatest in its group."""
    numbers = groups.unique(return_inverse=True)[1]
    return torch.zeros_like(values).scatter_reduce(0, numbers, values, "amax")[numbers]
