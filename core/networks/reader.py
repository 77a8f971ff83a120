"""The default reader: convolutions and a Transformer encoder, under a CTC head and a decoder."""

import math

import torch
from torch import Tensor, nn

from ..runtime.architectures import ReaderArchitecture
from ..text.charset import BLANK, Charset
from .layers import conv_bn_relu


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(conv_bn_relu(width, width), *conv_bn_relu(width, width)[:2])

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(x + self.body(x))


class ReaderNetwork(nn.Module):
    def __init__(self, architecture: ReaderArchitecture) -> None:
        super().__init__()
        first, second, third = architecture.channels
        width, classes = architecture.width, len(Charset(architecture.characters))
        self.convolutions = nn.Sequential(
            conv_bn_relu(3, first // 2, stride=2),
            conv_bn_relu(first // 2, first),
            conv_bn_relu(first, second, stride=2),
            Residual(second),
            conv_bn_relu(second, third, stride=(2, 1)),
            Residual(third),
            conv_bn_relu(third, third, stride=(2, 1)),
        )
        # Reaching sideways tells the encoder what is next to what, at any line length.
        self.to_frames = nn.Conv2d(third, width, (architecture.height // 16, 3), padding=(0, 1))
        shape = (width, architecture.heads, 2 * width)
        self.encoder = nn.TransformerEncoder(
            nn.TransformerEncoderLayer(*shape, dropout=0, batch_first=True, norm_first=True),
            architecture.encoder_layers,
            nn.LayerNorm(width),
            enable_nested_tensor=False,
        )
        self.ctc = nn.Linear(width, classes)
        self.embed = nn.Embedding(classes, width)
        self.decoder = nn.TransformerDecoder(
            nn.TransformerDecoderLayer(*shape, dropout=0, batch_first=True, norm_first=True),
            architecture.decoder_layers,
            nn.LayerNorm(width),
        )
        self.classify = nn.Linear(width, classes)

    def encode(self, pixels: Tensor) -> Tensor:
        """(N, H, W, 3) uint8 → (N, W/4, width) frames. Each crop is scaled to unit contrast."""
        x = pixels.permute(0, 3, 1, 2).float()
        x = x - x.mean((2, 3), keepdim=True)
        x = x / (x.square().mean((1, 2, 3), keepdim=True).sqrt() + 4)
        frames = self.to_frames(self.convolutions(x)).flatten(2).transpose(1, 2)
        return self.encoder(frames)

    def forward(self, pixels: Tensor) -> Tensor:
        """CTC logits, (N, W/4, classes)."""
        return self.ctc(self.encode(pixels))

    def decode(self, frames: Tensor, previous: Tensor) -> Tensor:
        """Logits (N, L, classes) of the character after each of `previous` (N, L)."""
        causal = nn.Transformer.generate_square_subsequent_mask(previous.shape[1], frames.device)
        states = self.decoder(
            _with_positions(self.embed(previous)),
            _with_positions(frames),
            tgt_mask=causal,
            tgt_is_causal=True,
        )
        return self.classify(states)

    def generate(self, pixels: Tensor) -> Tensor:
        """The decoder's logits along its own likeliest path, (N, steps, classes)."""
        frames = self.encode(pixels)
        written = frames.new_full((len(frames), 1), BLANK, dtype=torch.long)
        while True:
            logits = self.decode(frames, written)
            written = torch.cat([written, logits[:, -1:].argmax(2)], dim=1)
            if written.shape[1] > frames.shape[1] or (written[:, 1:] == BLANK).any(1).all():
                return logits

    def attend(self, pixels: Tensor) -> Tensor:
        """(N, steps, W/4): the frames that the last decoder layer draws on at each step."""
        calls: list[tuple[Tensor, ...]] = []
        attention = self.decoder.layers[-1].multihead_attn
        with attention.register_forward_pre_hook(lambda _, inputs: calls.append(inputs)):
            self.generate(pixels)
        return attention(*calls[-1])[1]


def _with_positions(sequence: Tensor) -> Tensor:
    _, length, width = sequence.shape
    rates = torch.exp(torch.arange(0, width, 2, device=sequence.device) * -math.log(1000) / width)
    phases = torch.arange(length, device=sequence.device)[:, None] * rates
    return sequence + torch.cat([phases.sin(), phases.cos()], dim=1)
