"""Runs a model in torch, on a CPU or a CUDA device."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import safetensors.torch
import torch

from ..arrays import Array
from ..errors import LafitaError
from ..networks.close_up import CloseUpNetwork
from ..networks.detector import DetectorNetwork
from ..networks.network import Network
from ..networks.pan_heads import HeadsNetwork
from ..networks.patch_reader import PatchNetwork
from ..networks.reader import ReaderNetwork
from ..networks.yolo import YoloNetwork
from .architectures import architecture_of
from .batching import Gatherer, Runner, in_parts
from .cards import Card, ModelName
from .devices import choose_device, inference_precision

NETWORKS: dict[ModelName, Callable[[Any], Network]] = {
    "detector": DetectorNetwork,
    "reader": ReaderNetwork,
    "patch-reader": PatchNetwork,
    "pan-heads": HeadsNetwork,
    "handwriting": YoloNetwork,
    "close-up": CloseUpNetwork,
}


def load_network(card: Card, weights: bytes) -> Network:
    sizes = architecture_of(card)
    try:
        network = NETWORKS[card.model](sizes)
        network.load_state_dict(safetensors.torch.load(weights))
    except (RuntimeError, safetensors.SafetensorError) as error:
        cause = " ".join(str(error).split())[:200]
        raise LafitaError(f"{card.model}.json does not describe its weights: {cause}") from error
    return network.eval()


class TorchRunner:
    def __init__(self, card: Card, weights: bytes, device: str) -> None:
        self.device = choose_device(device)
        self.network = load_network(card, weights)
        self.network.to(self.device).to(memory_format=torch.channels_last)

        self._run: Runner = partial(in_parts, self._once, torch.OutOfMemoryError)
        if self.device.type == "cuda" and card.model != "handwriting":  # Which takes one picture.
            self._run = Gatherer(self._run)

    def __call__(self, pixels: Array, outputs: Sequence[str]) -> list[Array]:
        try:
            return self._run(pixels, outputs)
        except torch.OutOfMemoryError:
            raise LafitaError(f"{self.device} is out of memory; try --device cpu") from None

    def _once(self, pixels: Array, outputs: Sequence[str]) -> list[Array]:
        """On CUDA, each call has its own stream, so its copies overlap another's work."""
        cuda = self.device.type == "cuda"
        stream = torch.cuda.Stream(self.device) if cuda else None
        with torch.inference_mode(), torch.cuda.stream(stream) if cuda else nullcontext():
            given = torch.tensor(pixels)
            given = (given.pin_memory() if cuda else given).to(self.device, non_blocking=True)
            with inference_precision(self.device):
                tensors = self.network.outputs(given, outputs)
            found = [tensor.contiguous().float().to("cpu", non_blocking=True) for tensor in tensors]
        if stream:
            stream.synchronize()
        return [tensor.numpy() for tensor in found]
