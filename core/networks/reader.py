"""The default reader: convolutions and a Transformer encoder, under a CTC head and a decoder."""

from torch import Tensor, nn

from ..runtime.architectures import ReaderArchitecture
from ..text.charset import Charset
from .layers import Residual, conv_bn_relu
from .writing import (
    Lesson,
    ReadingNetwork,
    Writer,
    sinusoids,
    transformer_decoder,
    transformer_encoder,
)


class LstmEncoder(nn.LSTM):
    def __init__(self, width: int, layers: int) -> None:
        super().__init__(width, width // 2, layers, batch_first=True, bidirectional=True)

    def forward(self, frames: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(frames)[0]


class ReaderNetwork(ReadingNetwork, Writer):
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
        self.encoder = (
            LstmEncoder(width, architecture.encoder_layers)
            if architecture.lstm
            else transformer_encoder(*shape, architecture.encoder_layers)
        )
        self.ctc = nn.Linear(width, classes)
        self.writes = architecture.decoder_layers > 0
        if self.writes:
            self.embed = nn.Embedding(classes, width)
            self.decoder = transformer_decoder(*shape, architecture.decoder_layers)
            self.classify = nn.Linear(width, classes)

    def encode(self, pixels: Tensor) -> Tensor:
        """(N, H, W, 3) uint8 → (N, W/4, width) frames. Each crop is scaled to unit contrast."""
        x = pixels.permute(0, 3, 1, 2).float()
        x = x - x.mean((2, 3), keepdim=True)
        x = x / (x.square().mean((1, 2, 3), keepdim=True).sqrt() + 4)
        frames = self.to_frames(self.convolutions(x)).flatten(2).transpose(1, 2)
        return self.encoder(frames)

    def decode(self, memory: Tensor, previous: Tensor) -> Tensor:
        causal = nn.Transformer.generate_square_subsequent_mask(previous.shape[1], memory.device)
        steps, frames = _with_positions(self.embed(previous)), _with_positions(memory)
        return self.classify(self.decoder(steps, frames, causal, tgt_is_causal=True))

    @property
    def glance(self) -> nn.MultiheadAttention:
        return self.decoder.layers[-1].multihead_attn

    def teach(self, pixels: Tensor, previous: Tensor) -> Lesson:
        frames = self.encode(pixels)
        written = {"decoder": self.decode(frames, previous)} if self.writes else {}
        return Lesson({"ctc": self.ctc(frames)}, written)

    def read(self, pixels: Tensor, head: str, attention: bool) -> Tensor:
        frames = self.encode(pixels)
        if head == "ctc":
            return self.ctc(frames).float().log_softmax(2)
        return self.write(frames, frames.shape[1], attention)


def _with_positions(sequence: Tensor) -> Tensor:
    return sequence + sinusoids(sequence.shape[1], sequence.shape[2], sequence.device)
