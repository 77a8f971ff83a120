import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from PIL import features

from core import Lafita
from core.export import FONT

from . import browser

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_settings_from_the_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("LAFITA_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("LAFITA_WEIGHTS", raising=False)
    monkeypatch.delenv("LAFITA_DEVICE", raising=False)


@pytest.fixture(scope="session")
def lafita():
    return Lafita(Path(__file__).parents[1] / "weights", "cpu")


@pytest.fixture(scope="session")
def font_folder(tmp_path_factory):
    """The one bundled font, which has both scripts."""
    if not features.check("raqm"):
        pytest.skip("shaping needs FriBiDi")
    folder = tmp_path_factory.mktemp("fonts")
    shutil.copy(FONT, folder)
    return folder


@pytest.fixture(scope="module")
def chromium():
    if not browser.CHROMIUM and not os.environ.get("LAFITA_REQUIRE_BROWSER"):
        pytest.skip("needs Chromium or Chrome on PATH, or its path in $CHROMIUM")
    with browser.chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def port(chromium, tmp_path_factory):
    with browser.running_app(tmp_path_factory.mktemp("elsewhere")) as port:
        yield port


@pytest.fixture
def page(chromium, port):
    page, faults = browser.open_page(chromium, port), []
    page.on("pageerror", lambda fault: faults.append(fault))
    yield page
    assert page.get_by_test_id("stException").count() == 0
    assert faults == []
    page.close()
