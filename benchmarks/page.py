"""Times the Read page in Chromium, on a 12-megapixel photo: `python -m benchmarks.page`."""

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


def until_repainted(page: Any, action: Callable[[], None]) -> float:
    page.wait_for_timeout(500)
    page.evaluate(f"window.before = {PANEL}")
    start = time.perf_counter()
    action()
    page.wait_for_function(f"({PANEL} ?? window.before) !== window.before")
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


if __name__ == "__main__":
    main()
