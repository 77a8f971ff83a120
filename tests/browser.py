"""Starts the app, and drives it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
LAFITA = Path(sys.executable).with_name("lafita")
PATIENCE_MS = int(os.environ.get("LAFITA_TEST_PATIENCE_MS", 120_000))

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def running_app(folder, *options, address="127.0.0.1", **environment):
    """`lafita app`, started in `folder` and keeping its data there. Yields its port, and is then
    killed without warning."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [LAFITA, "app", "--no-browser", "--port", str(port), *options]
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | {"LAFITA_HOME": str(folder), **environment}
    ) as app:
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not listens(address, port):
                assert app.poll() is None, "the app stopped"
                assert time.monotonic() < deadline, "the app did not start"
                time.sleep(0.2)
            yield port
        finally:
            app.kill()


def listens(address, port):
    with socket.socket() as probe:
        probe.settimeout(2)
        return probe.connect_ex((address, port)) == 0


@contextmanager
def chromium():
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


def open_page(browser, port, width=1440, height=900, **options):
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(PATIENCE_MS)
    page.goto(f"http://localhost:{port}")
    expect(lines(page).first).to_be_attached()
    expect(panels(page)).to_have_count(6)
    return page


def lines(page):
    return page.locator(".transcription .lines p")


def panels(page):
    return page.locator(".js-plotly-plot image")


def upload(page, files):
    """`files` maps names to bytes."""
    payload = [{"name": n, "mimeType": "image/jpeg", "buffer": b} for n, b in files.items()]
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(payload)


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def download(page, label):
    """A button from the run before is dead, so this waits for the page to settle."""
    settle(page)
    with page.expect_download() as started:
        button = page.get_by_test_id("stDownloadButton").get_by_text(label, exact=True)
        button.filter(visible=True).click()
    return started.value.path().read_bytes()
