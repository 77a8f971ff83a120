import math

import pytest
import torch

from core.networks.detector import DetectorNetwork
from core.networks.segmenter import SpaceChannelAttention
from core.networks.yolo_blocks import Ema, Fusion
from core.runtime.architectures import ARCHITECTURES, DetectorArchitecture
from core.runtime.torch_runner import NETWORKS


def test_both_decoders_give_maps_at_half_size():
    network = DetectorNetwork(DetectorArchitecture()).eval()
    maps = network(torch.zeros(1, 32, 96, 3, dtype=torch.uint8), ("pan", "boundary"))
    assert {name: tuple(m.shape) for name, m in maps.items()} == {
        "pan": (1, 6, 16, 48),
        "boundary": (1, 3, 16, 48),
        "attention": (1, 256),
    }


@pytest.mark.parametrize("model", ["reader", "patch-reader", "pan-heads"])
@pytest.mark.parametrize("training", [False, True])
def test_no_decoder_can_see_later_characters(model, training):
    torch.manual_seed(0)
    network = NETWORKS[model](ARCHITECTURES[model]()).train(training)
    if model == "patch-reader":  # However strongly its mask has learned to look ahead.
        network.mask_bias.data = 50 * torch.ones_like(network.mask_bias).triu(1)
    pixels = torch.randint(256, (1, 32, 64, 3), dtype=torch.uint8)
    given = torch.randn(1, 256, 8, 32) if model == "pan-heads" else pixels
    with torch.set_grad_enabled(training):
        ones, others = (network.teach(given, torch.tensor([[0, 5, 6, x]])).written for x in (7, 8))
    assert ones
    for one, other in zip(ones.values(), others.values(), strict=True):
        assert torch.allclose(one[0, :3], other[0, :3], atol=1e-5)
        assert not torch.allclose(one[0, 3], other[0, 3], atol=1e-3)


def test_the_patch_readers_mask_is_learned_only_where_it_may_look():
    network = NETWORKS["patch-reader"](ARCHITECTURES["patch-reader"](layers=1))
    lesson = network.teach(torch.randint(256, (1, 32, 64, 3)), torch.tensor([[0, 5, 6, 7]]))
    lesson.written["decoder"].square().sum().backward()
    slopes = network.mask_bias.grad[:4, :4]
    assert not slopes.triu(1).any()
    assert slopes[3].all()


def test_ema_is_the_papers_with_groups_folded_into_the_batch():
    torch.manual_seed(0)
    ema, x = Ema(32), torch.randn(2, 32, 5, 7)
    torch.nn.init.normal_(ema.shift)
    groups = x.reshape(16, 4, 5, 7)
    across = ema.across.weight[:, :, None, None], ema.across.bias
    rows, columns = (torch.conv2d(groups.mean(i, keepdim=True), *across).sigmoid() for i in (3, 2))
    one, other = (
        torch.group_norm(groups * rows * columns, 4, ema.scale, ema.shift),
        ema.local(groups),
    )
    maps = [
        (a.mean((2, 3), keepdim=True).softmax(1) * b).sum(1, True)
        for a, b in ((one, other), (other, one))
    ]
    assert torch.allclose(ema(x)[0], (groups * sum(maps).sigmoid()).reshape(x.shape), atol=1e-4)


def test_fusion_shares_are_rectified_and_sum_to_one():
    fusion = Fusion(3, weighted=True)
    fusion.weights.data = torch.tensor([3.0, -1, 1])
    assert fusion(*torch.ones(3, 1, 1)).tolist() == [pytest.approx([0.75, 0, 0.25], abs=1e-3)]


@pytest.mark.parametrize("literal", [False, True])
def test_attention_worked_out_on_paper(literal):
    # Channels of 1, 2 and 6 have a mean map of 3, so d is 4, 1 and 9, with a mean of 14/3.
    attention = SpaceChannelAttention(3, literal)
    attention.gate = torch.nn.Identity()
    q = [d if literal else math.exp(-d * 3 / 14) for d in (4, 1, 9)]
    weights = attention(torch.tensor([1.0, 2, 6]).view(1, 3, 1, 1))[0]
    assert weights.tolist() == pytest.approx([q[0], 2 * q[1], 6 * q[2]], abs=1e-3)
