"""Derives an OpenVINO graph from a model's torch modules and weights."""

import io
import logging
import math
import operator
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import cv2
import numpy as np
import torch

from ..arrays import Pixels
from ..images import find_images, load_image, resize
from ..networks.network import Network
from .architectures import architecture_of
from .cards import SAMPLES, Card
from .quiet_openvino import openvino
from .torch_runner import load_network


class _Graph(torch.nn.Module):
    def __init__(self, network: Network, outputs: Sequence[str]) -> None:
        super().__init__()
        self.network, self.names = network, outputs

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return self.network.outputs(pixels, self.names)


def convert(card: Card, weights: bytes, int8: bool) -> Any:
    """One graph with every output that can be traced, each under its name."""
    outputs, example, shape = architecture_of(card).traced
    module = _Graph(load_network(card, weights), outputs).eval()
    pixels = torch.zeros(example, dtype=torch.uint8)
    varying = {axis: torch.export.Dim.DYNAMIC for axis, size in enumerate(shape) if size < 0}
    with warnings.catch_warnings(action="ignore"):
        graph = openvino.convert_model(
            torch.export.export(module, (pixels,), dynamic_shapes=[varying]),
            input=[(openvino.PartialShape(list(shape)), openvino.Type.u8)],
            extension=_size_arithmetic(),
        )
    for output, name in zip(graph.outputs, outputs, strict=True):
        output.get_tensor().set_names({name})
    return _quantise(graph) if int8 else graph


def _size_arithmetic() -> list[Any]:
    """Some of timm's backbones work out their padding in ways that OpenVINO has no rule for."""
    ops = openvino.opset13
    rules: dict[object, Callable[..., Any]] = {
        operator.truediv: ops.divide,
        math.ceil: lambda x: ops.convert(ops.ceiling(x), "i64"),
        torch.sym_max: lambda x, y: ops.convert(ops.maximum(x, y), "i64"),
    }

    def apply(rule: Callable[..., Any], node: Any) -> Any:
        given = (ops.convert(node.get_input(i), "f32") for i in range(node.get_input_size()))
        return rule(*given).outputs()

    extension = openvino.frontend.ConversionExtension
    return [extension(str(function), partial(apply, rule)) for function, rule in rules.items()]


def _quantise(graph: Any) -> Any:
    # NNCF would warn that there is no CUDA, and log and draw its progress where results go.
    logging.getLogger("torch.utils.cpp_extension").setLevel(logging.ERROR)
    import nncf
    import rich

    nncf.disable_logging()
    pictures = [picture[None] for picture in _calibration_pictures()]
    # Weights take seven bits, since eight can overflow on a CPU without VNNI.
    options = nncf.AdvancedQuantizationParameters(overflow_fix=nncf.OverflowFix.ENABLE)
    console = rich.get_console()
    file, console.file = console.file, io.StringIO()
    try:
        dataset = nncf.Dataset(pictures)
        return nncf.quantize(graph, dataset, subset_size=len(pictures), advanced_parameters=options)
    finally:
        console.file = file


def _calibration_pictures() -> Iterator[Pixels]:
    """Each holds all the samples, large and small, and coarse noise that stands for clutter."""
    samples, rng = [load_image(path) for path in find_images([SAMPLES])], np.random.default_rng(0)
    for turn in range(len(samples)):
        large, *small = samples[turn:] + samples[:turn]
        noise = rng.integers(256, size=(20 * (turn + 1), 20 * (turn + 1), 3), dtype=np.uint8)
        side = np.vstack([resize(part, (256, 160)) for part in (*small[:2], noise)])
        picture = np.hstack([resize(large, (640, 480)), resize(side, (256, 480))])
        yield cv2.bitwise_not(picture) if turn % 2 else picture
