"""Runs a model on the CPU as an OpenVINO graph.

Graphs are derived from the torch modules and the weights, and cached by a hash of both, so a run
that finds its graphs in the cache never imports torch.
"""

import hashlib
import shutil
import sys
import tempfile
import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_cache_path

from ..arrays import Array
from .cards import Card

# Importing OpenVINO reports the fact over the network, unless this package cannot be imported.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

import openvino  # noqa: E402

if TYPE_CHECKING:
    from .torch_runner import TorchRunner

CACHED_GRAPHS = 12
_SOURCES = (
    *sorted((Path(__file__).parents[1] / "networks").glob("*.py")),
    Path(__file__).with_name("torch_runner.py"),
    Path(__file__),
)


class CompiledRunner:
    def __init__(self, card: Card, weights: bytes) -> None:
        self._card, self._weights = card, weights
        self._graphs: dict[tuple[str, ...], Any] = {}
        self._lock = threading.Lock()

    def __call__(self, pixels: Array, outputs: Sequence[str]) -> list[Array]:
        with self._lock:  # One run takes every core, and a graph has one set of buffers.
            if "transformer" in outputs:  # Its loop ends by the data, which a trace cannot hold.
                return self._torch(pixels, outputs)
            key = tuple(outputs)
            if key not in self._graphs:
                self._graphs[key] = self._compile(key)
            return list(self._graphs[key](pixels).to_tuple())

    @cached_property
    def _torch(self) -> "TorchRunner":
        from .torch_runner import TorchRunner

        return TorchRunner(self._card, self._weights, "cpu")

    def _compile(self, outputs: tuple[str, ...]) -> Any:
        core = openvino.Core()
        has_bf16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        options = {"INFERENCE_PRECISION_HINT": "bf16" if has_bf16 else "f32"}
        if self._card.model == "detector":  # It would keep kernels for every size of photo.
            options["CPU_RUNTIME_CACHE_CAPACITY"] = "100"
        identity = repr((self._card.sha256, self._card.architecture, outputs, openvino.__version__))
        digest = hashlib.sha256(b"".join([identity.encode(), *map(Path.read_bytes, _SOURCES)]))
        folder = user_cache_path("lafita") / "graphs" / digest.hexdigest()[:32]
        try:
            return core.compile_model(folder / "graph.xml", "CPU", options)
        except RuntimeError:  # Not there yet, or damaged.
            graph = self._convert(outputs)
        with suppress(OSError, RuntimeError):  # Without a cache, the next start is only slower.
            _store(graph, folder)
        return core.compile_model(graph, "CPU", options)

    def _convert(self, outputs: tuple[str, ...]) -> Any:
        import torch

        from .torch_runner import Graph, load_network

        graph = Graph(load_network(self._card, self._weights), outputs).eval()
        height = self._card.architecture.get("height")
        example = torch.zeros((2, height, 64, 3) if height else (1, 416, 448, 3), dtype=torch.uint8)
        shape = openvino.PartialShape([-1, height, -1, 3] if height else [1, -1, -1, 3])
        # With gradients on, Transformer layers keep to plain operations that can be converted.
        with warnings.catch_warnings(action="ignore"), torch.enable_grad():
            traced = torch.jit.trace(graph, example, check_trace=False)
            return openvino.convert_model(
                traced, example_input=example, input=[(shape, openvino.Type.u8)]
            )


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
