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
    logits = 9 * np.eye(3, dtype=np.float32)[classes].transpose(2, 0, 1)
    maps = Maps(logits, (cell, cell))
    return boundary.find_regions(maps, BoundarySettings(**settings), ARCHITECTURE.rim).regions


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
    assert len(by_segmenter(classes, dilation=0)) == 1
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
