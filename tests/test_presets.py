"""The papers' variants build and learn."""

import gc

import numpy as np
import pytest
import torch

from core import Lafita, LafitaError, Settings
from core.cli.main import main
from core.runtime.cards import Card
from core.runtime.presets import PRESETS
from core.training.checkpoints import save_weights
from core.training.detector_task import DetectorTask
from core.training.photos import PhotoCache
from core.training.recipe import make_source

from .support import ROAD_SIGN, SAMPLES

SOURCES = [make_source(str(SAMPLES))]


@pytest.mark.parametrize("name", [n for n, p in PRESETS.items() if p.model == "detector"])
def test_a_preset_takes_a_training_step(name, tmp_path):
    """Targets are made at the preset's own size; the step is on a word's corner of them."""
    gc.collect()
    task = DetectorTask(PRESETS[name].architecture, fresh=False)
    batch = task.batches(SOURCES, 2, PhotoCache(tmp_path)).make(np.random.default_rng(1))
    side = task.architecture.crop
    assert batch["pixels"].shape == (2, side, side, 3)
    y, x = np.argwhere(batch["kernels"][0])[0].clip(8, side // 2 - 24) - 8
    corner = {"words": torch.tensor(batch.pop("words"))}
    for key, maps in batch.items():
        per_cell = 2 if key == "pixels" else 1
        rows, columns = (slice(per_cell * at, per_cell * (at + 32)) for at in (y, x))
        corner[key] = torch.tensor(maps[:, rows, columns])

    first, *_, last = parameters = list(task.network.parameters())
    before = [first.detach().clone(), last.detach().clone()]
    losses = task.losses(corner)
    assert set(losses) in ({"text", "kernel", "embedding"}, {"classes", "overlap"})
    sum(losses.values()).backward()
    assert all(p.grad.isfinite().all() for p in parameters)
    torch.optim.SGD(parameters, 1e-2).step()
    assert not any(map(torch.equal, before, (first, last)))


@pytest.mark.parametrize(
    "architecture",
    [
        PRESETS["pan-resnet18-736-0.7"].architecture,
        PRESETS["segmenter-resnet50"].architecture
        | {"backbone": "resnet10t", "segmenter_width": 32},
    ],
    ids=["pan", "boundary"],
)
def test_weights_with_one_decoder_compile_and_read_with_it(architecture, tmp_path):
    save_weights(
        tmp_path, DetectorTask(architecture, False).network, Card("detector", architecture)
    )
    [has] = architecture["decoders"]
    picture = np.random.default_rng(0).integers(256, size=(60, 300, 3), dtype=np.uint8)
    ours, torchs = (Lafita(tmp_path, "cpu", compiled=c) for c in (True, False))
    assert ours.defaults == Settings(has)
    one, other = (x.detector.maps(picture, [has], (448, 96))[has].values for x in (ours, torchs))
    assert np.allclose(one, other, atol=0.05 * np.abs(other).max())
    with pytest.raises(LafitaError, match=r"have no .* decoder"):
        ours.read(ROAD_SIGN, Settings("pan" if has == "boundary" else "boundary"))


def test_a_preset_is_not_silently_replaced_by_other_weights(tmp_path, capsys):
    command = ["train", "detector", "--preset", "segmenter-resnet50", "--start-from", "shipped"]
    assert main([*command, "--data", str(SAMPLES), "--minutes", "1", "--out", str(tmp_path)]) == 2
    assert "another architecture: decoders, backbone" in capsys.readouterr().err
