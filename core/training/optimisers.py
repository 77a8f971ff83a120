"""AdamW, and Muon (Jordan et al., 2024) for hidden layers where a recipe asks for it."""

from collections.abc import Iterable
from typing import TypeAlias

import torch
from torch import Tensor, nn

from ..runtime.devices import has_bf16

Optimisers: TypeAlias = dict[str, torch.optim.Optimizer]

WEIGHT_DECAY = 0.05
MOMENTUM = 0.95
_NOT_HIDDEN = ("embed", "positions", "mask_bias", "classify", "guide", "ctc")


def make_optimisers(network: nn.Module, muon: bool) -> Optimisers:
    hidden, matrices, vectors = [], [], []
    for name, weight in network.named_parameters():
        if weight.dim() <= 1:
            vectors.append(weight)
        elif muon and min(weight.flatten(1).shape) >= 16 and not _is_outer(name):
            hidden.append(weight)
        else:
            matrices.append(weight)
    groups = [
        {"params": matrices, "weight_decay": WEIGHT_DECAY},
        {"params": vectors, "weight_decay": 0.0},
    ]
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    return {"optimiser": adam, **({"muon": Muon(hidden)} if hidden else {})}


def _is_outer(name: str) -> bool:
    return any(part in name for part in _NOT_HIDDEN)


class Muon(torch.optim.Optimizer):
    """Steps along the momentum with its singular values levelled, as far as AdamW would step.

    Torch's own takes no convolutions.
    """

    def __init__(self, weights: Iterable[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        [group] = self.param_groups
        for weight in group["params"]:
            if weight.grad is None:
                continue
            state = self.state[weight]
            if not state:
                state["momentum"] = torch.zeros_like(weight)
            ahead = weight.grad.lerp(state["momentum"].lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
            update = _level(ahead.flatten(1))
            weight.mul_(1 - group["lr"] * WEIGHT_DECAY)
            size = 0.2 * max(update.shape) ** 0.5
            weight.add_(update.reshape(weight.shape), alpha=-group["lr"] * size)


def _level(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that bring every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _level(matrix.T).T
    x = (matrix / (matrix.norm() + 1e-12)).contiguous()
    x = x.bfloat16() if has_bf16(x.device) else x
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x
