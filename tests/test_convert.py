"""Every annotation format, out and back in."""

import csv
import json
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

from core import LafitaError
from core.cli.main import main
from core.formats.archives import unzip
from core.formats.folders import read_photos, survey, write_folder
from core.formats.labels import Label, LabelledPhoto

from .support import SAMPLES, lettered, rectangle, saved

PICTURE = saved(Image.new("RGB", (400, 200)))
WHOLE = ("icdar", "ppocr", "label-studio", "labelme", "coco")
corners = st.tuples(st.integers(0, 4000), st.integers(0, 2000))
labels = st.builds(
    lambda points, text, ignored, tag: Label(
        np.float32(points) / 10, text.strip() * (not ignored), ignored, tag
    ),
    st.lists(corners, min_size=3, max_size=8),
    st.text('abمصر1٥,."\\<> ', max_size=8),
    st.booleans(),
    st.sampled_from(["", "English"]),
)


def round_trip(given_labels, form, name="a.png"):
    with tempfile.TemporaryDirectory() as scratch:
        (source := Path(scratch, "source")).write_bytes(PICTURE)
        write_folder(
            out := Path(scratch, "out"), [LabelledPhoto(source, given_labels, name=name)], form
        )
        [photo] = read_photos(out)
        return photo


def folder_with(tmp_path, files, image="a.png"):
    (tmp_path / image).write_bytes(PICTURE)
    for name, content in files.items():
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path


@pytest.mark.parametrize("form", WHOLE)
@settings(max_examples=25)
@given(st.lists(labels, max_size=4))
def test_a_round_trip_loses_nothing(form, before):
    after = round_trip(before, form, "لافتة 1%.png").labels
    assert [(x.text, x.ignored, x.tag) for x in after] == [
        (x.text, x.ignored, x.tag) for x in before
    ]
    assert all(
        np.allclose(a.polygon, b.polygon, atol=0.01) for a, b in zip(after, before, strict=True)
    )


def test_formats_without_text_keep_what_they_can():
    tilted = np.float32([(50, 40), (130, 100), (118, 116), (38, 56)])
    [line] = round_trip([Label(tilted, ignored=True)], "td500").labels
    assert line.ignored
    assert np.allclose(np.sort(line.polygon, 0), np.sort(tilted, 0), atol=0.05)
    curve = np.float32(
        [(20 * x, 9 + x * x) for x in range(7)] + [(20 * x, 50 + x * x) for x in range(6, -1, -1)]
    )
    photo = round_trip([Label(curve), Label(tilted)], "ctw1500")
    assert photo.whole_lines
    assert np.array_equal(photo.labels[0].polygon, curve)
    [character] = round_trip([Label(rectangle(10, 20, 30, 40), "中")], "yolo").labels
    assert character.text == "中"
    assert np.allclose(character.polygon, rectangle(10, 20, 30, 40), atol=0.01)
    [crop] = round_trip([Label(tilted, "Exit"), Label(tilted, ignored=True)], "crops").labels
    assert (crop.text, crop.polygon.max(0).tolist()) == ("Exit", [100, 20])


def test_latin_digits_in_an_arabic_label_stay_latin():
    assert (
        round_trip([Label(rectangle(0, 0, 9, 9), "رقم 5", tag="Arabic")], "icdar").labels[0].text
        == "رقم 5"
    )


def test_label_studio_as_it_exports(tmp_path):
    box = {"x": 25, "y": 10, "width": 10, "height": 10, "rotation": 90}
    results = [{"id": "r", "value": box}, {"id": "r", "value": box | {"text": ["Exit"]}}]
    annotations = [{"result": results}, {"result": [], "was_cancelled": True}]
    task = {"data": {"ocr": "/data/upload/3/0a1b2c3d-A.PNG"}, "annotations": annotations}
    [[label]] = (p.labels for p in read_photos(folder_with(tmp_path, {"export.json": [task]})))
    assert label.text == "Exit"
    assert np.allclose(label.polygon, [(100, 20), (100, 60), (80, 60), (80, 20)], atol=0.01)


@pytest.mark.parametrize("points", [[[30, 40], [10, 20]], [[10, 20], [30, 20], [30, 40], [10, 40]]])
def test_both_kinds_of_labelme_rectangle(tmp_path, points):
    shape = {"label": "Exit", "points": points, "shape_type": "rectangle"}
    [[label]] = (
        p.labels for p in read_photos(folder_with(tmp_path, {"A.JSON": {"shapes": [shape]}}))
    )
    assert (label.text, label.polygon.tolist()) == ("Exit", rectangle(10, 20, 20, 20).tolist())


def test_ppocr_from_windows_with_a_bad_line(tmp_path):
    good = 'set\\A.png\t[{"transcription": "مخرج", "points": [[0,0],[9,0],[9,9]]}]'
    found = survey(folder_with(tmp_path, {"LABEL.TXT": f"\ufeff{good}\r\n\r\nb.png [\r\n"}))
    assert [label.text for label in found.labelled[0].labels] == ["مخرج"]
    assert "LABEL.TXT, line 3: expected" in found.faults[0]


