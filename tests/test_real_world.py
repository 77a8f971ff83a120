"""Awkward photos, a hostile machine, and privacy, through the command line and the page."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from core.cli.main import main

from . import browser
from .support import ROAD_SIGN, ROOT, SAMPLES, lettered, saved

TEXT = "مخرج Exit"
PLAIN = lettered(TEXT)
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and devices")
WATCHER = """
import os, sys
def note(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        with open(os.environ["CONNECTIONS"], "a") as file:
            print(arguments[0] if "addr" in event else arguments[1][0], file=file)
sys.addaudithook(note)
open(os.environ["CONNECTIONS"], "a").close()
"""


def twins():
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = PLAIN.transpose(Image.Transpose.ROTATE_90)
    return {
        "cmyk.jpg": saved(PLAIN.convert("CMYK"), "JPEG"),
        "palette.GIF": saved(PLAIN.convert("P"), "GIF"),
        "sixteen.tiff": saved(
            Image.fromarray(np.asarray(PLAIN.convert("L")) * np.uint16(257)), "TIFF"
        ),
        "light.png": saved(lettered(TEXT, ink="white", paper=(255, 255, 255, 0), mode="RGBA")),
        "dark.webp": saved(lettered(TEXT, paper=(0, 0, 0, 0), mode="RGBA"), "WEBP"),
        "really a png.JPG": saved(PLAIN),
        "لافتة.heic": saved(sideways, "HEIF", exif=exif.tobytes()),
        "招牌.avif": saved(PLAIN, "AVIF"),
        "strip.bmp": saved(lettered(TEXT, (5000, 90)), "BMP"),
        "48 megapixels.jpg": saved(lettered(TEXT, (8000, 6000), em=900), "JPEG"),
    }


def test_every_twin_reads_alike_on_the_command_line(tmp_path, capsys):
    for name, content in (files := twins() | {"pixel.png": saved(Image.new("L", (1, 1)))}).items():
        (tmp_path / name).write_bytes(content)
    assert main(["read", str(tmp_path), "--format", "jsonl"]) == 0
    out, errors = capsys.readouterr()
    read = {
        os.path.basename(r["image"]): [x["text"] for x in r["lines"]]
        for r in map(json.loads, out.splitlines())
    }
    assert read == {name: [TEXT] * (name != "pixel.png") for name in files}
    assert "pixel.png: no text found" in errors


def test_the_page_reads_them_too_and_the_app_reaches_no_other_computer(chromium, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    log = tmp_path / "connections"
    with browser.running_app(tmp_path, PYTHONPATH=str(tmp_path), CONNECTIONS=str(log)) as port:
        page = browser.open_page(chromium, port)
        browser.upload(page, files := twins())
        expect(page.get_by_text(f"one of your {len(files)} photos")).to_be_visible()
        expect(browser.lines(page)).to_have_text([TEXT])
        assert browser.download(page, "All as text").decode().count(f"\n{TEXT}\n") == len(files)
        page.get_by_role("link", name="Readers").click()
        expect(page.locator(".answer .said")).to_have_count(5)
    assert set(log.read_text().split()) <= {"localhost", "127.0.0.1", "::1"}


@posix
def test_bad_files_are_refused_under_a_memory_cap_and_in_any_locale(tmp_path):
    files = {"empty.jpg": b"", "cut.jpg": ROAD_SIGN.read_bytes()[:5000], "لافتة.png": saved(PLAIN)}
    files["huge.png"] = saved(Image.new("1", (40_000, 40_000)))
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run(
        [browser.LAFITA, "read", ROAD_SIGN], check=True, capture_output=True
    )  # Compiles.
    capped = ["sh", "-c", 'ulimit -d 2500000; exec "$@"', "sh", browser.LAFITA, "read", tmp_path]
    done = subprocess.run(capped, env=plain, capture_output=True, encoding="utf-8")
    assert (done.returncode, TEXT in done.stdout) == (1, True)
    causes = (
        "cut.jpg: the image is damaged or cut off",
        "empty.jpg: not an image",
        "huge.png: the image is larger",
    )
    assert all(cause in line for cause, line in zip(causes, done.stderr.splitlines(), strict=True))


@posix
def test_a_full_disk_gets_one_line(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [browser.LAFITA, "read", ROAD_SIGN], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (done.returncode, done.stderr.splitlines()[-1:]) == (
        2,
        ["lafita: [Errno 28] No space left on device"],
    )


@pytest.mark.parametrize(
    "command", [["convert", str(SAMPLES), "--to", "csv"], ["review", "import", "a", str(ROAD_SIGN)]]
)
def test_a_folder_that_cannot_be_written_is_named(command, tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LAFITA_HOME", folder := str(tmp_path / "file" / "out"))
    assert main(command + [folder] * (command[0] == "convert")) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert folder in message


@posix
def test_an_interrupted_batch_leaves_whole_lines():
    command = [browser.LAFITA, "read", "--format", "jsonl", *[ROAD_SIGN] * 500]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        first = child.stdout.readline()
        child.send_signal(signal.SIGINT)
        lines, errors = [first, *child.stdout], child.stderr.read()
    assert (child.returncode, b"Traceback" in errors) == (130, False)
    assert 0 < len([json.loads(line) for line in lines]) < 500


def test_training_a_reader_needs_no_extra():
    code = (
        "import sys; sys.modules.update(wordfreq=None, fontTools=None); import core.training.teach"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
