"""Times the app in Chromium, on a 12-megapixel photo: `python -m benchmarks.page`."""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from tests import browser
from tests.support import saved

from .inputs import enlarged_sample

PANEL = "document.querySelectorAll('.js-plotly-plot image')[2]?.getAttribute('href')"
LAST_CARD = """[...document.querySelectorAll('.st-key-step-8 *')]
    .map((element) => element.shadowRoot?.querySelector('.note').textContent).find(Boolean)"""


def until_repainted(page: Any, action: Callable[[], None], watched: str = PANEL) -> float:
    page.wait_for_timeout(500)
    page.evaluate(f"window.before = {watched}")
    start = time.perf_counter()
    action()
    page.wait_for_function(f"({watched} ?? window.before) !== window.before")
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.running_app(folder) as port,
        browser.chromium() as chromium,
    ):
        start = time.perf_counter()
        page = browser.open_page(chromium, port)
        print(f"First visit, to the sample's result: {time.perf_counter() - start:.1f} s")
        photos = [saved(enlarged_sample(4000).rotate(turn), "JPEG") for turn in range(1, 6)]
        uploads = [
            until_repainted(page, partial(browser.upload, page, {f"{i}.jpg": photo}))
            for i, photo in enumerate(photos)
        ]
        print(f"Upload, to all panels: median {statistics.median(uploads):.0f} ms")
        switch = page.get_by_text("Dilate boundaries", exact=True)
        flips = [until_repainted(page, switch.click) for _ in range(7)]
        print(f"Switch, to the repainted panel: median {statistics.median(flips):.0f} ms")
        page.get_by_role("link", name="Boundaries").click()
        page.locator(".st-key-step-9 canvas[data-scale]").wait_for()
        switch = page.get_by_text("3. Dilate boundaries")
        flips = [until_repainted(page, switch.click, LAST_CARD) for _ in range(7)]
        print(f"Switch on Boundaries, to its last cards: median {statistics.median(flips):.0f} ms")


if __name__ == "__main__":
    main()
