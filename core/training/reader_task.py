"""Trains the readers. The heads of one model learn together."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, cast

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..errors import LafitaError
from ..evaluation.folders import evaluate
from ..networks.detector import DetectorNetwork
from ..networks.writing import ReadingNetwork
from ..pipeline import Lafita
from ..runtime.architectures import architecture_of
from ..runtime.cards import Card, ModelName, read_detector_for_heads
from ..runtime.devices import autocast
from ..runtime.readers import MODEL_OF
from ..runtime.torch_runner import NETWORKS, load_network
from ..settings import Settings
from ..text.charset import BLANK, Charset
from ..text.decoding import SMOOTHING
from .photos import PhotoCache
from .reader_data import ReaderBatches
from .recipe import Source
from .task import Task


class ReaderTask(Task):
    name: ClassVar[ModelName] = "reader"
    learning_rate = 1.5e-3
    cpu_batch: ClassVar[int] = 48
    decoder_weight: ClassVar[float] = 0.5
    longest: ClassVar[int] = 1000
    """Characters in a training sample."""
    network: ReadingNetwork

    def __init__(self, architecture: dict[str, Any], fresh: bool) -> None:
        self.architecture = architecture_of(Card(self.name, architecture))
        self.network = cast(ReadingNetwork, NETWORKS[self.name](self.architecture))
        self.batch_sizes = {"cpu": self.cpu_batch, "cuda": 512}
        charset = Charset(self.architecture.characters)
        swapped = (c.swapcase() if charset.covers(c.swapcase()) else c for c in charset.characters)
        self._other_case = torch.tensor([BLANK, *charset.encode("".join(swapped))])

    def batches(self, sources: Sequence[Source], size: int, cache: PhotoCache) -> ReaderBatches:
        return ReaderBatches(sources, size, self.architecture, cache, self.longest)

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """`labels` is (N, L): each text from left to right, then at least one blank. `targets`
        is the same in the order in which decoders write."""
        labels, targets, caseless = batch["labels"], batch["targets"], batch["caseless"][:, None]
        # On a CPU, the fused attention kernel's backward pass is several times the slower.
        plain = nullcontext() if labels.is_cuda else sdpa_kernel(SDPBackend.MATH)
        with autocast(labels.device), plain:
            aligned, written = self.network.teach(self._input(batch), targets.roll(1, dims=1))
        steps = torch.arange(targets.shape[1], device=labels.device)
        counted = steps <= (targets != BLANK).sum(1, keepdim=True)
        # Where case is unreliable, CTC takes either case, and decoders sit the sample out.
        losses = {name: self._ctc(x.float(), labels, caseless) for name, x in aligned.items()} | {
            name: self.decoder_weight * divergence(x.float(), targets, counted & ~caseless)
            for name, x in written.items()
        }
        return {name: loss / counted.sum() for name, loss in losses.items()}

    def _input(self, batch: dict[str, Tensor]) -> Tensor:
        return batch["pixels"]

    def _ctc(self, logits: Tensor, labels: Tensor, caseless: Tensor) -> Tensor:
        other = self._other_case = self._other_case.to(labels.device)
        classes = torch.arange(len(other), device=labels.device)
        merged = torch.where(other == classes, logits, torch.logaddexp(logits, logits[:, :, other]))
        merged = merged.masked_fill(other < classes, -1e4)
        lengths = (labels != BLANK).sum(1)
        return F.ctc_loss(
            torch.where(caseless[:, :, None], merged, logits).log_softmax(2).transpose(0, 1),
            torch.where(caseless, labels.minimum(other[labels]), labels),
            torch.full_like(lengths, logits.shape[1]),
            lengths,
            reduction="sum",
            zero_infinity=True,
        )

    def validate(self, weights: Path, folder: Path, device: str) -> dict[str, float]:
        settings = Settings(reader=next(r for r, model in MODEL_OF.items() if model == self.name))
        return evaluate(Lafita(weights, device, compiled=False), folder, settings).scores


class PatchTask(ReaderTask):
    name = "patch-reader"
    learning_rate = 1e-3
    cpu_batch = 160
    decoder_weight = 1
    longest = 18


class HeadsTask(ReaderTask):
    name = "pan-heads"
    learning_rate = 2e-3
    cpu_batch = 48
    decoder_weight = 1
    longest = 14

    def prepare(self, folders: Sequence[Path], device: torch.device) -> None:
        card, weights = read_detector_for_heads(folders, self.architecture.detector)
        sizes = architecture_of(card)
        if "pan" not in sizes.decoders or 4 * sizes.pan_width != self.architecture.features:
            raise LafitaError(
                "the heads need a detector with the pan decoder, and `features` set to four "
                "times its `pan_width`"
            )
        self.architecture = replace(self.architecture, detector=card.sha256)
        self._detector = cast(DetectorNetwork, load_network(card, weights)).requires_grad_(False)
        self._detector.to(device).to(memory_format=torch.channels_last)

    def _input(self, batch: dict[str, Tensor]) -> Tensor:
        return self._detector.masked_features(batch["pixels"])


def divergence(logits: Tensor, targets: Tensor, counted: Tensor) -> Tensor:
    """The KL divergence of a decoder's steps from their smoothed characters, summed."""
    wanted = F.one_hot(targets, logits.shape[2]) * (1 - SMOOTHING) + SMOOTHING / logits.shape[2]
    return (F.kl_div(logits.log_softmax(2), wanted, reduction="none").sum(2) * counted).sum()
