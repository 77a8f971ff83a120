import math

import pytest
import torch

from core.networks.detector import DetectorNetwork
from core.networks.reader import ReaderNetwork
from core.runtime.architectures import DetectorArchitecture, ReaderArchitecture
from core.training import detector_losses as losses


def test_both_decoders_give_maps_at_half_size():
    network = DetectorNetwork(DetectorArchitecture()).eval()
    maps = network(torch.zeros(1, 32, 96, 3, dtype=torch.uint8))
    assert {name: tuple(m.shape) for name, m in maps.items()} == {
        "pan": (1, 6, 16, 48),
        "boundary": (1, 3, 16, 48),
    }


def test_the_decoder_cannot_see_later_characters():
    torch.manual_seed(0)
    network = ReaderNetwork(ReaderArchitecture()).eval()
    frames = network.encode(torch.randint(256, (1, 32, 64, 3), dtype=torch.uint8))
    one, other = (network.decode(frames, torch.tensor([[0, 5, 6, x]]))[0] for x in (7, 8))
    assert torch.allclose(one[:3], other[:3], atol=1e-6)
    assert not torch.allclose(one[3], other[3], atol=1e-3)


def test_dice_by_hand():
    # Probabilities of a half on two counted cells, one of them text: 1 − 1 ÷ (0.5 + 1 + 0.002).
    truth, counted = torch.tensor([[[True, False, True]]]), torch.tensor([[[True, True, False]]])
    assert losses.dice(torch.zeros(1, 1, 3), truth, counted) == pytest.approx(1 - 1 / 1.502)


def test_the_three_hardest_negatives_are_kept_for_each_positive():
    logits = torch.tensor([[[0.0, 9, 5, 1, 4, 3, 2]]])
    kept = losses.hard_examples(logits, logits == 0, known=logits != 9)
    assert kept.flatten().tolist() == [True, False, True, False, True, True, False]


def test_embedding_loss_by_hand():
    # Centres at 0 and 2; one of the first word's two cells lies 1.5 from its centre.
    embedding = torch.zeros(1, 4, 1, 4)
    embedding[0, 0, 0] = torch.tensor([0, 1.5, 2, 2])
    instances, kernels = torch.tensor([[[1, 1, 2, 2]]]), torch.tensor([[[1, 0, 2, 0]]])
    pull, size = math.log(2) / 2 / 2, 0.001 * math.log(3) / 2
    push = 2 * math.log(2) / 4  # Two ordered pairs, and no background for either centre.
    loss = losses.embedding_loss(embedding, instances, kernels, instances > 0)
    assert loss == pytest.approx(pull + push + size, abs=1e-4)


def test_ignored_cells_and_line_labels_teach_no_boundaries():
    logits = torch.zeros(2, 3, 1, 3, requires_grad=True)
    targets = {
        "classes": torch.tensor([[[0, 1, 2]]] * 2),
        "known": torch.tensor([[[1, 1, 0]], [[1, 1, 1]]]),
        "crowded": torch.zeros(2, 1, 3),
        "words": torch.tensor([True, False]),
    }
    sum(losses.segmenter_losses(logits, targets).values()).backward()
    assert (logits.grad.abs().sum(1) > 0).flatten().tolist() == [1, 1, 0, 1, 0, 0]
