"""Keeps a classifier from expecting the characters that it practises most."""

import torch
from torch import Tensor

from ..text.scripts import is_chinese

HEAD_START = 5.0
"""Each character counts as seen this often before training begins."""


class Balance:
    """Training shows simple characters far more often than the rest. Given those odds, a network
    learns only what the ink says, and the language's own odds are applied when reading."""

    def __init__(self, characters: str) -> None:
        self._ideographs = torch.tensor([*map(is_chinese, characters), False])
        self._seen = torch.full((len(self._ideographs),), HEAD_START)

    def __call__(self, logits: Tensor, classes: Tensor) -> Tensor:
        """The logits to take the loss of. Their last column is "no character"."""
        self._seen += classes.cpu().bincount(minlength=len(self._seen))
        odds = self._seen / self._seen[self._ideographs].mean()
        return logits.float() + torch.where(self._ideographs, odds.log(), 0).to(logits.device)
