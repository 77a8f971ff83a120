"""One backbone under both detection decoders."""

from collections.abc import Collection
from typing import Any

import timm
import torch
from torch import Tensor, nn

from ..runtime.architectures import DetectorArchitecture
from .pan import PanDecoder
from .segmenter import SegmenterDecoder


class DetectorNetwork(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, architecture: DetectorArchitecture, pretrained: bool = False) -> None:
        super().__init__()
        backbone: Any = timm.create_model(
            architecture.backbone,
            pretrained=pretrained,
            features_only=True,
            out_indices=(-1,) if architecture.dilated else (-4, -3, -2, -1),
            output_stride=8 if architecture.dilated else 32,
        )
        self.backbone = backbone
        channels = backbone.feature_info.channels()
        self.decoders = nn.ModuleDict()
        if "pan" in architecture.decoders:
            widths = (architecture.pan_width, architecture.pan_level_width)
            self.decoders["pan"] = PanDecoder(channels, *widths)
        if "boundary" in architecture.decoders:
            self.decoders["boundary"] = SegmenterDecoder(channels, architecture)
        for name, key in (("mean", "mean"), ("spread", "std")):
            values = 255 * torch.tensor(backbone.pretrained_cfg[key])
            self.register_buffer(name, values.view(1, 3, 1, 1), persistent=False)

    def forward(self, pixels: Tensor, decoders: Collection[str]) -> dict[str, Tensor]:
        """(N, H, W, 3) uint8, sides multiples of 32 → each decoder's maps at half that size.

        With the segmenter's maps come its channel weights, under `attention`.
        """
        features = self.backbone((pixels.permute(0, 3, 1, 2) - self.mean) / self.spread)
        found = {"pan": self.decoders["pan"](features)} if "pan" in decoders else {}
        if "boundary" in decoders:
            found["boundary"], found["attention"] = self.decoders["boundary"](features)
        return found
