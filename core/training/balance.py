"""Keeps a classifier from expecting the characters that it practises most."""

import torch
from torch import Tensor

from ..text.scripts import is_chinese
from .handwriting_data import PageMaker

HEAD_START = 5.0
"""Each character counts as seen this often before training begins."""
NONE_ODDS = 4
"""Wrong boxes are practised too. Taken at face value, they would win over an odd hand."""


class Balance:
    """Composed pages show simple characters far more often than the rest. Given those odds, a
    network learns only what the ink says, and the language's own odds are applied when reading.
    The odds in labelled pictures are worth learning, so with any of those it does nothing."""

    def __init__(self, pages: PageMaker) -> None:
        self._wanted = not pages.boxed
        self._ideographs = torch.tensor([*map(is_chinese, pages.numbers), False])
        self._seen = torch.full((len(self._ideographs),), HEAD_START)

    def __call__(self, logits: Tensor, classes: Tensor) -> Tensor:
        """The logits to take the loss of. Their last column is "no character"."""
        if not self._wanted:
            return logits.float()
        self._seen += classes.cpu().bincount(minlength=len(self._seen))
        odds = self._seen / self._seen[self._ideographs].mean()
        odds = torch.where(self._ideographs, odds, 1)
        odds[-1] = NONE_ODDS
        return logits.float() + odds.log().to(logits.device)
