import csv
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

from core import Analysis, Result, Word
from core.cli.main import main
from core.export import FONT
from core.formats import crops
from core.formats.folders import read_photos
from core.formats.labels import Label
from core.geometry import fill
from core.text.charset import DEFAULT_CHARACTERS, Charset, normalise
from core.text.scripts import has_arabic, has_latin
from core.training.synth.backgrounds import Backgrounds
from core.training.synth.documents import render_document
from core.training.synth.folders import gather
from core.training.synth.fonts import Fonts
from core.training.synth.iyad import transliterate
from core.training.synth.lettering import Style, bend, padded, set_line

from .support import rectangle


@pytest.fixture(scope="module")
def letter(font_folder):
    fonts = Fonts(font_folder)
    return lambda text: set_line(text, Style(fonts.faces[0]), fonts, np.random.default_rng(0))


def synth(kind, out, font_folder, *options):
    assert main(["synth", kind, str(out), "--fonts", str(font_folder), *options]) == 0


def test_arabic_is_joined(letter):
    assert cv2.connectedComponents(letter("محمد").ink)[0] - 1 == 1


def test_words_lie_in_visual_order(letter):
    words = sorted(letter("مطعم Pizza Hut الجديد").words, key=lambda word: word.polygon[0, 0])
    assert [word.text for word in words] == ["الجديد", "Pizza", "Hut", "مطعم"]


@pytest.mark.parametrize("radians", [-2.5, -0.5, 0.5, 2.5])
def test_outlines_follow_bent_ink(letter, radians):
    bent = padded(bend(letter("مخبز الشرق Bakery"), radians), 9)
    inside = np.zeros_like(bent.ink)
    for word in bent.words:
        fill(inside, word.polygon, 1)
    assert (bent.ink * inside).sum() > 0.99 * bent.ink.sum()
    assert bent.ink[inside > 0].mean() > 40


def test_backgrounds_keep_clear_of_labelled_text(tmp_path):
    photo = np.zeros((400, 600, 3), np.uint8)
    photo[100:200, 250:350] = 255
    Image.fromarray(photo).save(path := tmp_path / "photo.png")
    labels = [Label(rectangle(250, 100, 100, 100))]
    patches = Backgrounds([(path, labels)], np.random.default_rng(0)).patches
    assert patches
    assert not any(patch.any() for patch in patches)


def test_words_depend_on_the_seed_alone_and_match_their_labels(tmp_path, font_folder, lafita):
    for workers in "12":
        synth("words", tmp_path / workers, font_folder, "--count", "60", "--workers", workers)
    one, two = ([path.read_bytes() for path in sorted((tmp_path / n).iterdir())] for n in "12")
    assert one == two
    words = crops.read_crops(tmp_path / "1")
    assert all(Charset(DEFAULT_CHARACTERS).covers(normalise(word.text)) for word in words)
    assert any(has_arabic(word.text) for word in words)
    assert any(has_latin(word.text) for word in words)
    assert sum(lafita.read_crop(word.path).text == word.text for word in words) > 40


def test_scenes_are_a_labelled_folder_that_is_never_overwritten(tmp_path, font_folder):
    synth("scenes", tmp_path, font_folder, "--count", "3")
    assert [bool(photo.labels) for photo in read_photos(tmp_path)] == [True] * 3
    assert main(["synth", "scenes", str(tmp_path), "--fonts", str(font_folder)]) == 2


@pytest.mark.parametrize("seed", range(3))
def test_a_document_has_many_words_that_each_hold_ink(font_folder, seed):
    pixels, words = render_document(gather(font_folder, [], 0), 400, np.random.default_rng(seed))
    boxes = [word.polygon[[0, 2]].astype(int) for word in words]
    parts = [
        pixels[t:b, left:r] for (left, t), (r, b) in boxes if min(left, t) >= 0 and max(r, b) < 400
    ]
    assert len(parts) > 8
    assert min(np.ptp(part.mean(2)) for part in parts) > 20


def test_iyad_has_each_text_in_sixteen_fonts_on_three_backgrounds(tmp_path, font_folder):
    for family in range(16):
        (tmp_path / "fonts" / str(family)).mkdir(parents=True)
        shutil.copy(FONT, tmp_path / "fonts" / str(family))
    synth("iyad", out := tmp_path / "out", tmp_path / "fonts", "--count", "96")
    with (out / "details.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len({(row["text"], row["font"], row["background"]) for row in rows}) == 96
    word, sentence = dict.fromkeys(row["text"] for row in rows)
    assert len(word.split()) == 1 < len(sentence.split())
    assert [crop.text for crop in crops.read_crops(out)] == [row["text"] for row in rows]
    assert all(row["transliteration"].isascii() for row in rows)
    assert transliterate("شارع الثورة") == "$ArE Alvwrp"
    assert main(["synth", "iyad", str(tmp_path / "few"), "--fonts", str(font_folder)]) == 2


def test_negatives_are_what_was_found_away_from_labels_and_could_not_be_read(tmp_path, monkeypatch):
    (photos := tmp_path / "photos").mkdir()
    Image.new("RGB", (400, 300)).save(photos / "a.png")
    (photos / "a.txt").write_text("0,0,90,0,90,30,0,30,###")
    found = [(0, 50, "", 0.9), (100, 60, "Unlabelled", 0.9), (200, 70, "l1I", 0.1)]
    words = tuple(Word(text, rectangle(9, y, w, 20), score) for y, w, text, score in found)
    monkeypatch.setattr(Analysis, "read", lambda *_: Result(400, 300, (), words))
    assert main(["synth", "negatives", str(tmp_path / "out"), "--photos", str(photos)]) == 0
    [crop] = crops.read_crops(tmp_path / "out")
    assert (crop.text, Image.open(crop.path).size) == ("", (127, 40))
