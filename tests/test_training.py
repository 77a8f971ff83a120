import os
import shutil
import signal
from dataclasses import replace

import numpy as np
import pytest
import torch

from core import Lafita, LafitaError
from core.cli.main import main
from core.formats.labels import Label, LabelledPhoto
from core.geometry import fill
from core.runtime.cards import MODELS, SHIPPED_WEIGHTS, read_model
from core.training.checkpoints import read_progress, state_path
from core.training.detector_data import random_crop
from core.training.loop import Run, schedule, train
from core.training.reader_task import ReaderTask
from core.training.recipe import Recipe, make_source, read_recipe

from .support import ROAD_SIGN, ROOT, SAMPLES, lettered, rectangle

TINY = {"channels": (16, 16, 32), "width": 32, "heads": 2, "encoder_layers": 1}
DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA")),
]


@pytest.fixture
def recipe(tmp_path):
    folder = tmp_path / "words"
    folder.mkdir()
    for name, text in (("a.png", "باب"), ("b.png", "Go")):
        lettered(text, (64, 40), em=30).save(folder / name)
    (folder / "labels.tsv").write_text("a.png\tباب\nb.png\tGo\n", encoding="utf-8")
    return Recipe((make_source(str(folder)),), architecture=TINY)


def train_steps(recipe, run, steps):
    """Stop as Ctrl-C would, after a number of steps that no clock can change."""
    history = []

    class Interrupted(ReaderTask):
        def losses(self, batch):
            losses = super().losses(batch)
            history.append(losses["ctc"].item())
            if len(history) == steps:
                os.kill(os.getpid(), signal.SIGINT)
            return losses

    return train(Interrupted, recipe, run, lambda _: None), history


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("muon", [False, True])
def test_a_reader_learns_and_resumes_where_it_stopped(recipe, tmp_path, device, muon, monkeypatch):
    recipe = replace(recipe, muon=muon)
    monkeypatch.setattr("core.training.loop.schedule", lambda _: 1.0)
    run = Run(tmp_path / "run", minutes=60, batch_size=8, learning_rate=5e-3, device=device)
    first, before = train_steps(recipe, run, 80)
    second, after = train_steps(recipe, run, 40)
    assert after[0] < before[0] / 10
    assert (first.training_samples, second.training_samples) == (640, 960)
    assert Lafita(run.out).read_crop(recipe.data[0].folder / "a.png").text == "باب"
    assert sorted(path.name for path in run.out.iterdir()) == [
        *("reader.json", "reader.safetensors", "reader.state.safetensors")
    ]


@pytest.mark.parametrize("device", DEVICES)
def test_the_detector_trains_on_from_the_shipped_weights(tmp_path, device, capsys):
    (held_out := tmp_path / "held-out").mkdir()
    lettered("Exit").save(held_out / "a.png")
    (held_out / "a.txt").write_text("262,130,378,130,378,186,262,186,Exit")
    out = tmp_path / "run"
    command = ["train", "detector", "--data", str(SAMPLES), "--validate", str(held_out)]
    command += ["--start-from", "shipped", "--out", str(out), "--minutes", "0.0001"]
    command += ["--batch-size", "2", "--workers", "1", "--device", device]
    assert main(command) == 0
    (shipped, before), (card, after) = (read_model(f, "detector") for f in (SHIPPED_WEIGHTS, out))
    assert after != before
    assert card.training_samples == shipped.training_samples + 2
    assert card.training_data[:-1] == shipped.training_data
    assert list(card.scores.values()) == [{"pan_f": 100, "boundary_f": 100}]
    assert read_progress(state_path(out, "detector")).minutes > 0
    assert main(command) == 0
    assert "has used its time" in capsys.readouterr().out


def test_existing_weights_are_never_overwritten(recipe, tmp_path):
    shutil.copy(SHIPPED_WEIGHTS / "reader.safetensors", tmp_path)
    with pytest.raises(LafitaError, match="already holds a reader"):
        train(ReaderTask, recipe, Run(tmp_path, minutes=1), print)


def test_a_validation_folder_is_never_trained_on(recipe, tmp_path):
    recipe = replace(recipe, validate=(recipe.data[0].folder,))
    with pytest.raises(LafitaError, match="both training and validation"):
        train(ReaderTask, recipe, Run(tmp_path / "run", minutes=1), print)


def test_the_rate_rises_holds_and_falls_to_zero():
    assert [schedule(f) for f in (0, 0.1, 0.65, 1, 1.2)] == pytest.approx([0.01, 1, 0.5, 0, 0])


def test_case_costs_nothing_where_labels_are_caseless():
    task = ReaderTask(TINY, fresh=True)

    def loss(text, caseless):
        labels = [[task.architecture.characters.index(char) + 1 for char in text] + [0]]
        pixels = torch.tensor(np.asarray(lettered("Go", (64, 32), em=24)))[None]
        batch = {
            "pixels": pixels,
            "labels": torch.tensor(labels),
            "targets": torch.tensor(labels),
            "caseless": torch.tensor([caseless]),
        }
        return task.losses(batch)["ctc"].item()

    assert loss("GO", True) == loss("go", True)
    assert loss("GO", False) != loss("go", False)


@pytest.mark.parametrize("seed", range(20))
def test_labels_move_with_an_augmented_photo(seed):
    pixels = np.zeros((1500, 2000, 3), np.uint8)
    pixels[700:800, 900:1200] = 255
    photo = LabelledPhoto(ROAD_SIGN, (Label(rectangle(900, 700, 300, 100)),))
    crop, labels = random_crop(pixels, photo, 320, np.random.default_rng(seed))
    labelled = np.zeros((320, 320), np.uint8)
    for label in labels:
        fill(labelled, label.polygon, 1)
    assert ((crop[:, :, 0] > 160) != labelled).sum() <= 0.1 * labelled.sum() + 60


@pytest.mark.parametrize("model", MODELS)
def test_the_recipes_train_on_no_dev_folder(model):
    recipe = read_recipe(ROOT / "recipes" / f"{model}.toml")
    assert recipe.data
    assert not any(source.folder.name.endswith(("dev", "exam-lines")) for source in recipe.data)
