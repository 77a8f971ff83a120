import os
import subprocess
import sys

import numpy as np
import pytest

from core import Lafita, Settings
from core.images import load_image, resize
from core.settings import DETECTORS

from .support import ROAD_SIGN, ROOT, lettered

LOCAL_EVENTS = ("socket.__new__", "socket.bind", "socket.gethostname")
WATCHED_READ = """
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event, flush=True))
from core.cli.main import main
main(["read", sys.argv[1], "--task", "crop", "--device", "cpu"])
print("torch" in sys.modules, sys.modules["openvino_telemetry"])
"""


@pytest.fixture(scope="module")
def in_torch():
    return Lafita(device="cpu", compiled=False)


@pytest.mark.parametrize("size", [(40, 30), (900, 100), (500, 700)])
def test_compiled_maps_are_torchs(lafita, in_torch, size):
    pixels = resize(load_image(ROAD_SIGN), size)
    ours, theirs = (models.analyse(pixels) for models in (lafita, in_torch))
    for settings in map(Settings, DETECTORS):
        one, other = ours.maps(settings), theirs.maps(settings)
        assert np.abs(one.values - other.values).mean() < 0.15 * other.values.std()
        assert np.allclose(one.attention, other.attention, atol=0.05)


def test_compiled_readings_are_torchs(lafita, in_torch):
    ours, theirs = (models.read(ROAD_SIGN).words for models in (lafita, in_torch))
    assert [word.text for word in ours] == [word.text for word in theirs]


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache by XDG_CACHE_HOME")
def test_graphs_are_cached_and_mended_without_any_connection(tmp_path):
    lettered("Exit", (110, 60), em=44).save(crop := tmp_path / "crop.png")

    def read():
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
        command = [sys.executable, "-c", WATCHED_READ, crop]
        output = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
        return [line for line in output.splitlines() if line not in LOCAL_EVENTS]

    assert read() == ["Exit", "True None"]
    assert read() == ["Exit", "False None"]
    [stored] = tmp_path.glob("lafita/graphs/*/graph.bin")
    stored.write_bytes(b"cut off")
    assert read() == ["Exit", "True None"]
