"""The detectors' targets and losses, against cases worked out on paper."""

import math

import pytest
import torch

from core.formats.labels import Label
from core.runtime.architectures import DetectorArchitecture
from core.runtime.presets import PRESETS
from core.training import detector_losses as losses
from core.training.targets import detector_targets

from .support import rectangle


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
    sum(losses.segmenter_losses(logits, targets, paper=False).values()).backward()
    assert (logits.grad.abs().sum(1) > 0).flatten().tolist() == [1, 1, 0, 1, 0, 0]


def row(*values):
    return torch.tensor([[values]])


def test_the_segmenter_loss_by_hand():
    # Three cells, one of each class. The true class has probability 1/2, 1/4 and 1/8.
    chances = torch.tensor([[4, 2, 2], [4, 2, 2], [4, 3, 1]]) / 8
    targets = {"classes": row(0, 1, 2), "known": row(1, 1, 1), "words": torch.tensor([True])}
    terms = losses.segmenter_losses(chances.log().T[None, :, None], targets, paper=True)
    assert terms["classes"] == pytest.approx((1 * 1 + 2 * 2 + 4 * 3) * math.log(2) / 7)
    # The classes' probabilities sum to 12/8, 7/8 and 5/8 over the cells.
    assert terms["overlap"] == pytest.approx(1 - (8 / 20 + 4 / 15 + 2 / 13) / 3)


def test_the_pan_loss_by_hand():
    # Six cells, of which the first two are a word and the first its kernel; every logit is 0.
    targets = {"instances": row(1, 1, 0, 0, 0, 0), "kernels": row(1, 0, 0, 0, 0, 0)}
    targets |= {"known": row(1, 1, 1, 1, 1, 1), "words": torch.tensor([True])}
    maps = torch.zeros(1, 6, 1, 6)
    maps[0, 2, 0, 1] = 2.5
    terms = {name: float(x) for name, x in losses.pan_losses(maps, targets, paper=True).items()}
    assert terms == pytest.approx(
        {
            "text": 1 - 2 * 1 / (6 / 4 + 2 + 0.002),
            "kernel": 0.5 * (1 - 2 * 0.5 / (2 / 4 + 1 + 0.002)),
            "embedding": 0.25 * math.log(1 + 2**2) / 2,
        },
        abs=1e-4,
    )


@pytest.mark.parametrize(
    ("preset", "name", "side", "inset"),
    [
        ("pan-resnet18-736-0.5", "kernels", 64, 12),  # 64² × 0.75 ÷ 256
        ("pan-resnet18-736-0.7", "kernels", 64, 8),
        ("pan-resnet18-736-0.5", "kernels", 200, 20),  # 37.5, but for the cap
        ("segmenter-resnet50", "classes", 200, 2),
    ],
)
def test_the_papers_insets(preset, name, side, inset):
    architecture = DetectorArchitecture(**PRESETS[preset].architecture)
    target = detector_targets([Label(rectangle(20, 20, side, side))], 256, architecture)[name]
    assert 2 * (target[20] == 1).sum() == side - 2 * inset
