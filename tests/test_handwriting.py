"""The shipped BGE-YOLO, on pictures drawn with a typeface."""

import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

from core import HandwritingSettings, Lafita, Settings
from core.cli.main import main
from core.export import annotated_picture
from core.images import load_image

from .support import NOTE, ROAD_SIGN, chinese, lettered

LINES = ["明天下午我们去图书馆", "请带上你的笔记本", "祝你学习进步"]


def test_a_note_is_read_line_by_line_with_a_box_for_each_character(lafita):
    result = lafita.read_handwriting(chinese(LINES))
    assert result.text.split("\n") == LINES
    (left, top), _, (right, bottom), _ = result.words[0].polygon
    assert (left + right) / 2 == pytest.approx(34, abs=5)
    assert 30 < bottom - top < 50
    assert len(result.words[0].alternatives) == 4


def test_columns_are_read_downward_from_the_right(lafita):
    lines = lafita.read_handwriting(chinese(LINES, (300, 560), down=True)).lines
    assert [(line.text, line.vertical) for line in lines] == [(text, True) for text in LINES]


@pytest.mark.parametrize(
    ("size", "em"), [((260, 32), 24), ((2200, 290), 200), ((4000, 3000), 330), ((4000, 3000), 70)]
)
def test_the_scale_is_found_from_a_tight_line_to_a_large_page(lafita, size, em):
    assert lafita.read_handwriting(chinese(LINES[:1], size, em)).text == LINES[0]


def test_a_title_and_small_writing_are_both_read(lafita):
    page = Image.new("RGB", (1200, 900), "white")
    page.paste(chinese(["重要通知"], (800, 230), em=160), (100, 20))
    page.paste(chinese(LINES, (520, 240), em=42), (100, 330))
    assert lafita.read_handwriting(page).text.split("\n") == ["重要通知", *LINES]


def test_no_character_is_lost_or_doubled_where_tiles_meet(lafita):
    lines = ["我们学习汉字" * 5] * 14
    assert lafita.read_handwriting(chinese(lines, (1400, 1020), em=43)).text.split("\n") == lines


def test_chalk_dim_light_rules_and_a_tilt(lafita):
    ruled = chinese(LINES)
    for y in range(60, 480, 77):
        ImageDraw.Draw(ruled).line((0, y, 640, y), "#68a", 2)
    tilted = ruled.rotate(6, Image.BICUBIC, expand=True, fillcolor="white")
    for photo in (
        chinese(LINES, ink="white", paper="#243"),
        chinese(LINES, ink="#181818", paper="#303030"),
        tilted,
    ):
        assert lafita.read_handwriting(photo).text.split("\n") == LINES


@pytest.mark.parametrize(
    "photo",
    [ROAD_SIGN, lettered("مخرج Exit"), Image.new("L", (1, 1)), Image.new("L", (9000, 3), 255)],
)
def test_other_scripts_and_blank_pictures_give_nothing(lafita, photo):
    assert lafita.read_handwriting(photo).text == ""


def test_switches_replay_the_same_candidates(lafita, monkeypatch):
    analysis = lafita.analyse(chinese(LINES))
    kept = len(analysis.read_handwriting().words)
    monkeypatch.setattr("core.pipeline.sight", None)
    everything = Settings(handwriting=HandwritingSettings(suppress=False))
    assert len(analysis.read_handwriting(everything).words) > 3 * kept


def test_the_compiled_graph_reads_as_torch_does(lafita):
    in_torch = Lafita(device="cpu", compiled=False)
    assert lafita.read_handwriting(NOTE).text == in_torch.read_handwriting(NOTE).text


def test_chinese_is_drawn_in_the_exported_picture(lafita):
    pixels = load_image(chinese(LINES))
    picture = annotated_picture(pixels, lafita.read_handwriting(pixels))
    written = np.ascontiguousarray(picture[:, picture.shape[1] // 2 :])
    assert lafita.read_handwriting(written).text.split("\n") == LINES


def test_the_command_line(capsys):
    assert main(["read", str(NOTE), "--task", "handwriting", "--format", "jsonl"]) == 0
    first = json.loads(capsys.readouterr().out)["lines"][0]
    assert [(w["text"], len(w["polygon"])) for w in first["words"]] == [(c, 4) for c in "小明你好"]
    assert first["text"] == "小明你好"
    assert main(["evaluate", str(NOTE.parent), "--format", "json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert min(scores[name] for name in ("map50", "character_accuracy", "end_to_end_f")) > 85
