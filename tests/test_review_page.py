"""The Review page in Chromium."""

import csv
import io
import zipfile

from playwright.sync_api import expect

from core.cli.main import main

from . import browser
from .support import ROAD_SIGN, lettered, saved

HOSTILE = "=cmd()<img src=x onerror=window.ran=1>"


def open_review(chromium, port):
    page = chromium.new_page(viewport={"width": 1440, "height": 1100})
    page.set_default_timeout(browser.PATIENCE_MS)
    page.goto(f"http://localhost:{port}/Review")
    return page


def bring_in(page, files):
    browser.upload(page, files)
    expect(page.get_by_test_id("stFileChip")).to_have_count(len(files))
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_enabled()
    page.get_by_role("button", name="Import", exact=True).click()


def view(page, name):
    page.get_by_role("radio", name=name).click()


def text_field(page):
    return page.locator(".editor input[name=text]")


def all_saved(page):
    expect(page.locator(".editor .saved")).to_have_text("All edits are saved.")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, across, down):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + across, start[1] + down, steps=3)
    page.mouse.up()


def test_the_whole_job(chromium, tmp_path):
    """Import, find a failure, see its cause, fix its outline and text, restart, and export."""
    labels = "\r\n262,130,378,130,378,186,262,186,مخرج\r\n".encode()
    with browser.running_app(tmp_path) as port:
        page = open_review(chromium, port)
        bring_in(page, {"a.png": saved(lettered("Exit")), "A.TXT": labels})
        expect(page.get_by_test_id("stMetricValue").nth(3)).to_have_text("0.0%")
        view(page, "Failures")
        expect(page.locator(".case")).to_contain_text("Reader wrong")
        page.locator(".st-key-cards-failure_page").get_by_role("button", name="Open").click()
        expect(page.locator(".cause")).to_contain_text("The outline was right and the reader wrong")
        page.get_by_role("button", name="Find a setting that fixes it").click()
        expect(page.get_by_text("No single setting fixes this case")).to_be_visible()
        page.get_by_role("button", name="See it on the Readers page").click()
        expect(page.locator(".answer .said").first).to_have_text("Exit")
        canvas = page.get_by_role("img", name="Words")
        assert (
            float(canvas.get_attribute("data-scale")) > 1.5 * canvas.bounding_box()["width"] / 640
        )

        page.get_by_role("link", name="Review").click()
        expect(text_field(page)).to_have_value("مخرج")
        expect(text_field(page)).to_have_attribute("dir", "rtl")
        browser.settle(page)
        drag(page, middle(page.locator(".handles circle").first), -40, 0)
        all_saved(page)
        text_field(page).fill(HOSTILE)
        expect(text_field(page)).to_have_attribute("dir", "ltr")
        page.keyboard.press("Enter")
        expect(page.locator(".case td").first).to_have_text(HOSTILE)
        assert page.evaluate("window.ran") is None
    with browser.running_app(tmp_path) as port:
        page = open_review(chromium, port)
        view(page, "Import and export")
        page.get_by_role("combobox", name="Format").click()
        page.get_by_role("combobox", name="Format").fill("CSV")
        page.get_by_role("option", name="CSV").click()
        expect(page.get_by_text("It cannot hold the photos")).to_be_visible()
        archive = zipfile.ZipFile(io.BytesIO(browser.download(page, "Download a zip")))
    [row] = csv.DictReader(archive.read(archive.namelist()[0]).decode("utf-8-sig").splitlines())
    assert row["text"] == f"'{HOSTILE}"
    assert 235 < float(row["points"][1:].split()[0]) < 255


def test_the_queue_from_the_keyboard_the_tools_and_a_second_tab(chromium, tmp_path):
    def left(page, count):
        expect(page.get_by_text(f"{count} to check, the likeliest")).to_be_visible()
        all_saved(page)

    with browser.running_app(tmp_path) as port:
        page = open_review(chromium, port)
        bring_in(page, {"sign.jpg": ROAD_SIGN.read_bytes()})
        left(page, 14)
        first = text_field(page).input_value()
        page.keyboard.press("Enter")
        left(page, 13)
        expect(text_field(page)).not_to_have_value(first)
        page.keyboard.press("Control+z")
        left(page, 14)
        expect(text_field(page)).to_have_value(first)

        other = open_review(chromium, port)
        expect(text_field(other)).to_have_value(first)
        page.keyboard.press("Alt+n")
        page.keyboard.type("Ask again")
        page.keyboard.press("Alt+s")
        left(page, 13)
        text_field(other).fill("Other")
        expect(other.locator(".refusal")).to_contain_text("changed in another tab")
        expect(text_field(other)).to_have_value(first)

        page.keyboard.press("Alt+o")
        regions = page.locator(".regions polygon")
        centres = sorted((middle(region) for region in regions.all()), key=lambda at: at[1])
        city, centre, *_ = sorted(centres[-4:])
        page.mouse.click(*city)
        expect(text_field(page)).to_have_value("City")
        page.keyboard.press("Alt+m")
        page.mouse.click(*centre)
        expect(text_field(page)).to_have_value("City Centre")
        page.keyboard.press("Alt+p")
        page.mouse.click(*middle(page.locator(".regions .selected")))
        expect(text_field(page)).to_have_value("City")
        page.keyboard.press("Alt+i")
        expect(page.locator(".regions .ignored")).to_have_count(1)
        page.keyboard.press("Alt+x")
        expect(regions).to_have_count(13)
        all_saved(page)
        page.keyboard.press("Alt+o")
        page.keyboard.press("Alt+w")
        drag(page, (city[0] - 42, city[1] - 24), 84, 48)
        expect(regions).to_have_count(14)
        expect(text_field(page)).to_have_value("City")

        page.reload()
        view(page, "Marked")
        expect(page.get_by_text("Ask again")).to_be_visible()
        assert page.get_by_test_id("stException").count() == 0


def test_taught_models_are_chosen_in_the_sidebar_and_compared(chromium, tmp_path, monkeypatch):
    monkeypatch.setenv("LAFITA_HOME", str(tmp_path))
    assert (
        main(["review", "import", "Signs", str(ROAD_SIGN), str(ROAD_SIGN.with_suffix(".txt"))]) == 0
    )
    assert main(["teach", "Signs", "--minutes", "0.0001"]) == 0
    with browser.running_app(tmp_path) as port:
        page = open_review(chromium, port)
        page.get_by_role("combobox", name="Models").click()
        page.get_by_role("option", name="Signs-1").click()
        page.get_by_role("button", name="Read with the current models and settings").click()
        expect(page.get_by_role("combobox", name="Results of")).to_have_value(
            "2. Signs-1, defaults"
        )
        browser.settle(page)
        view(page, "Compare")
        expect(page.get_by_test_id("stMetricValue")).to_have_text(
            ["0", "0", "100.0%", "100.0%", "0.0%"]
        )
