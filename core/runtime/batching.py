"""Keeps a GPU busy: joins the calls of several threads into batches, and splits any too large."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple, TypeAlias

import numpy as np

from ..arrays import Array

Runner: TypeAlias = Callable[[Array, Sequence[str]], list[Array]]
"""Takes a batch of pictures and the names of outputs, and gives those outputs."""


class _Call(NamedTuple):
    pixels: Array
    kind: tuple[object, ...]
    answer: Future[list[Array]]


class Gatherer:
    """Calls that arrive while the device is busy, and have one shape, then run as one batch.

    Two batches may be under way, so that one is copied while the other is computed.
    """

    def __init__(self, run: Runner, at_once: int = 2) -> None:
        self._run, self._turns = run, threading.Semaphore(at_once)
        self._waiting: list[_Call] = []
        self._lock = threading.Lock()

    def __call__(self, pixels: Array, outputs: Sequence[str]) -> list[Array]:
        call = _Call(pixels, (*pixels.shape[1:], *outputs), Future())
        with self._lock:
            self._waiting.append(call)
        with self._turns:
            with self._lock:
                batch = [other for other in self._waiting if other.kind == call.kind]
                self._waiting = [other for other in self._waiting if other.kind != call.kind]
            if batch:
                self._answer(batch, outputs)
        return call.answer.result()

    def _answer(self, batch: list[_Call], outputs: Sequence[str]) -> None:
        try:
            found = self._run(np.concatenate([call.pixels for call in batch]), outputs)
        except BaseException as error:
            for call in batch:
                call.answer.set_exception(error)
            return
        ends = np.cumsum([len(call.pixels) for call in batch])
        for call, end in zip(batch, ends, strict=True):
            call.answer.set_result([output[end - len(call.pixels) : end] for output in found])


def in_parts(
    run: Runner, fault: type[Exception], pixels: Array, outputs: Sequence[str]
) -> list[Array]:
    """Run a batch or, for as long as that raises `fault`, its halves."""
    try:
        return run(pixels, outputs)
    except fault:
        if len(pixels) == 1:
            raise
    halves = [in_parts(run, fault, half, outputs) for half in np.array_split(pixels, 2)]
    joined = []
    for parts in zip(*halves, strict=True):
        # A decoder stops when its batch has ended, so one half may have taken more steps.
        steps = max(part.shape[1] for part in parts)
        edges = [[(0, 0), (0, steps - p.shape[1]), *[(0, 0)] * (p.ndim - 2)] for p in parts]
        joined.append(np.concatenate([np.pad(p, e) for p, e in zip(parts, edges, strict=True)]))
    return joined
