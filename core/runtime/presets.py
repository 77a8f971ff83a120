"""The papers' own networks, as settings of the ones that ship."""

from dataclasses import dataclass
from itertools import product
from typing import Any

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

PRESETS = {
    "segmenter-resnet50": _segmenter(),
    "segmenter-resnet50-no-attention": _segmenter(attention=False),
    "segmenter-resnet50-literal-attention": _segmenter(literal_attention=True),
    "segmenter-narrow": _narrow_segmenter(attention=True),
    "segmenter-narrow-no-attention": _narrow_segmenter(attention=False),
} | {
    f"pan-{name}-{size}-{ratio}": _pan(backbone, size, ratio)
    for (name, backbone), size, ratio in product(_BACKBONES.items(), (736, 896), (0.5, 0.7))
}
