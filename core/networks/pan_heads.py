"""PAN++'s recognition head, as LSTM and as BiLSTM, on masked RoIs of the detector's features."""

import torch
from torch import Tensor, nn

from ..runtime.architectures import HeadsArchitecture
from ..text.charset import Charset
from .layers import Residual, conv_bn_relu
from .writing import Lesson, ReadingNetwork, Writer, grid_positions


class AttentionLstm(Writer):
    """The BiLSTM runs along each row of the RoI. Over characters, it would see the answer."""

    def __init__(self, architecture: HeadsArchitecture, bidirectional: bool) -> None:
        super().__init__()
        width, classes = architecture.width, len(Charset(architecture.characters))
        self.rows = (
            nn.LSTM(width, width, batch_first=True, bidirectional=True) if bidirectional else None
        )
        self.project = nn.Linear(2 * width, width) if bidirectional else nn.Identity()
        self.positions = grid_positions(architecture.rows, architecture.height, width)
        self.start = nn.Parameter(torch.randn(width))
        self.survey = nn.MultiheadAttention(width, architecture.heads, batch_first=True)
        self.embed = nn.Embedding(classes, width)
        self.lstm = nn.LSTM(width, width, 2, batch_first=True)
        self.query = nn.LayerNorm(width)
        self.attend = nn.MultiheadAttention(width, architecture.heads, batch_first=True)
        self.classify = nn.Linear(2 * width, classes)

    def remember(self, cells: Tensor) -> Tensor:
        """(N, rows, columns, width) → (N, rows × columns, width)."""
        if self.rows:
            cells = cells + self.project(self.rows(cells.flatten(0, 1))[0]).view(cells.shape)
        return (cells + self.positions).flatten(1, 2)

    def decode(self, memory: Tensor, previous: Tensor) -> Tensor:
        start = self.start.expand(len(memory), 1, -1)
        whole = self.survey(start, memory, memory, need_weights=False)[0]
        states = self.lstm(torch.cat([whole, self.embed(previous)], dim=1))[0][:, 1:]
        context = self.attend(self.query(states), memory, memory, need_weights=False)[0]
        return self.classify(torch.cat([states, context], dim=2))

    @property
    def glance(self) -> nn.MultiheadAttention:
        return self.attend


class HeadsNetwork(ReadingNetwork):
    """Takes `masked_features`, in place of pixels."""

    def __init__(self, architecture: HeadsArchitecture) -> None:
        super().__init__()
        width, self.steps = architecture.width, architecture.steps
        self.neck = nn.Sequential(
            nn.BatchNorm2d(architecture.features),
            conv_bn_relu(architecture.features, width // 2, 1),
            conv_bn_relu(width // 2, width, stride=(2, 1)),
            Residual(width),
        )
        self._heads = {
            n: AttentionLstm(architecture, "bi" in n) for n in ("pan-lstm", "pan-bilstm")
        }
        self.heads = nn.ModuleDict(self._heads)
        classes = len(Charset(architecture.characters))
        self.guide = nn.Linear(architecture.rows * width, classes)

    def teach(self, pixels: Tensor, previous: Tensor) -> Lesson:
        cells = self._cells(pixels)
        written = {name: h.decode(h.remember(cells), previous) for name, h in self._heads.items()}
        return Lesson({"guide": self.guide(cells.transpose(1, 2).flatten(2))}, written)

    def read(self, pixels: Tensor, head: str, attention: bool) -> Tensor:
        writer = self._heads[head]
        return writer.write(writer.remember(self._cells(pixels)), self.steps, attention)

    def _cells(self, features: Tensor) -> Tensor:
        return self.neck(features).permute(0, 2, 3, 1)
