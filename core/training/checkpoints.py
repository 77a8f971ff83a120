"""Saves a run: half-precision weights with their card, and the full state to resume from."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import nn

from ..errors import LafitaError
from ..runtime.cards import (
    Card,
    ModelName,
    card_path,
    format_card,
    parse_card,
    weights_path,
    write_whole,
)
from .optimisers import Optimisers


@dataclass
class Progress:
    """`card` counts all the training that the weights have had, and `minutes` this run's."""

    card: Card
    minutes: float = 0.0


def state_path(folder: Path, model: ModelName) -> Path:
    return folder / f"{model}.state.safetensors"


def save_weights(folder: Path, network: nn.Module, card: Card) -> Card:
    tensors = {
        name: (value.half() if value.is_floating_point() else value).contiguous()
        for name, value in network.state_dict().items()
    }
    content = safetensors.torch.save(tensors)
    card = replace(card, sha256=hashlib.sha256(content).hexdigest())
    write_whole(weights_path(folder, card.model), content)
    write_whole(card_path(folder, card.model), format_card(card).encode())
    return card


def save_state(
    folder: Path, network: nn.Module, optimisers: Optimisers, progress: Progress
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for part, optimiser in optimisers.items():
        for index, moments in optimiser.state_dict()["state"].items():
            tensors |= {f"{part}/{index}/{name}": value for name, value in moments.items()}
    content = safetensors.torch.save(
        {name: value.contiguous() for name, value in tensors.items()},
        metadata={"card": format_card(progress.card), "minutes": repr(progress.minutes)},
    )
    write_whole(state_path(folder, progress.card.model), content)


def read_progress(path: Path) -> Progress:
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata()
    except safetensors.SafetensorError as error:
        raise LafitaError(f"cannot resume from {path}: {error}") from None
    return Progress(parse_card(metadata["card"]), float(metadata["minutes"]))


def restore_state(path: Path, network: nn.Module, optimisers: Optimisers) -> None:
    parts: dict[str, dict[str, torch.Tensor]] = {}
    for key, value in safetensors.torch.load(path.read_bytes()).items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = value
    network.load_state_dict(parts.pop("network"))
    if parts.keys() != optimisers.keys():
        raise LafitaError(f"cannot resume from {path}: it was started with another `muon` setting")
    for part, optimiser in optimisers.items():
        parameters = [p for group in optimiser.param_groups for p in group["params"]]
        state: dict[int, dict[str, torch.Tensor]] = {}
        for name, value in parts[part].items():
            index, _, moment = name.partition("/")
            if value.dim():  # The fused optimiser needs each moment laid out like its parameter.
                value = torch.empty_like(parameters[int(index)]).copy_(value)
            state.setdefault(int(index), {})[moment] = value
        optimiser.load_state_dict({**optimiser.state_dict(), "state": state})
