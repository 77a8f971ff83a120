"""Trains the default reader's two heads together."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..evaluation.folders import evaluate
from ..networks.reader import ReaderNetwork
from ..pipeline import Lafita
from ..runtime.architectures import ReaderArchitecture
from ..runtime.devices import autocast
from ..text.charset import BLANK, Charset
from ..text.decoding import SMOOTHING
from .photos import PhotoCache
from .reader_data import ReaderBatches
from .recipe import Source
from .task import Task

DECODER_WEIGHT = 0.5


class ReaderTask(Task):
    name = "reader"
    learning_rate = 1.5e-3
    network: ReaderNetwork

    def __init__(self, architecture: dict[str, Any], fresh: bool) -> None:
        self.architecture = ReaderArchitecture(**architecture)
        self.network = ReaderNetwork(self.architecture)
        self.batch_sizes = {"cpu": 48, "cuda": 512}
        charset = Charset(self.architecture.characters)
        swapped = (c.swapcase() if charset.covers(c.swapcase()) else c for c in charset.characters)
        self._other_case = torch.tensor([BLANK, *charset.encode("".join(swapped))])

    def batches(self, sources: Sequence[Source], size: int, cache: PhotoCache) -> ReaderBatches:
        return ReaderBatches(sources, size, self.architecture, cache)

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """`labels` is (N, L): each text's characters, then at least one blank."""
        labels = batch["labels"]
        # On a CPU, the fused attention kernel's backward pass is several times the slower.
        plain = nullcontext() if labels.is_cuda else sdpa_kernel(SDPBackend.MATH)
        with autocast(labels.device), plain:
            frames = self.network.encode(batch["pixels"])
            ctc = self.network.ctc(frames).float()
            decoded = self.network.decode(frames, labels.roll(1, dims=1)).float()
        lengths = (labels != BLANK).sum(1)
        counted = torch.arange(labels.shape[1], device=labels.device) <= lengths[:, None]

        # Where case is unreliable, CTC takes either case, and the decoder sits the sample out.
        self._other_case = self._other_case.to(labels.device)
        classes = torch.arange(len(self._other_case), device=labels.device)
        either = torch.logaddexp(ctc, ctc[:, :, self._other_case])
        merged = torch.where(self._other_case == classes, ctc, either)
        merged = merged.masked_fill(self._other_case < classes, -1e4)
        caseless = batch["caseless"][:, None]
        ctc_loss = F.ctc_loss(
            torch.where(caseless[:, :, None], merged, ctc).log_softmax(2).transpose(0, 1),
            torch.where(caseless, labels.minimum(self._other_case[labels]), labels),
            torch.full_like(lengths, frames.shape[1]),
            lengths,
            reduction="sum",
            zero_infinity=True,
        )
        wanted = labels.masked_fill(~counted | caseless, -100)
        decoder_loss = F.cross_entropy(
            decoded.flatten(0, 1), wanted.flatten(), reduction="sum", label_smoothing=SMOOTHING
        )
        total = counted.sum()
        return {"ctc": ctc_loss / total, "decoder": DECODER_WEIGHT * decoder_loss / total}

    def validate(self, weights: Path, folder: Path, device: str) -> dict[str, float]:
        return evaluate(Lafita(weights, device, compiled=False), folder).scores
