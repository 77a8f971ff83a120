"""Every reader, through the API and in training."""

import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from rapidfuzz.distance import Levenshtein

from core import Lafita, LafitaError, Settings
from core.cli.main import main
from core.inspection import ask
from core.rois import cut_roi
from core.runtime.cards import SHIPPED_WEIGHTS, Card, read_card
from core.runtime.presets import PRESETS
from core.settings import READERS
from core.strips import Strip
from core.text.charset import Charset
from core.text.decoding import SMOOTHING, decode_steps
from core.text.order import to_visual, visual_order
from core.training.checkpoints import save_weights
from core.training.photos import PhotoCache
from core.training.reader_task import divergence
from core.training.recipe import make_source
from core.training.tasks import TASKS

from .support import SAMPLES, lettered, strip

LONG = "يمكنك تغيير كلمة المرور من صفحة الحساب في أي وقت"


@pytest.mark.parametrize("reader", READERS)
def test_a_reader_reads_a_photo_and_an_upside_down_one(lafita, reader):
    sign = lettered("مدينة القاهرة")
    for photo in (sign, sign.transpose(Image.Transpose.ROTATE_180)):
        assert lafita.read(photo, Settings(reader=reader)).text == "مدينة القاهرة"


@pytest.mark.parametrize("reader", READERS)
def test_a_long_line_is_neither_cut_off_nor_scrambled(lafita, reader):
    words = lafita.read_crop(lettered(LONG, (960, 56), em=42), Settings(reader=reader)).text.split()
    assert len(words) == len(LONG.split())
    assert sum(map(str.__eq__, words, LONG.split())) >= len(words) - 2


@pytest.mark.parametrize("text", ["مــــــــدرســــــــة", "مَدْرَسَة"])
def test_tatweel_and_vowel_marks_are_read_through(lafita, text):
    assert lafita.read(lettered(text, (800, 320))).text == "مدرسة"


def test_a_decoders_alternatives_differ_by_one_letter(lafita):
    blurred = np.asarray(lettered("تجهيزات", (170, 60), em=44).resize((26, 9)))
    answer = ask(lafita.reader("patch"), blurred, strip(0, 0, 26, 9), Settings())
    assert {Levenshtein.distance(text, answer.text) for text, _ in answer.alternatives} == {1}


def test_the_mask_covers_a_tilted_word_and_not_the_corners_of_its_box():
    tilted = Strip.from_outline(np.array([(0, 40), (100, 0), (108, 20), (8, 60)], float))
    mask = cut_roi(np.zeros((70, 120, 3), np.uint8), tilted, (128, 32))[..., 3] > 0
    assert mask.mean() == pytest.approx(108 * 21.5 / (108 * 60), abs=0.06)
    assert (mask[16, 64], mask[0, 0], mask[-1, -1]) == (True, False, False)


def test_the_heads_keep_to_the_detector_that_their_card_names(tmp_path, lafita):
    needs = read_card(SHIPPED_WEIGHTS, "pan-heads").architecture
    assert needs["detector"] == read_card(SHIPPED_WEIGHTS, "detector").sha256
    save_weights(tmp_path, TASKS["detector"]({}, False).network, Card("detector", {}))
    word, heads = lettered("مطار", (130, 60), em=50), Settings(reader="pan-lstm")
    assert Lafita(tmp_path).read_crop(word, heads).text == "مطار"
    shutil.copy(SHIPPED_WEIGHTS / "pan-heads.safetensors", tmp_path)
    card = (SHIPPED_WEIGHTS / "pan-heads.json").read_bytes()
    (tmp_path / "pan-heads.json").write_bytes(card.replace(needs["detector"].encode(), b"0" * 64))
    with pytest.raises(LafitaError, match="need the detector whose hash starts 000"):
        Lafita(tmp_path).read_crop(word, heads)


@pytest.mark.parametrize("order", ["visual", "logical"])
def test_the_label_order_is_a_training_setting(order, tmp_path):
    lettered("باص", (64, 40), em=30).save(tmp_path / "a.png")
    (tmp_path / "labels.tsv").write_text("a.png\tباص\n", encoding="utf-8")
    task = TASKS["pan-heads"]({"order": order}, True)
    batches = task.batches([make_source(str(tmp_path))], 1, PhotoCache(tmp_path))
    [targets] = batches.make(np.random.default_rng(0))["targets"]
    charset = Charset(task.architecture.characters)
    assert charset.decode(targets) == {"logical": "باص", "visual": "صاب"}[order]
    steps = np.log(np.eye(len(charset))[targets] * [[0.5], [0.6], [0.7], [0.9]] + 1e-9)
    [reading] = decode_steps(steps[None], charset, order == "logical")
    assert reading.visual == "صاب"
    assert (reading.certainties[0] > reading.certainties[-1]) == (order == "logical")


@given(st.text("مصرab12٣ ()-.", max_size=12))
def test_visual_order_is_a_rearrangement_into_what_is_drawn(text):
    order, plain = visual_order(text), str.maketrans(")", "(")
    assert sorted(order) == list(range(len(text)))
    assert "".join(text[i] for i in order).translate(plain) == to_visual(text).translate(plain)


def test_the_divergence_is_zero_at_the_smoothed_target_alone():
    wanted = torch.tensor([[[1 - SMOOTHING * 3 / 4, *[SMOOTHING / 4] * 3]]])
    targets, counted = torch.tensor([[0]]), torch.tensor([[True]])
    assert divergence(wanted.log(), targets, counted).item() == pytest.approx(0, abs=1e-6)
    assert divergence(3 * wanted.log(), targets, counted) > 0.1


@pytest.mark.parametrize(
    ("model", "preset", "reader"),
    [
        ("reader", "lstm-ctc", "ctc"),
        ("patch-reader", "patch-paper", "patch"),
        ("pan-heads", None, "pan-bilstm"),
    ],
)
def test_a_new_reader_trains_and_is_then_chosen_by_name(model, preset, reader, tmp_path):
    command = ["train", model, "--data", str(SAMPLES), "--out", str(tmp_path), "--batch-size", "2"]
    assert main([*command, "--minutes", "0.0001", *(["--preset", preset] if preset else [])]) == 0
    card = Lafita(tmp_path).reader(reader).card
    assert card.training_samples == 2
    assert card.architecture.items() >= (PRESETS[preset].architecture.items() if preset else set())
    assert (
        Lafita(tmp_path).read_crop(lettered("Go", (64, 40), em=30), Settings(reader=reader)).width
        == 64
    )
    if preset == "lstm-ctc":
        with pytest.raises(LafitaError, match="no Transformer decoder"):
            Lafita(tmp_path).reader("transformer")


def test_a_space_that_parts_a_number_has_its_own_row_of_attention(lafita, monkeypatch):
    reader = lafita.reader("ctc")
    charset = Charset(reader.architecture.characters)
    frames = np.eye(len(charset))[[*charset.encode("م"), 0, *charset.encode("١")]]
    frames[1, [0, *charset.encode(" ")]] = 0.7, 0.3
    monkeypatch.setattr(reader, "_run", lambda *_: [np.log(frames + 1e-9)[None]])
    answer = ask(reader, np.zeros((32, 64, 3), np.uint8), strip(0, 0, 64, 32), Settings())
    assert (answer.reading.visual, len(answer.attention)) == ("م ١", 3)
