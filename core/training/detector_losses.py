"""The losses of PAN++ and of the three-class segmenter. Maps are (N, H, W) unless stated."""

import torch
from torch import Tensor
from torch.nn import functional as F

CLASS_WEIGHTS, PAPER_CLASS_WEIGHTS = (1.0, 2.0, 3.0), (1.0, 2.0, 4.0)
PULL_MARGIN = 0.5
PUSH_MARGIN = 3.0
BACKGROUND_SAMPLES = 100
CROWDED_WEIGHT = 3.0
"""Extra weight on the gaps between words: they are few cells, and one mistake costs two words."""


def pan_losses(maps: Tensor, targets: dict[str, Tensor], paper: bool) -> dict[str, Tensor]:
    """`maps` is (N, 6, H, W). `targets["words"]` (N) is false where labels are whole lines."""
    known = targets["known"] > 0
    separable = known & targets["words"][:, None, None]
    text, kernel = targets["instances"] > 0, targets["kernels"] > 0
    text_logits, kernel_logits = maps[:, 0], maps[:, 1]
    hard = hard_examples(text_logits.detach(), text, known)
    losses = {
        "text": dice(text_logits, text, hard),
        "kernel": 0.5 * dice(kernel_logits, kernel, separable & text),
        "embedding": 0.25
        * embedding_loss(maps[:, 2:], targets["instances"], targets["kernels"], separable),
    }
    if not paper:
        # Dice gives no gradient on a crop without text; cross-entropy teaches what is not text.
        kernel_entropy = _entropy(kernel_logits, kernel, separable * _emphasis(targets))
        losses["entropy"] = _entropy(text_logits, text, known) + kernel_entropy
    return losses


def segmenter_losses(logits: Tensor, targets: dict[str, Tensor], paper: bool) -> dict[str, Tensor]:
    """Weighted cross-entropy, and Dice averaged over the classes. `logits` is (N, 3, H, W)."""
    classes = targets["classes"].long()
    counted = (targets["known"] > 0) & (targets["words"][:, None, None] | (classes == 0))
    truth = F.one_hot(classes, 3).permute(0, 3, 1, 2) * counted[:, None]
    log_probability = logits.log_softmax(1)
    weights = logits.new_tensor(PAPER_CLASS_WEIGHTS if paper else CLASS_WEIGHTS).view(1, 3, 1, 1)
    weighted = truth * weights * (1 if paper else _emphasis(targets)[:, None])
    probability = log_probability.exp() * counted[:, None]
    overlap = (probability * truth).sum((2, 3))
    total = (probability + truth).sum((2, 3))
    present = truth.sum((2, 3)) > 0
    return {
        "classes": -(log_probability * weighted).sum() / weighted.sum().clamp(min=1),
        "overlap": _mean_where(1 - 2 * overlap / total.clamp(min=1), present),
    }


def dice(logits: Tensor, truth: Tensor, counted: Tensor) -> Tensor:
    """PAN++'s Dice loss, averaged over the samples that have something to find."""
    predicted, wanted = (logits.sigmoid() * counted).flatten(1), (truth & counted).flatten(1)
    total = predicted.square().sum(1) + wanted.sum(1) + 0.002
    return _mean_where(1 - 2 * (predicted * wanted).sum(1) / total, wanted.any(1))


def hard_examples(logits: Tensor, truth: Tensor, known: Tensor) -> Tensor:
    """Every positive cell, and the three highest-scoring negatives for each."""
    positive, negative = truth & known, ~truth & known
    ranked = logits.masked_fill(~negative, -torch.inf).flatten(1).sort(descending=True).values
    last = (3 * positive.flatten(1).sum(1) - 1).clamp(0, ranked.shape[1] - 1)
    return positive | (negative & (logits >= ranked.gather(1, last[:, None])[:, :, None]))


def embedding_loss(embedding: Tensor, instances: Tensor, kernels: Tensor, known: Tensor) -> Tensor:
    """Pull each word's cells to its kernel's mean; push the means from each other and the rest."""
    vectors = embedding.flatten(2).transpose(1, 2)
    instances, kernels = ((m * known).flatten(1).long() for m in (instances, kernels))
    slots = int(instances.max().maximum(kernels.max())) + 1

    def mean_by(numbers: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        index = numbers[:, :, None].expand_as(values)
        sums = values.new_zeros(len(values), slots, values.shape[2]).scatter_add(1, index, values)
        counts = values.new_zeros(len(values), slots).scatter_add(
            1, numbers, torch.ones_like(values[:, :, 0])
        )
        return sums / counts.clamp(min=1)[:, :, None], counts > 0

    centres, present = mean_by(kernels, vectors)
    present[:, 0] = False
    own_centre = centres.gather(1, instances[:, :, None].expand_as(vectors))
    strays = _hinge(_length(vectors - own_centre) - PULL_MARGIN)
    pull = _mean_where(mean_by(instances, strays[:, :, None])[0][:, :, 0], present, dim=1)

    picks = torch.randint(vectors.shape[1], (BACKGROUND_SAMPLES,), device=vectors.device)
    is_background = ((instances == 0) & known.flatten(1))[:, picks]
    between = _hinge(PUSH_MARGIN - _length(centres[:, :, None] - centres[:, None]))
    outside = _hinge(PUSH_MARGIN - _length(centres[:, :, None] - vectors[:, None, picks]))
    pairs = present[:, :, None] & present[:, None]
    pairs &= ~torch.eye(slots, dtype=torch.bool, device=pairs.device)
    push = _mean_where(
        torch.cat([between.flatten(1), _mean_where(outside, is_background[:, None], dim=2)], 1),
        torch.cat([pairs.flatten(1), present & (present.sum(1, keepdim=True) > 1)], 1),
        dim=1,
    )
    size = _mean_where(_length(centres).log1p(), present, dim=1)
    return _mean_where(pull + push + 0.001 * size, present.any(1))


def _emphasis(targets: dict[str, Tensor]) -> Tensor:
    return 1 + CROWDED_WEIGHT * targets["crowded"]


def _entropy(logits: Tensor, truth: Tensor, counted: Tensor) -> Tensor:
    losses = F.binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")
    return _mean_where(losses, counted)


def _hinge(excess: Tensor) -> Tensor:
    return excess.relu().square().log1p()


def _length(vectors: Tensor) -> Tensor:
    return (vectors.square().sum(-1) + 1e-8).sqrt()


def _mean_where(values: Tensor, chosen: Tensor, dim: int | None = None) -> Tensor:
    """The mean of the chosen values, and 0 where none is. `chosen` may hold weights."""
    return (values * chosen).sum(dim) / chosen.sum(dim).clamp(min=1)
