"""Times the Review page in Chromium on 5,000 photos: `python -m benchmarks.review FOLDER`.

The labelled folder is read once, and its rows are then repeated to make up the number.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from core import Lafita
from core.formats.delivery import unpacked
from core.review import importing, runs
from core.review.store import Store
from tests import browser

PHOTOS = 5000


def fill(store: Store, folder: Path) -> None:
    lafita, collection = Lafita(), store.create("Benchmark", "photo")
    with unpacked([folder]) as delivery:
        importing.add(store, collection, delivery)
    run = runs.start_run(store, collection, lafita, lafita.defaults)
    for photo in (first := runs.unread(store, run)):
        runs.Worker(store, run, lafita).work_on(photo)

    def copy(table: str, row: Any, **changes: object) -> int:
        return store.insert(table, {k: v for k, v in dict(row).items() if k != "id"} | changes)

    with store.writing():
        for number in range(len(first), PHOTOS):
            old = first[number % len(first)]
            [row] = store.rows("SELECT * FROM photos WHERE id = ?", old)
            new = copy("photos", row, name=f"{number}.jpg")
            for table in ("regions", "readings", "predictions", "outcomes"):
                for row in store.rows(f"SELECT * FROM {table} WHERE photo = ?", old):
                    made = copy(table, row, photo=new)
                    if table == "outcomes":
                        for picture in store.rows(
                            "SELECT * FROM pictures WHERE outcome = ?", row["id"]
                        ):
                            copy("pictures", picture, outcome=made)


def main(folder: Path, home: Path) -> None:
    fill(Store(home / "review"), folder)
    with browser.running_app(home) as port, browser.chromium() as chromium:
        page, times = browser.open_page(chromium, port), dict[str, list[float]]()

        def timed(name: str, action: Callable[[], None], shown: Any) -> None:
            browser.settle(page)
            page.wait_for_timeout(400)
            start = time.perf_counter()
            action()
            while not shown.first.is_visible():
                page.wait_for_timeout(10)
            times.setdefault(name, []).append(1000 * (time.perf_counter() - start))

        def view(name: str) -> Callable[[], None]:
            return page.get_by_role("radio", name=name).click

        for kind in ("missed", "misread", "spurious"):
            opening = page.get_by_role("link", name="Review").click
            timed("Open the collection", opening, page.get_by_text("By orientation"))
            timed("Show the failures", view("Failures"), page.locator(".case"))
            page.get_by_role("combobox", name="Kind").click()
            chosen = page.get_by_role("option", name=kind).click
            timed("Filter", chosen, page.locator(".case").first.get_by_text(kind.capitalize()))
            turning = page.get_by_role("button", name="Next page").click
            timed("Turn a page", turning, page.get_by_text("Page 2 of"))
            timed("Open the queue", view("Queue"), page.locator(".editor .selected"))
            left = int(page.get_by_text("to check, the").inner_text().split()[0].replace(",", ""))
            next_word = page.get_by_text(f"{left - 1:,} to check")
            timed("Accept a word", lambda: page.keyboard.press("Enter"), next_word)
            timed("List the photos", view("Photos"), page.get_by_text("Find a photo by name"))
            timed("Score again", view("Scores"), page.get_by_text("By orientation"))
            page.get_by_role("link", name="Models").click()
            page.get_by_role("tab", name="Cards").wait_for()
    for name, measured in times.items():
        print(f"{name}: median {statistics.median(measured):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
