"""The one training loop, for every model."""

import json
import math
import signal
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from ..errors import LafitaError
from ..runtime.architectures import architecture_of
from ..runtime.cards import SHIPPED_WEIGHTS, Card, read_model, weights_path
from ..runtime.device_names import device_name
from ..runtime.devices import choose_device, describe
from .checkpoints import (
    Progress,
    read_progress,
    restore_state,
    save_state,
    save_weights,
    state_path,
)
from .optimisers import make_optimisers
from .photos import PhotoCache
from .recipe import Recipe, short_name
from .task import Task

REPORT_SECONDS = 30
WARM_UP = 0.02
DECAY = 0.7
"""The fractions of a run in which the learning rate rises from zero, and falls back to it."""


@dataclass(frozen=True)
class Run:
    out: Path
    minutes: float
    start_from: Path | None = None
    device: str | None = None
    workers: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    save_every: float = 10.0
    seed: int = 0
    pull: float = 0.0
    """Against forgetting: the share of the way back to the starting weights that each step goes,
    at the peak rate. With any, batch normalisation keeps its statistics too."""


def schedule(fraction: float) -> float:
    """The share of the peak learning rate to use when `fraction` of the time has gone."""
    return max(0.0, min(0.01 + fraction / WARM_UP, 1.0, (1 - fraction) / DECAY))


def train(kind: type[Task], recipe: Recipe, run: Run, report: Callable[[str], None]) -> Card:
    """Train until `run.minutes` are spent or a signal asks to stop, resuming `run.out`."""
    torch.manual_seed(run.seed)
    trainer = _Trainer(kind, recipe, run, report)
    with tempfile.TemporaryDirectory(prefix="photos-", dir=run.out) as cache:
        trainer.fit(PhotoCache(Path(cache)))
    return trainer.progress.card


def _differences(card: Card, recipe: Recipe) -> str:
    """The fields in which the recipe asks for another network than the card's."""
    has = asdict(architecture_of(card))
    return ", ".join(
        name
        for name, size in recipe.architecture.items()
        if json.dumps(has.get(name)) != json.dumps(size)
    )


