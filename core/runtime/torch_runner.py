"""Runs the networks in torch, on a CPU or a CUDA device."""

from collections.abc import Collection
from typing import TypeVar

import safetensors.torch
import torch
from torch import nn

from ..arrays import Array
from ..networks.detector import DetectorNetwork
from ..networks.reader import ReaderNetwork
from .architectures import DetectorArchitecture, ReaderArchitecture
from .devices import autocast, choose_device

Network = TypeVar("Network", bound=nn.Module)


def _load(network: Network, weights: bytes, device: torch.device) -> Network:
    network.load_state_dict(safetensors.torch.load(weights))
    return network.to(device, memory_format=torch.channels_last).eval()


class DetectorRunner:
    def __init__(self, architecture: DetectorArchitecture, weights: bytes, device: str) -> None:
        self.device = choose_device(device)
        self.network = _load(DetectorNetwork(architecture), weights, self.device)

    def __call__(self, pixels: Array, decoders: Collection[str]) -> dict[str, Array]:
        with torch.inference_mode(), autocast(self.device):
            outputs = self.network(torch.tensor(pixels, device=self.device), decoders)
        return {name: maps.contiguous().float().cpu().numpy() for name, maps in outputs.items()}


class ReaderRunner:
    def __init__(self, architecture: ReaderArchitecture, weights: bytes, device: str) -> None:
        self.device = choose_device(device)
        self.network = _load(ReaderNetwork(architecture), weights, self.device)

    def __call__(self, pixels: Array, head: str) -> Array:
        """Log-probabilities, (N, frames or steps, classes)."""
        run = self.network if head == "ctc" else self.network.generate
        with torch.inference_mode(), autocast(self.device):
            logits = run(torch.tensor(pixels, device=self.device))
        return logits.float().log_softmax(2).cpu().numpy()
