import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import BoundarySettings, PanSettings
from core.formats.labels import Label
from core.postprocess import boundary, pan
from core.postprocess.trace import Maps
from core.runtime.architectures import DetectorArchitecture
from core.training.targets import detector_targets

from .support import rectangle
from .test_geometry import arc, iou

ARCHITECTURE = DetectorArchitecture()


def by_segmenter(classes, cell=1, **settings):
    return segmenter_trace(classes, cell, **settings).regions


def segmenter_trace(classes, cell=1, **settings):
    logits = 9 * np.eye(3, dtype=np.float32)[classes].transpose(2, 0, 1)
    maps = Maps(logits, (cell, cell))
    return boundary.find_regions(maps, BoundarySettings(**settings), ARCHITECTURE.rim)


def by_pan(text, kernels, embedding=0, cell=1, **settings):
    values = np.zeros((6, *text.shape), np.float32)
    values[0], values[1], values[2] = 18.0 * (text > 0) - 9, 18.0 * (kernels > 0) - 9, embedding
    return pan.find_regions(Maps(values, (cell, cell)), PanSettings(**settings))


def from_perfect_maps(polygons):
    targets = detector_targets([Label(polygon) for polygon in polygons], 512, ARCHITECTURE)
    yield by_segmenter(targets["classes"], cell=2)
    yield by_pan(targets["instances"], targets["kernels"], 9.0 * targets["instances"], 2).regions


@given(st.integers(40, 200), st.integers(40, 200), st.integers(24, 90))
def test_touching_words_come_back_from_their_own_targets(first, second, height):
    words = [rectangle(20, 31, first, height), rectangle(20 + first, 31, second, height)]
    for regions in from_perfect_maps(words):
        found = sorted((region.strip.polygon for region in regions), key=lambda p: p[0, 0])
        assert len(found) == 2
        assert min(map(iou, found, words)) > 0.8


def test_a_curved_word_comes_back_curved():
    word = arc(2.5).polygon
    for [region] in from_perfect_maps([word]):
        assert iou(region.strip.polygon, word) > 0.8


def test_empty_maps_give_no_regions():
    assert list(from_perfect_maps([])) == [(), ()]


def test_dilation_closes_a_gap_in_a_boundary():
    classes = np.zeros((30, 80), int)
    classes[4:26, 4:76] = 2
    classes[7:23, 7:39] = classes[7:23, 41:73] = 1
    classes[14:16, 39:41] = 1
    assert len(by_segmenter(classes, dilate=False)) == 1
    assert len(by_segmenter(classes, dilation=1)) == 2


def test_protection_saves_a_word_that_dilation_would_erase():
    classes = np.zeros((12, 40), int)
    classes[3:9, 3:37] = 2
    classes[5:7, 5:35] = 1
    assert len(by_segmenter(classes, dilation=1, protect_small=True)) == 1
    assert len(by_segmenter(classes, dilation=1, protect_small=False)) == 0


@pytest.mark.parametrize(("embedding_test", "border"), [(False, 30), (True, 40)])
def test_embeddings_decide_where_growing_kernels_meet(embedding_test, border):
    text, kernels, embedding = np.ones((10, 60)), np.zeros((10, 60)), np.zeros((10, 60))
    kernels[:, :5] = kernels[:, 55:] = 1
    embedding[:, 40:] = 5
    instances = by_pan(text, kernels, embedding, embedding_test=embedding_test).steps["instances"]
    assert (instances[:, :border] == 1).all()
    assert (instances[:, border:] == 2).all()


def test_without_aggregation_a_region_is_its_kernel():
    text, kernels = np.ones((20, 60)), np.zeros((20, 60))
    kernels[6:14, 6:54] = 1
    [region] = by_pan(text, kernels, aggregate=False).regions
    assert np.allclose(region.strip.polygon, rectangle(6, 6, 48, 8))


def two_words(gap=0):
    """Each has a rim three cells deep. `gap` cells of the rim between them are text."""
    classes = np.zeros((30, 80), int)
    classes[4:26, 4:76] = 2
    classes[7:23, 7:38] = classes[7:23, 42:73] = 1
    classes[14 : 14 + gap, 38:42] = 1
    return classes


@pytest.mark.parametrize(
    ("off", "gap"), [("split", 0), ("dilate", 2), ("subtract", 2), ("label", 0)]
)
def test_without_a_step_the_words_merge(off, gap):
    assert len(by_segmenter(two_words(gap))) == 2
    assert len(by_segmenter(two_words(gap), **{off: False})) == 1


def test_unsplit_text_is_not_grown_by_a_rim_that_it_still_has():
    [region] = by_segmenter(two_words(), split=False)
    assert np.allclose(region.strip.polygon, rectangle(4, 4, 72, 22), atol=0.01)


def test_rejected_regions_keep_their_outline_and_reason():
    classes = two_words()
    classes[27:29, 1:3] = 1
    trace = segmenter_trace(classes, regrow=False, min_score=1.0, min_area=10)
    assert trace.regions == ()
    assert [item.reason for item in trace.rejected] == [
        *["text score 0.99, under 1.00"] * 2,
        "4 cells, under 10",
    ]
    assert iou(trace.rejected[2].outline, rectangle(1, 27, 2, 2)) == 1
    assert len(by_segmenter(classes, regrow=False, min_score=1.0, filter=False)) == 3


def test_polygons_off_gives_rectangles():
    targets = detector_targets([Label(arc(2.5).polygon)], 512, ARCHITECTURE)
    corners = [
        len(by_segmenter(targets["classes"], polygons=on)[0].strip.polygon) for on in (True, False)
    ]
    assert corners[0] > corners[1] == 4


@pytest.mark.parametrize(("ratio", "border"), [(1, 40), (2, 40), (4, 28)])
def test_the_embedding_test_can_be_kept_for_unequal_neighbours(ratio, border):
    text, kernels, embedding = np.ones((10, 60)), np.zeros((10, 60)), np.zeros((10, 60))
    kernels[:, :4] = kernels[:, 52:] = 1
    embedding[:, 40:] = 5
    instances = by_pan(text, kernels, embedding, embedding_ratio=ratio).steps["instances"]
    assert (instances == 1).sum(1).tolist() == [border] * 10


@given(st.integers(0, 2**32 - 1))
def test_each_ring_grows_from_the_one_before_and_stays_in_the_text(seed):
    rng = np.random.default_rng(seed)
    text = rng.random((14, 14)) < 0.8
    steps = by_pan(text, rng.random((14, 14)) < 0.08, min_kernel=1).steps
    instances, rings = (np.pad(steps[name], 1) for name in ("instances", "rings"))
    assert not steps["instances"][~text].any()
    assert ((steps["rings"] > 0) == (steps["instances"] != steps["kernels"])).all()
    for y, x in np.argwhere(rings):
        around = ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1))
        assert (instances[y, x], rings[y, x] - 1) in [(instances[at], rings[at]) for at in around]


@pytest.mark.parametrize(("reclaim", "width"), [(False, 50), (True, 60)])
def test_cells_that_every_kernel_refuses_stay_with_their_word(reclaim, width):
    text, kernels, embedding = np.ones((10, 60)), np.zeros((10, 60)), np.zeros((10, 60))
    kernels[:, :5], embedding[:, 50:] = 1, 5
    [region] = by_pan(text, kernels, embedding, reclaim=reclaim).regions
    assert region.strip.length == pytest.approx(width)
