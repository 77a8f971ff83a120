import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from core import LafitaError
from core.formats import crops, icdar, td500
from core.formats.folders import read_photos
from core.formats.labels import Label, parse_lines

SQUARE = "0,0,9,0,9,9,0,9"
points = st.lists(st.tuples(st.integers(-50, 5000), st.integers(-50, 5000)), min_size=1, max_size=9)
texts = st.one_of(st.text("abمصر10٥,.#'", max_size=9), st.sampled_from(["Arabic", "English,x"]))


@given(st.lists(st.tuples(points, texts.filter(lambda text: text != "###"), st.booleans())))
def test_icdar_round_trip(tmp_path_factory, rows):
    rows = [(polygon, "" if ignored else text, ignored) for polygon, text, ignored in rows]
    path = tmp_path_factory.getbasetemp() / "labels.txt"
    icdar.write_file(
        path, [Label(np.array(polygon), text, ignored) for polygon, text, ignored in rows]
    )
    read = [
        ([*map(tuple, x.polygon.tolist())], x.text, x.ignored)
        for x in parse_lines(path, icdar.parse)
    ]
    assert read == rows


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("500", "500"),
        ("1,000", "1,000"),
        ("a,b", "a,b"),
        (",", ","),
        ("English", "English"),
        ("English,500", "500"),
        ("Arabic,500", "٥٠٠"),
    ],
)
def test_icdar_text(ending, text):
    label = icdar.parse(f"{SQUARE},{ending}")
    assert (label.polygon.shape, label.text) == ((4, 2), text)


def test_icdar_without_text():
    label = icdar.parse(SQUARE)
    assert (label.polygon.shape, label.text) == ((4, 2), "")


def test_td500_turns_about_the_centre():
    label = td500.parse("0 1 10 20 40 10 1.5707963")
    assert label.ignored
    assert np.allclose([label.polygon.min(0), label.polygon.max(0)], [(25, 5), (35, 45)], atol=0.01)


def test_labels_saved_on_windows(tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "Sign.PNG")
    (tmp_path / "GT_sign.TXT").write_bytes(f"\ufeff{SQUARE},مخرج\r\n\r\n{SQUARE},###\r\n".encode())
    [photo] = read_photos(tmp_path)
    assert [(x.text, x.ignored) for x in photo.labels] == [("مخرج", False), ("", True)]


def test_a_bad_coordinate_is_not_taken_for_text():
    with pytest.raises(ValueError, match="point 2 is not a pair of numbers"):
        icdar.parse("0,0,9,n/a,9,9,0,9,Exit")


@pytest.mark.parametrize("row", ["b.png two", "two\tb.png", "b.png\ttwo\tnote", '"b.png"\t"two"'])
def test_a_bad_line_is_named(tmp_path, row):
    (tmp_path / "labels.tsv").write_text(f"a.png\tone\n{row}\n")
    with pytest.raises(LafitaError, match=r"labels\.tsv, line 2: expected an image's name"):
        crops.read_crops(tmp_path)


def test_a_photo_without_labels_is_not_taken_to_be_blank(tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "sign.png")
    with pytest.raises(LafitaError, match=r"add sign\.txt"):
        read_photos(tmp_path)
