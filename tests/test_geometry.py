import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.geometry import thickness, to_shape, transform
from core.strips import Strip, cut, fit_strip

from .support import rectangle, strip


def iou(one, other):
    one, other = to_shape(one), to_shape(other)
    return one.intersection(other).area / one.union(other).area


def arc(radians, radius=150, height=40):
    angles = np.linspace(-radians / 2, radians / 2, 20)
    rays = np.column_stack([np.sin(angles), -np.cos(angles)])
    return Strip(250 + rays * (radius + height), 250 + rays * radius)


@given(st.floats(60, 400), st.floats(10, 50), st.floats(-44, 44), st.integers(0, 3), st.booleans())
def test_a_rectangle_is_recovered_from_its_corners_in_any_order(w, h, degrees, start, reverse):
    corners = transform(rectangle(0, 0, w, h), cv2.getRotationMatrix2D((0, 0), degrees, 1))
    shuffled = np.roll(corners, start, axis=0)[:: -1 if reverse else 1]
    assert np.abs(fit_strip(shuffled).polygon - corners).max() < 0.01 * w + 0.5
    assert thickness(shuffled) == pytest.approx(h, rel=0.01)


@given(st.floats(1.2, 3.6), st.floats(-30, 30))
def test_a_curve_is_followed(radians, degrees):
    outline = transform(arc(radians).polygon, cv2.getRotationMatrix2D((250, 250), degrees, 1))
    fitted = fit_strip(outline)
    assert iou(fitted.polygon, outline) > 0.8
    assert fitted.height == pytest.approx(40, rel=0.2)


def test_cutting_a_curve_straightens_it():
    photo = np.zeros((500, 500, 3), np.uint8)
    cv2.circle(photo, (250, 250), 170, (255, 255, 255), 10)
    crop = cut(photo, fit_strip(arc(2.4).polygon), (320, 32))[:, 16:-16, 0]
    assert crop[14:18].min() > 200
    assert crop[:6].max() == crop[-6:].max() == 0


def test_cutting_a_level_strip_copies_its_pixels():
    photo = np.random.default_rng(0).integers(0, 256, (60, 90, 3), np.uint8)
    region = strip(10, 20, 48, 32)
    assert np.array_equal(cut(photo, region, (48, 32)), photo[20:52, 10:58])
    assert np.array_equal(cut(photo, region.flipped(), (48, 32)), photo[20:52, 10:58][::-1, ::-1])
    assert np.array_equal(cut(photo, region.turned(), (32, 48)), np.rot90(photo[20:52, 10:58]))


def test_fine_stripes_turn_grey_instead_of_aliasing():
    photo = np.zeros((1000, 3000, 3), np.uint8)
    photo[::2] = 255
    assert np.abs(cut(photo, strip(7, 9, 2900, 967), (96, 32)).astype(int) - 128).max() < 12


@given(st.lists(st.tuples(st.integers(-20, 80), st.integers(-20, 80)), min_size=1, max_size=9))
def test_any_points_at_all_give_a_shape_and_a_crop(points):
    polygon = np.array(points, np.float32)
    assert to_shape(polygon).is_valid
    photo = np.full((50, 50, 3), 7, np.uint8)
    assert (cut(photo, fit_strip(polygon), (48, 32)) == 7).all()
