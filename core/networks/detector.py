"""One backbone under both detection decoders."""

from collections.abc import Collection, Sequence
from typing import Any, cast

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..runtime.architectures import DetectorArchitecture
from .network import Network
from .pan import PanDecoder, join_levels
from .segmenter import SegmenterDecoder


class DetectorNetwork(Network):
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
        features = self._features(pixels)
        found = {"pan": self.decoders["pan"](features)} if "pan" in decoders else {}
        if "boundary" in decoders:
            found["boundary"], found["attention"] = self.decoders["boundary"](features)
        return found

    def masked_features(self, rois: Tensor) -> Tensor:
        """(N, H, W, 4) uint8, each with its word's mask last → PAN++'s pyramid, zero outside the
        mask, as (N, channels, H/4, W/4)."""
        pan = cast(PanDecoder, self.decoders["pan"])
        joined = join_levels(pan.pyramid(self._features(rois[..., :3])))
        return joined * F.max_pool2d(rois[:, None, :, :, 3] / 255, 4).to(joined.dtype)

    def outputs(self, pixels: Tensor, names: Sequence[str]) -> tuple[Tensor, ...]:
        if names == ["masked features"]:
            return (self.masked_features(pixels),)
        found = self(pixels, names)
        return tuple(found[name] for name in names)

    def _features(self, pixels: Tensor) -> list[Tensor]:
        return self.backbone((pixels.permute(0, 3, 1, 2) - self.mean) / self.spread)