def test_yolo_with_its_usual_subfolders(tmp_path):
    for name in ("images", "labels"):
        (tmp_path / name).mkdir()
    files = {"classes.txt": "一\n二\n", "labels/a.txt": "1 0.5 0.5 0.1 0.2\n"}
    assert read_photos(folder_with(tmp_path, files, "images/a.png"))[0].labels[0].text == "二"


values = st.recursive(
    st.none()
    | st.floats()
    | st.integers()
    | st.sampled_from(["a.png", "", "rectangle", "\ud800", "1e999"]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["id", "x", "points", "text"]), inner)
    ),
    max_leaves=6,
)
rows = st.lists(
    st.sampled_from(
        ["0", "1", "0.5", "-1", "9" * 400, "nan", "1e999", "a.png", "Arabic", "###", "[", ""]
    )
)
DOCUMENTS = {
    "a.json": lambda a, b: {"shapes": [{"label": a, "points": b, "description": a, "flags": a}]},
    "c.json": lambda a, b: {
        "images": [{"id": 1, "file_name": "a.png"}],
        "annotations": [{"image_id": 1, "segmentation": a, "bbox": b, "text": a}],
    },
    "s.json": lambda a, b: [
        {
            "data": {"ocr": "a.png"},
            "annotations": [{"result": [{"id": a, "value": {"points": b, "text": a}}, b]}],
        }
    ],
    "Label.txt": lambda a, b: "a.png\t" + json.dumps([{"transcription": a, "points": b}]),
}


def survives(files):
    """Whatever is read can be written again; the rest is a fault that names its file."""
    with tempfile.TemporaryDirectory() as scratch:
        found = survey(folder_with(Path(scratch), files))
        assert all(scratch in fault for fault in found.faults)
        assert all(np.isfinite(x.polygon).all() for photo in found.labelled for x in photo.labels)
        for form in ("icdar", "td500", "ctw1500", "coco", "crops"):
            write_folder(Path(scratch, form), found.labelled, form)


@given(st.sampled_from(list(DOCUMENTS)), values, values | st.just([[1, 2]]))
@example("a.json", "\ud800", [[1, 2]])
@example("Label.txt", "", [10**400, 1])
def test_fuzzed_json(name, one, other):
    survives({name: DOCUMENTS[name](one, other)})


@given(
    st.sampled_from(["a.txt", "a.gt", "yolo", "labels.tsv", "Label.txt", "a.json"]),
    st.sampled_from(", \t"),
    rows,
)
@example("a.gt", " ", ["0", "0", "nan", "0", "1", "1", "1e999"])
@example("a.txt", ",", ["9" * 400, "1", "a"])
@example("Label.txt", "\t", ["a.png", "[" * 100_000])
def test_fuzzed_lines(name, separator, fields):
    row = separator.join(fields)
    survives({"a.txt": row, "classes.txt": "一"} if name == "yolo" else {name: row})


def test_convert_keeps_two_photos_of_one_name_and_no_location(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x8825] = 6, {1: "N", 2: (30.0, 2.0, 0.0)}
    sideways = saved(lettered("Exit").transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif)
    with zipfile.ZipFile(source := tmp_path / "in.zip", "w") as archive:
        for folder in ("one", "two"):
            archive.writestr(f"{folder}/a.jpg", sideways)
            archive.writestr(f"{folder}/a.txt", f"0,0,9,0,9,9,0,9,{folder}")
    assert main(["convert", str(source), str(tmp_path / "out"), "--to", "labelme"]) == 0
    photos = read_photos(tmp_path / "out")
    assert sorted(photo.labels[0].text for photo in photos) == ["one", "two"]
    for image in (Image.open(photo.path) for photo in photos):
        assert (image.size, dict(image.getexif())) == ((640, 320), {})
    assert main(["convert", str(SAMPLES), str(tmp_path / "out"), "--to", "coco"]) == 2


@pytest.mark.parametrize("text", ["=cmd()", "+1", "@x", "-2", " =1", "0100", "1/5", "TRUE"])
def test_a_spreadsheet_gets_text(tmp_path, text):
    photo = LabelledPhoto(tmp_path, (Label(rectangle(0, 0, 9, 9), text),), name="=a.png")
    write_folder(tmp_path, [photo], "csv")
    [row] = csv.DictReader((tmp_path / "regions.csv").read_text("utf-8-sig").splitlines())
    assert (row["image"], row["text"]) == ("'=a.png", f"'{text}")


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("../a.png", 1, "outside"),
        ("/a.png", 1, "outside"),
        ("C:\\a.png", 1, "outside"),
        ("a.png", 150_000_000, "expand"),
    ],
)
def test_a_zip_stays_within_bounds(tmp_path, name, size, cause):
    with zipfile.ZipFile(source := tmp_path / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, bytes(size))
    (out := tmp_path / "out").mkdir()
    with pytest.raises(LafitaError, match=cause):
        unzip(source, "in.zip", out)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["in.zip", "out"]
