import json
import os
import shutil
import subprocess
import sys

import pytest

from core.cli.main import main

from .support import ROAD_SIGN, ROAD_SIGN_LINES, SAMPLES, lettered


def test_the_installed_command_writes_utf8_anywhere(tmp_path):
    command = [os.path.join(os.path.dirname(sys.executable), "lafita"), "read", ROAD_SIGN]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
    assert done.stdout.decode().splitlines() == ROAD_SIGN_LINES


def test_jsonl_goes_on_past_a_bad_file(tmp_path, capsys):
    (tmp_path / "a.jpg").write_text("not a photo")
    lettered("مخرج 12").save(tmp_path / "b.png")
    assert main(["read", str(tmp_path), "--format", "jsonl"]) == 1
    bad, good = map(json.loads, capsys.readouterr().out.splitlines())
    assert bad.keys() == {"image", "error"}
    assert (good["image"], good["width"], good["height"]) == (str(tmp_path / "b.png"), 640, 320)
    [line] = good["lines"]
    assert (line["text"], line["direction"], len(line["polygon"])) == ("مخرج 12", "rtl", 4)
    first, second = line["words"]
    assert first.keys() == {"text", "polygon", "score"}
    assert first["polygon"][0][0] > second["polygon"][0][0]


def test_evaluate_photos(capsys):
    assert main(["evaluate", str(SAMPLES), "--detector", "boundary", "--format", "json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores["images"] == 3
    assert scores["detection_f"] >= scores["end_to_end_f"] > 85


def test_evaluate_crops(tmp_path, capsys):
    lettered("مدرسة", (140, 60), em=44).save(tmp_path / "a.png")
    (tmp_path / "labels.tsv").write_text("a.png\tمدرسة\na.png\tمدرسه\n", encoding="utf-8")
    assert main(["evaluate", str(tmp_path), "--task", "crop"]) == 0
    assert capsys.readouterr().out.split()[:6] == [
        *("images", "2", "word_accuracy", "50.0", "character_accuracy", "90.0")
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["read", "."], "no images in"),
        (["read", str(ROAD_SIGN), "--weights", "."], "holds no detector"),
        (["evaluate", "missing"], "no such folder"),
        (["evaluate", str(SAMPLES), "--task", "crop"], "has no labels.tsv"),
        (["train", "reader", "--out", "run", "--minutes", "1"], "nothing to train on"),
    ],
)
def test_mistakes_get_one_line(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message


def test_the_ablation_table(tmp_path, capsys):
    for name in ("3-tight-lines.jpg", "3-tight-lines.txt"):
        shutil.copy(SAMPLES / name, tmp_path)
    assert main(["ablate", str(tmp_path), "--against", str(SAMPLES.with_name("weights"))]) == 0
    rows = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()[2:]]
    table = {(row[0], row[1].partition(":")[0]): [*map(float, row[2:])] for row in rows}
    assert table["boundary", "Every step"][3] < 5 < 20 < table["boundary", "No split"][3]
    assert table["pan", "No aggregation"][2] + 5 < table["pan", "Every step"][2]
    assert table["pan", "weights"] == table["pan", "Every step"]
