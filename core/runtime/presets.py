"""The papers' own networks, as settings of the ones that ship."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from ..text.charset import COMMON_CHINESE
from .cards import ModelName


@dataclass(frozen=True)
class Preset:
    model: ModelName
    architecture: dict[str, Any]
    learning_rate: float
    note: str


def _segmenter(**choices: bool) -> Preset:
    architecture = {"decoders": ("boundary",), "backbone": "resnet50.a1_in1k", "dilated": True}
    sizes = {"crop": 640, "segmenter_width": 512, "rim": 0, "rim_pixels": 2, "paper_losses": True}
    note = "Departs from the boundary segmenter: its maps end at stride 2."
    return Preset("detector", architecture | sizes | choices, 1e-4, note)


def _narrow_segmenter(attention: bool) -> Preset:
    note = "The shipped detector's segmenter, without PAN++ beside it."
    return Preset("detector", {"decoders": ("boundary",), "attention": attention}, 1e-3, note)


def _pan(backbone: str, size: int, ratio: float) -> Preset:
    architecture = {"decoders": ("pan",), "backbone": backbone, "crop": size, "paper_losses": True}
    sizes = {"pan_width": 128, "pan_level_width": 128, "kernel_ratio": ratio, "max_inset": 20}
    note = "Departs from PAN++: the backbone is timm's stock one, and its maps are at stride 2."
    return Preset("detector", architecture | sizes, 1e-3 if "resnet" in backbone else 2e-3, note)


_BACKBONES = {f"resnet{depth}": f"resnet{depth}.a1_in1k" for depth in (18, 50)} | {
    f"efficientnetv2-{size}": f"tf_efficientnetv2_{size}.in21k_ft_in1k" for size in "sml"
}


def _yolo(note: str, **choices: Any) -> Preset:
    return Preset("handwriting", choices, 2e-3, note)


_YOLOV8N = {"widths": (16, 32, 64, 128, 256), "box_width": 64, "score_width": 100, "hidden": 0}
_ADDITIONS = {
    "yolo": {"bifpn": False, "gam": False, "ema": False},
    "yolo-bifpn": {"gam": False, "ema": False},
    "yolo-bifpn-gam": {"ema": False},
    "yolo-bifpn-gam-ema": {},
}

PRESETS = {
    "lstm-ctc": Preset(
        "reader",
        {"lstm": True, "width": 256, "decoder_layers": 0},
        1.5e-3,
        "The LSTM-CTC baseline: the default reader's convolutions, two BiLSTM layers and CTC.",
    ),
    "patch-paper": Preset(
        "patch-reader",
        {"order": "logical", "dropout": 0.1, "stretch": 1, "guide": False},
        1e-4,
        "Departs from the Arabic Transformer reader: crops are reduced to one channel of ink.",
    ),
    "bge-yolo-240": Preset(
        "handwriting",
        _YOLOV8N | {"characters": COMMON_CHINESE[:240]},
        1e-3,
        "BGE-YOLO at the paper's size, on the first 240 characters of GB 2312, in grey.",
    ),
    **{
        name: _yolo("The shipped network with only these additions.", **a)
        for name, a in _ADDITIONS.items()
    },
    "segmenter-resnet50": _segmenter(),
    "segmenter-resnet50-no-attention": _segmenter(attention=False),
    "segmenter-resnet50-literal-attention": _segmenter(literal_attention=True),
    "segmenter-narrow": _narrow_segmenter(attention=True),
    "segmenter-narrow-no-attention": _narrow_segmenter(attention=False),
} | {
    f"pan-{name}-{size}-{ratio}": _pan(backbone, size, ratio)
    for (name, backbone), size, ratio in product(_BACKBONES.items(), (736, 896), (0.5, 0.7))
}
