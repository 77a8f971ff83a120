"""Every card can be drawn, whatever the photo and the switches."""

from dataclasses import replace

import numpy as np
import pytest

from core import Settings
from core.formats.folders import read_photos
from core.settings_file import changed
from ui.steps import boundary_steps, kernel_steps
from ui.steps.step import Run, pieces_within

from .support import SAMPLES

PAGES = {"boundary": boundary_steps, "pan": kernel_steps}
SWITCHES = [(name, s) for name, page in PAGES.items() for s in page.STEPS if s.switch]


@pytest.fixture(scope="module")
def curved(lafita):
    photo = read_photos(SAMPLES)[1]
    return Run(lafita.analyse(photo.path), Settings(input_size=480), photo)


@pytest.mark.parametrize(("detector", "step"), SWITCHES, ids=lambda x: getattr(x, "switch", x))
def test_a_switch_shows_in_its_own_card(curved, detector, step):
    strict = {"detector": detector, f"{detector}.min_area": 200, "pan.embedding_distance": 0.5}
    strict |= {"pan.reclaim": False, "boundary.dilation": 4, "boundary.protect_below": 0.5}
    on = replace(curved, settings=changed(curved.settings, strict))
    if step.switch == "filter":
        on = replace(on, settings=changed(on.settings, {f"{detector}.min_score": 1}))
    off = replace(on, settings=changed(on.settings, {f"{detector}.{step.switch}": False}))
    assert step.draw(on).note != step.draw(off).note
    assert all(other.draw(off).note for other in PAGES[detector].STEPS)


@pytest.mark.parametrize("detector", PAGES)
@pytest.mark.parametrize("size", [(1, 1), (200, 300)])
def test_a_blank_photo(lafita, detector, size):
    run, page = (
        Run(lafita.analyse(np.zeros(size, np.uint8)), Settings(detector), None),
        PAGES[detector],
    )
    panels = [step.draw(run) for step in (*page.OUTPUTS, *page.STEPS)]
    assert panels[-1].note == "0 words in 0 lines."
    assert page.values(run.maps)


def test_pieces_within():
    outer, inner = np.array([[1, 1, 1, 0, 2, 3]]), np.array([[1, 0, 2, 2, 0, 3]])
    assert pieces_within(outer, inner).tolist() == [0, 2, 0, 1]
