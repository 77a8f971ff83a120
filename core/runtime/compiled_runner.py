"""Runs a model on the CPU as an OpenVINO graph.

Graphs are derived from the torch modules and the weights, and cached by a hash of both, so a run
that finds its graphs in the cache never imports torch.
"""

import hashlib
import logging
import platform
import shutil
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_cache_path

from ..arrays import Array
from .architectures import architecture_of
from .cards import Card
from .quiet_openvino import openvino

if TYPE_CHECKING:
    from .torch_runner import TorchRunner

CACHED_GRAPHS = 12
_SOURCES = (
    *sorted((Path(__file__).parents[1] / "networks").glob("*.py")),
    *map(Path(__file__).with_name, ("torch_runner.py", "conversion.py")),
)


@cache
def _shared_core() -> Any:
    """Kept for good: a core that is freed takes its signal stack with it, so Ctrl-C crashes."""
    return openvino.Core()


class CompiledRunner:
    def __init__(self, card: Card, weights: bytes) -> None:
        self._card, self._weights = card, weights
        self._traced = set(architecture_of(card).traced.outputs)
        self._core = _shared_core()
        self._compiled: dict[tuple[str, ...], Any] = {}
        self._lock = threading.Lock()

    def __call__(self, pixels: Array, outputs: Sequence[str]) -> list[Array]:
        with self._lock:  # One run takes every core, and a graph has one set of buffers.
            if not self._traced.issuperset(outputs):
                return self._torch(pixels, outputs)
            key = tuple(outputs)
            if key not in self._compiled:
                self._compiled[key] = self._compile(key)
            return list(self._compiled[key](pixels).to_tuple())

    @cached_property
    def _torch(self) -> "TorchRunner":
        from .torch_runner import TorchRunner

        return TorchRunner(self._card, self._weights, "cpu")

    @cached_property
    def _graph(self) -> Any:
        int8 = self._card.model == "detector" and platform.machine().lower() in ("x86_64", "amd64")
        identity = repr((self._card.sha256, self._card.architecture, int8, openvino.__version__))
        digest = hashlib.sha256(b"".join([identity.encode(), *map(Path.read_bytes, _SOURCES)]))
        folder = user_cache_path("lafita") / "graphs" / digest.hexdigest()[:32]
        with suppress(RuntimeError):  # Not there yet, or damaged.
            return self._core.read_model(folder / "graph.xml")
        logging.getLogger("lafita").info(
            "Compiling the %s for this computer, once", self._card.model
        )
        from .conversion import convert

        graph = convert(self._card, self._weights, int8)
        with suppress(OSError, RuntimeError):  # Without a cache, the next start is only slower.
            _store(graph, folder)
        return graph

    def _compile(self, outputs: tuple[str, ...]) -> Any:
        """The part of the graph that leads to `outputs`."""
        has_bf16 = "BF16" in self._core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        options = {"INFERENCE_PRECISION_HINT": "bf16" if has_bf16 else "f32"}
        if self._card.model == "detector":  # It would keep kernels for every size of photo.
            options["CPU_RUNTIME_CACHE_CAPACITY"] = "100"
        whole = self._graph.clone()
        part = openvino.Model([whole.output(name) for name in outputs], whole.get_parameters())
        return self._core.compile_model(part, "CPU", options)


def _store(graph: Any, folder: Path) -> None:
    """Add a graph to the cache whole or not at all, and drop the oldest ones."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        partial = Path(scratch, "graph")
        partial.mkdir()
        openvino.save_model(graph, partial / "graph.xml", compress_to_fp16=False)
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    by_age = sorted(folder.parent.iterdir(), key=lambda path: path.stat().st_mtime)
    for old in by_age[:-CACHED_GRAPHS]:
        shutil.rmtree(old)