class _Trainer:
    def __init__(
        self, kind: type[Task], recipe: Recipe, run: Run, report: Callable[[str], None]
    ) -> None:
        self.recipe, self.run, self.report = recipe, run, report
        self.device = choose_device(device_name(run.device))
        for folder in (*(source.folder for source in recipe.data), *recipe.validate):
            if not folder.is_dir():
                raise LafitaError(f"{folder}: no such folder")
        if both := {s.folder.resolve() for s in recipe.data} & {
            folder.resolve() for folder in recipe.validate
        }:
            raise LafitaError(f"{both.pop()} is given for both training and validation")

        state = state_path(run.out, kind.name)
        resuming = state.exists()
        if resuming:
            self.progress = read_progress(state)
            self.task = kind(self.progress.card.architecture, fresh=False)
            report(f"Resuming {run.out} after {self.progress.minutes:.1f} minutes")
        elif weights_path(run.out, kind.name).exists():
            raise LafitaError(
                f"{run.out} already holds a {kind.name}: choose another --out, "
                f"and add --start-from {run.out} to build on it"
            )
        elif run.start_from:
            card, weights = read_model(run.start_from, kind.name)
            if differing := _differences(card, recipe):
                raise LafitaError(f"{run.start_from} has another architecture: {differing}")
            self.progress = Progress(card)
            # What it stands on may have changed since, and is looked for anew.
            unbound = {name: size for name, size in card.architecture.items() if name != "detector"}
            self.task = kind(unbound, fresh=False)
            self.task.network.load_state_dict(safetensors.torch.load(weights))
        else:
            architecture = asdict(architecture_of(Card(kind.name, recipe.architecture)))
            self.progress = Progress(Card(kind.name, architecture))
            self.task = kind(architecture, fresh=True)

        network = self.task.network.to(self.device).to(memory_format=torch.channels_last)
        self.task.prepare([run.out, run.start_from or run.out, SHIPPED_WEIGHTS], self.device)
        self.progress.card = replace(
            self.progress.card, architecture=asdict(self.task.architecture)
        )
        self.optimisers = make_optimisers(network, recipe.muon)
        if resuming:
            restore_state(state, network, self.optimisers)
        self._start = [weight.detach().clone() for weight in network.parameters() if run.pull]
        for module in network.modules() if run.pull else ():
            module.training = not isinstance(module, torch.nn.BatchNorm1d | torch.nn.BatchNorm2d)
        run.out.mkdir(parents=True, exist_ok=True)

    def fit(self, cache: PhotoCache) -> None:
        run, progress = self.run, self.progress
        if progress.minutes >= run.minutes:
            self.report("This run has used its time; raise --minutes to go on")
            return
        size = run.batch_size or self.task.batch_sizes[self.device.type]
        seed = run.seed + progress.card.training_samples
        batches = self.task.batches(self.recipe.data, size, cache)
        self._credit()
        self.report(f"Training the {self.task.name} on {describe(self.device)}")
        meter = _Meter()
        saved = progress.minutes
        with _stop_requests() as stop:
            clock = time.monotonic()
            for batch in batches.feed(self.device, run.workers, seed):
                waited = time.monotonic() - clock
                meter.add(self._step(batch), len(batch["pixels"]), waited)
                before, clock = clock, time.monotonic()
                self._count((clock - before) / 60, len(batch["pixels"]))
                finished = progress.minutes >= run.minutes or stop.is_set()
                due = progress.minutes - saved >= run.save_every
                if finished or due or meter.seconds >= REPORT_SECONDS:
                    self.report(f"{progress.minutes:.1f}/{run.minutes:g} min  {meter.summary()}")
                    if finished or due:
                        self._save(validate=not stop.is_set())
                        saved, clock = progress.minutes, time.monotonic()
                    meter = _Meter()
                if finished:
                    break

    def _step(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        peak = self.run.learning_rate or self.recipe.learning_rate or self.task.learning_rate
        share = schedule(self.progress.minutes / self.run.minutes)
        for name, optimiser in self.optimisers.items():
            lesser = name != "muon" and "muon" in self.optimisers
            for group in optimiser.param_groups:
                group["lr"] = peak * share * (self.task.adam_share if lesser else 1)
        losses = self.task.losses(batch)
        self.task.network.zero_grad()
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        torch.nn.utils.clip_grad_norm_(self.task.network.parameters(), 5.0)
        for optimiser in self.optimisers.values():
            optimiser.step()
        for weight, start in zip(self.task.network.parameters(), self._start, strict=False):
            weight.detach().lerp_(start, self.run.pull * share)
        return losses

    def _count(self, minutes: float, samples: int) -> None:
        card = self.progress.card
        self.progress.minutes += minutes
        self.progress.card = replace(
            card,
            training_minutes=card.training_minutes + minutes,
            training_samples=card.training_samples + samples,
        )

    def _credit(self) -> None:
        """Add this run's data, device and notes to those that the weights already have."""
        card = self.progress.card
        credits = {c.name: c for c in (*card.training_data, *(s.credit for s in self.recipe.data))}
        self.progress.card = replace(
            card,
            training_data=tuple(credits.values()),
            training_devices=tuple(dict.fromkeys((*card.training_devices, describe(self.device)))),
            notes=self.recipe.notes or card.notes,
        )

    def _save(self, validate: bool) -> None:
        out, network, progress = self.run.out, self.task.network, self.progress
        save_state(out, network, self.optimisers, progress)
        progress.card = save_weights(out, network, replace(progress.card, scores={}))
        if validate and self.recipe.validate:
            scores = {}
            for folder in self.recipe.validate:
                measured = self.task.validate(out, folder, str(self.device))
                scores[short_name(folder)] = {k: round(v, 1) for k, v in measured.items()}
                self.report(f"{folder}: " + "  ".join(f"{k} {v:.1f}" for k, v in measured.items()))
            progress.card = save_weights(out, network, replace(progress.card, scores=scores))
        self.report(f"Saved {weights_path(out, self.task.name)}")


class _Meter:
    """Sums losses on their device, so that a GPU is not stopped to read them at every step."""

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.steps = self.samples = 0
        self.waited = 0.0
        self.sums: dict[str, Tensor | float] = defaultdict(float)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def add(self, losses: dict[str, Tensor], samples: int, waited: float) -> None:
        self.steps += 1
        self.samples += samples
        self.waited += waited
        for name, loss in losses.items():
            self.sums[name] = self.sums[name] + loss.detach()

    def summary(self) -> str:
        means = {name: float(total) / self.steps for name, total in self.sums.items()}
        if not all(map(math.isfinite, means.values())):
            raise LafitaError(
                "the loss is no longer finite; run again with a lower --learning-rate "
                "to resume from the last save"
            )
        return (
            f"{self.samples / self.seconds:.1f} samples/s  "
            f"waiting for data {self.waited / self.seconds:.0%}  "
            + "  ".join(f"{name} {mean:.3f}" for name, mean in means.items())
        )


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Turn Ctrl-C and SIGTERM into a request to save and stop after the current step."""
    stop = threading.Event()
    kinds = (signal.SIGINT, signal.SIGTERM)
    previous = [signal.signal(kind, lambda *_: stop.set()) for kind in kinds]
    try:
        yield stop
    finally:
        for kind, handler in zip(kinds, previous, strict=True):
            signal.signal(kind, handler)
