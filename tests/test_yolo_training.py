import numpy as np
import pytest
import torch
from torchvision.ops import complete_box_iou

from core import Lafita, LafitaError
from core.cli.main import main
from core.formats.folders import read_photos
from core.networks.yolo import Cells
from core.runtime.cards import HANDWRITING_MODELS
from core.runtime.presets import PRESETS
from core.text.charset import COMMON_CHINESE, HANDWRITTEN_CHARACTERS
from core.text.scripts import is_chinese
from core.training.balance import Balance
from core.training.handwriting_data import PageMaker
from core.training.handwriting_task import HandwritingTask
from core.training.penmanship import pages
from core.training.penmanship.glyphs import Strokes, read_glyphs
from core.training.penmanship.pen import shape
from core.training.penmanship.pressure import pressed
from core.training.photos import PhotoCache
from core.training.recipe import make_source
from core.training.yolo_losses import TOP_CELLS, assign, ciou

from .support import NOTE, SAMPLES


@pytest.fixture
def strokes(tmp_path):
    """One writer's 八 and 办, as a slash with a backslash and as a cross."""
    (folder := tmp_path / "strokes").mkdir()
    points = [(40, 0), (0, 95), (55, 0), (95, 95), (0, 48), (95, 48), (48, 0), (48, 95)]
    arrays = {"stroke_counts": [2, 2], "point_counts": [2] * 4, "points": np.uint8(points)}
    np.savez(folder / "1.npz", characters=["八", "办"], **arrays)
    return folder


def test_the_character_set():
    assert (len(set(COMMON_CHINESE)), COMMON_CHINESE[0], COMMON_CHINESE[-1]) == (3755, "啊", "座")


def test_ciou_is_torchvisions():
    corners = torch.rand(2, 50, 2, generator=torch.Generator().manual_seed(0)) * 30
    one, other = torch.cat([corners, corners + corners.flip(1) + 1], dim=2)
    assert torch.allclose(ciou(one, other), complete_box_iou(one, other).diagonal(), atol=1e-4)


def test_each_box_gets_its_best_cells_and_no_cell_has_two():
    centres = torch.cartesian_prod(*[torch.arange(4.0, 64, 8)] * 2)
    cells = Cells(None, torch.zeros(1, 64, 1), centres, None, [], {})
    boxes = torch.tensor([[(0, 0, 40, 40), (24, 0, 64, 40), (0, 0, 0, 0)]]).float()
    predicted = torch.cat([centres - 20, centres + 20], dim=1)[None]
    _, box, cell, weight = assign(cells, predicted, boxes, torch.zeros(1, 3, dtype=torch.long))
    assert len(set(cell.tolist())) == len(cell)
    assert all(5 <= count <= TOP_CELLS for count in box.bincount().tolist())
    assert set(box.tolist()) == {0, 1}
    assert centres[cell[weight > 0.999]].tolist() in ([[20, 20], [44, 20]], [[44, 20], [20, 20]])


@pytest.mark.parametrize("seed", range(10))
def test_a_pen_presses_harder_on_the_way_down_and_not_between_strokes(seed):
    down_then_up = np.array([(0, 0), (0, 1), (1, 1), (1, 0)], float)
    glyph = Strokes(down_then_up, np.array([True, False, True]))
    pieces, pressure = pressed(glyph, np.random.default_rng(seed))
    left, right = ((pieces[:, :, 0] == x).all(1) for x in (0, 1))
    assert (left | right).all()
    assert pressure[left].sum() > pressure[right].sum()


@pytest.mark.parametrize(("labelled", "odds"), [([], [1.5, 0.5, 1, 4]), ([NOTE.parent], [1] * 4)])
def test_training_is_told_the_odds_of_composed_ideographs(strokes, tmp_path, labelled, odds):
    sources = [make_source(str(folder)) for folder in (strokes, *labelled)]
    balanced = Balance(PageMaker(sources, "八办，", 40, PhotoCache(tmp_path)))
    classes = torch.tensor([0] * 3000 + [1] * 1000 + [2, 3] * 500)
    [logits] = balanced(torch.zeros(1, 4), classes)
    assert logits.exp().tolist() == pytest.approx(odds, abs=0.01)


def test_a_tap_of_the_pen_is_a_dot(tmp_path):
    arrays = {"stroke_counts": [1], "point_counts": [1], "points": np.uint8([(3, 4)])}
    np.savez(tmp_path / "1.npz", characters=["."], **arrays)
    [tap] = read_glyphs(tmp_path)["."]
    assert len(shape(tap, 8, np.eye(2), 0, np.random.default_rng(0)).glyph.pieces)


def test_a_composed_pages_boxes_hold_its_ink(strokes, monkeypatch):
    monkeypatch.setattr(pages, "on_paper", lambda ink, *_: ink)
    monkeypatch.setattr(pages, "rule", lambda *_: None)
    scribe = pages.Scribe([(read_glyphs(strokes), 1)], HANDWRITTEN_CHARACTERS)
    seeds = range(8, 20)  # Seed 7 cuts its only line short, and leaves the page blank.
    written = [scribe.write((320, 200), None, np.random.default_rng(seed)) for seed in seeds]
    assert set(filter(is_chinese, "".join(page.text for page in written))) == {"八", "办"}
    for ink, boxes, _ in written:
        corners = (boxes - 0.5).clip(0).astype(int)
        parts = [np.s_[y0 : y1 + 2, x0 : x1 + 2] for x0, y0, x1, y1 in corners]
        assert parts
        assert all(ink[part].any() for part in parts)
        for part in parts:
            ink[part] = 0
        assert ink.max() < 100


@pytest.mark.parametrize("name", [n for n, p in PRESETS.items() if p.model == "handwriting"])
def test_a_preset_learns_from_a_batch(name, strokes, tmp_path):
    torch.manual_seed(0)
    task = HandwritingTask(PRESETS[name].architecture, fresh=True)
    sources = [make_source(str(strokes)), make_source(str(SAMPLES), 0.01)]
    made = task.batches(sources, 2, PhotoCache(tmp_path)).make(np.random.default_rng(3))
    batch, history = {key: torch.tensor(value) for key, value in made.items()}, []
    optimiser = torch.optim.Adam(task.network.parameters(), 1e-3)
    for _ in range(4):
        optimiser.zero_grad()
        (loss := sum(task.losses(batch).values())).backward()
        optimiser.step()
        history.append(loss.item())
    assert history[-1] < history[0]
    modules = {type(module).__name__ for module in task.network.modules()}
    assert ("Gam" in modules, "Ema" in modules) == (task.architecture.gam, task.architecture.ema)


@pytest.mark.parametrize("model", HANDWRITING_MODELS)
def test_a_yolo_folder_is_made_trained_on_and_scored(strokes, tmp_path, model):
    made, out = tmp_path / "made", tmp_path / "run"
    assert main(["synth", "handwriting", str(made), "--count", "3", "--glyphs", str(strokes)]) == 0
    assert "八" in {label.text for photo in read_photos(made) for label in photo.labels}
    command = ["train", model, "--data", str(made), "--validate", str(NOTE.parent)]
    command += ["--start-from", "shipped", "--out", str(out), "--minutes", "0.0001"]
    assert main([*command, "--batch-size", "2"]) == 0
    [scores] = Lafita(out).library.card(model).scores.values()
    assert scores["map50"] > 70


def test_a_file_that_holds_no_strokes_is_named(strokes):
    np.savez(strokes / "2.npz", other=[1])
    with pytest.raises(LafitaError, match=r"2\.npz is not a file of strokes"):
        read_glyphs(strokes)
