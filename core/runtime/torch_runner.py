"""Runs a model in torch, on a CPU or a CUDA device."""

from collections.abc import Sequence

import safetensors.torch
import torch
from torch import Tensor, nn

from ..arrays import Array
from ..errors import LafitaError
from ..networks.detector import DetectorNetwork
from ..networks.reader import ReaderNetwork
from .architectures import DetectorArchitecture, architecture_of
from .cards import Card
from .devices import autocast, choose_device


def load_network(card: Card, weights: bytes) -> DetectorNetwork | ReaderNetwork:
    sizes = architecture_of(card)
    try:
        network = (
            DetectorNetwork(sizes)
            if isinstance(sizes, DetectorArchitecture)
            else ReaderNetwork(sizes)
        )
        network.load_state_dict(safetensors.torch.load(weights))
    except (RuntimeError, safetensors.SafetensorError) as error:
        cause = " ".join(str(error).split())[:200]
        raise LafitaError(f"{card.model}.json does not describe its weights: {cause}") from error
    return network.eval()


class Graph(nn.Module):
    """The part of a network that gives the named outputs: decoders' maps, or a head's scores."""

    def __init__(self, network: DetectorNetwork | ReaderNetwork, outputs: Sequence[str]) -> None:
        super().__init__()
        self.network, self.outputs = network, list(outputs)

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        if isinstance(self.network, DetectorNetwork):
            found = self.network(pixels, self.outputs)
            return tuple(found[name] for name in self.outputs)
        if self.outputs == ["decoder attention"]:
            return (self.network.attend(pixels),)
        heads = {"ctc": self.network.forward, "transformer": self.network.generate}
        return tuple(heads[name](pixels).float().log_softmax(2) for name in self.outputs)


class TorchRunner:
    def __init__(self, card: Card, weights: bytes, device: str) -> None:
        self.device = choose_device(device)
        self.network = load_network(card, weights)
        self.network.to(self.device).to(memory_format=torch.channels_last)

    def __call__(self, pixels: Array, outputs: Sequence[str]) -> list[Array]:
        with torch.inference_mode(), autocast(self.device):
            tensors = Graph(self.network, outputs)(torch.tensor(pixels, device=self.device))
        return [tensor.contiguous().float().cpu().numpy() for tensor in tensors]
