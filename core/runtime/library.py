"""A folder of models, each loaded when it is first needed."""

import threading
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import LafitaError
from .architectures import architecture_of
from .batching import Runner
from .cards import (
    MODELS,
    SHIPPED_WEIGHTS,
    Card,
    ModelName,
    holds,
    read_card,
    read_detector_for_heads,
    read_model,
)
from .device_names import is_cpu


class Model(NamedTuple):
    card: Card
    architecture: Any
    run: Runner


class Library:
    """The shipped models stand in for any that `folder` lacks."""

    def __init__(self, folder: Path, device: str, compiled: bool) -> None:
        if not any(holds(folder, model) for model in MODELS):
            raise LafitaError(f"{folder} holds no detector.safetensors, nor any other model")
        self._folder, self._device, self._compiled = folder, device, compiled
        self._loaded: dict[ModelName, Model] = {}
        self._lock = threading.Lock()

    def folder_of(self, model: ModelName) -> Path:
        return self._folder if holds(self._folder, model) else SHIPPED_WEIGHTS

    def card(self, model: ModelName) -> Card:
        return read_card(self.folder_of(model), model)

    def model(self, name: ModelName) -> Model:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = self._load(name)
            return self._loaded[name]

    def _load(self, name: ModelName) -> Model:
        card, weights = read_model(self.folder_of(name), name)
        architecture, run = architecture_of(card), self._runner(card, weights)
        if name != "pan-heads":
            return Model(card, architecture, run)
        folders = (self._folder, SHIPPED_WEIGHTS)
        under = self._runner(*read_detector_for_heads(folders, architecture.detector))
        return Model(
            card, architecture, lambda rois, names: run(under(rois, ["masked features"])[0], names)
        )

    def _runner(self, card: Card, weights: bytes) -> Runner:
        if self._compiled and is_cpu(self._device):
            from .compiled_runner import CompiledRunner

            return CompiledRunner(card, weights)
        from .torch_runner import TorchRunner

        return TorchRunner(card, weights, self._device)
