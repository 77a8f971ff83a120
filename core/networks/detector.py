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
            out_indices=(-4, -3, -2, -1),
        )
        self.backbone = backbone
        channels = backbone.feature_info.channels()
        pan = PanDecoder(channels, architecture.pan_width, architecture.pan_level_width)
        boundary = SegmenterDecoder(channels, architecture.segmenter_width, architecture.attention)
        self.decoders = nn.ModuleDict({"pan": pan, "boundary": boundary})
        for name, key in (("mean", "mean"), ("spread", "std")):
            values = 255 * torch.tensor(backbone.pretrained_cfg[key])
            self.register_buffer(name, values.view(1, 3, 1, 1), persistent=False)

    def forward(
        self, pixels: Tensor, decoders: Collection[str] = ("pan", "boundary")
    ) -> dict[str, Tensor]:
        """(N, H, W, 3) uint8, sides multiples of 32 → each decoder's maps at half that size."""
        features = self.backbone((pixels.permute(0, 3, 1, 2) - self.mean) / self.spread)
        return {name: self.decoders[name](features) for name in decoders}
