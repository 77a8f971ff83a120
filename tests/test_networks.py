import math

import pytest
import torch

from core.networks.detector import DetectorNetwork
from core.networks.reader import ReaderNetwork
from core.networks.segmenter import SpaceChannelAttention
from core.runtime.architectures import DetectorArchitecture, ReaderArchitecture


def test_both_decoders_give_maps_at_half_size():
    network = DetectorNetwork(DetectorArchitecture()).eval()
    maps = network(torch.zeros(1, 32, 96, 3, dtype=torch.uint8), ("pan", "boundary"))
    assert {name: tuple(m.shape) for name, m in maps.items()} == {
        "pan": (1, 6, 16, 48),
        "boundary": (1, 3, 16, 48),
        "attention": (1, 256),
    }


def test_the_decoder_cannot_see_later_characters():
    torch.manual_seed(0)
    network = ReaderNetwork(ReaderArchitecture()).eval()
    frames = network.encode(torch.randint(256, (1, 32, 64, 3), dtype=torch.uint8))
    one, other = (network.decode(frames, torch.tensor([[0, 5, 6, x]]))[0] for x in (7, 8))
    assert torch.allclose(one[:3], other[:3], atol=1e-6)
    assert not torch.allclose(one[3], other[3], atol=1e-3)


@pytest.mark.parametrize("literal", [False, True])
def test_attention_worked_out_on_paper(literal):
    # Channels of 1, 2 and 6 have a mean map of 3, so d is 4, 1 and 9, with a mean of 14/3.
    attention = SpaceChannelAttention(3, literal)
    attention.gate = torch.nn.Identity()
    q = [d if literal else math.exp(-d * 3 / 14) for d in (4, 1, 9)]
    weights = attention(torch.tensor([1.0, 2, 6]).view(1, 3, 1, 1))[0]
    assert weights.tolist() == pytest.approx([q[0], 2 * q[1], 6 * q[2]], abs=1e-3)
