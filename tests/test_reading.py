"""The shipped models, through the Python API."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

from core import Lafita, LafitaError, PanSettings, Settings
from core.export import annotated_picture
from core.scales import PIXEL_BUDGET, detection_size
from core.settings import DETECTORS, READERS
from core.text.scripts import UNREAD

from .support import NOTE, ROAD_SIGN, ROAD_SIGN_LINES, SAMPLES, lettered, saved


@pytest.fixture(scope="module")
def road_sign(lafita):
    return lafita.analyse(ROAD_SIGN)


@pytest.mark.parametrize("detector", DETECTORS)
def test_a_bilingual_sign(road_sign, detector):
    lines = road_sign.read(Settings(detector)).lines
    assert [line.text for line in lines] == ROAD_SIGN_LINES
    assert [line.direction for line in lines] == ["rtl", "ltr", "rtl", "ltr"]


@pytest.mark.parametrize("detector", DETECTORS)
def test_curved_words_get_curved_outlines(lafita, detector):
    result = lafita.read(SAMPLES / "2-curved.jpg", Settings(detector))
    assert result.text == "مخبز وحلويات الشرق\nمفتوح كل يوم\nORIENTAL BAKERY"
    assert len(result.lines[2].words[0].polygon) > 4


@pytest.mark.parametrize("text", ["مدرسة", "عام ٢٠٢٤", "Open 24 hours", "شارع Nile الجديد"])
def test_crops(lafita, text):
    assert lafita.read_crop(lettered(text, (24 * len(text) + 20, 60), em=44)).text == text


def test_the_transformer_decoder_reads_too(road_sign):
    result = road_sign.read(Settings(reader="transformer"))
    assert [line.text for line in result.lines[::2]] == ROAD_SIGN_LINES[::2]
    assert result.words != road_sign.read().words


def test_every_kind_of_source_reads_alike(lafita, tmp_path):
    image = lettered("مخرج الطوارئ")
    image.save(path := tmp_path / "لافتة.png")
    sources = (image, np.asarray(image), saved(image), path, str(path))
    with ThreadPoolExecutor(3) as pool:
        [result] = set(pool.map(lafita.read, sources))
    assert result.text == "مخرج الطوارئ"


def test_coordinates_are_those_of_the_original(lafita):
    [word] = lafita.read(lettered("Station", (4000, 3000), em=240)).words
    assert np.mean(word.polygon, 0) == pytest.approx((2000, 1500), abs=40)


@pytest.mark.parametrize("degrees", [0, 180])
def test_a_short_word_lies_as_its_neighbours_do(lafita, degrees):
    assert lafita.read(lettered("NO PARKING HERE").rotate(degrees)).text == "NO PARKING HERE"


def test_sideways_text_does_not_turn_its_level_neighbour(lafita):
    photo = lettered("مدرسة", (800, 700))
    photo.paste(lettered("International School", (700, 120), 56).rotate(90, expand=True), (20, 0))
    assert sorted(lafita.read(photo).text.split("\n")) == ["International School", "مدرسة"]


def test_doubtful_words_are_set_aside_and_not_lost(road_sign):
    strict = Settings(min_confidence=1.0)
    marked = road_sign.read(strict).words
    assert {word.text for word in marked} == {UNREAD}
    assert "القاهرة" in [text for word in marked for text, _ in word.alternatives]
    dropped = road_sign.read(replace(strict, pan=PanSettings(sure_score=1)))
    assert dropped.lines == ()
    assert "القاهرة" in [word.text for word in dropped.left_out]


def test_settings_change_the_result_without_the_detector(lafita, road_sign, monkeypatch):
    road_sign.maps()
    monkeypatch.setattr(lafita.detector, "maps", None)
    kernels_only = road_sign.read(Settings("pan", pan=PanSettings(aggregate=False)))
    assert kernels_only.text != road_sign.read().text


@pytest.mark.parametrize("size", [(1, 1), (9000, 3), (3, 9000), (640, 480)])
def test_a_blank_picture_has_no_text(lafita, size):
    assert lafita.read(Image.new("RGB", size, "white")).lines == ()


@pytest.mark.parametrize("size", [(1, 1), (60_000, 20), (12_000, 9000), (300, 30_000)])
def test_the_detector_is_shown_a_bounded_picture(size):
    assert np.prod(detection_size(size)) < 1.3 * PIXEL_BUDGET


def test_the_exported_picture_can_itself_be_read(lafita, road_sign):
    picture = annotated_picture(road_sign.pixels, road_sign.read())
    words = lafita.read(picture[:, picture.shape[1] // 2 :]).text.split()
    assert {"مطار", "القاهرة", "المدينة", "Airport"} <= set(words)


@pytest.mark.parametrize("device", ["gpu", "cuda:99"])
def test_a_device_that_is_not_there(device):
    with pytest.raises(LafitaError, match=device):
        Lafita(device=device).read(ROAD_SIGN)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_cuda_reads_as_the_cpu_does(road_sign):
    lafita = Lafita(device="cuda")
    with ThreadPoolExecutor(8) as pool:
        assert {r.text for r in pool.map(lafita.read, [ROAD_SIGN] * 8)} == {road_sign.read().text}
    for settings in (Settings(reader=name) for name in READERS):
        assert lafita.read(ROAD_SIGN, settings).text == road_sign.read(settings).text
    assert lafita.read_handwriting(NOTE).text == Lafita(device="cpu").read_handwriting(NOTE).text
