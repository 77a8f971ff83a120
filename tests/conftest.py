import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from PIL import features

from core import Lafita
from core.export import FONT

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_settings_from_the_environment(monkeypatch):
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
