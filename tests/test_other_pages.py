"""The Handwriting and Models pages in Chromium, and an app that is shared."""

import re

from playwright.sync_api import expect

from . import browser
from .support import chinese, saved


def test_the_handwriting_page(page):
    page.get_by_role("link", name="Handwriting").click()
    lines = page.locator(".handwritten p")
    expect(lines.first).to_have_text("小明你好")
    page.wait_for_function(
        "[...document.fonts].some((f) => f.family.includes('Kai') && f.status === 'loaded')"
    )
    expect(page.locator(".likeliest th")).to_have_count(5)
    for name in ("Before suppression", "The level that fired", "GAM", "EMA-S", "EMA-M"):
        expect(page.get_by_role("img", name=name)).to_be_attached()
    expect(page.locator(".shares span")).to_have_count(9)
    browser.upload(page, {"笔记.png": saved(chinese(["学习汉字好"], (270, 68)))})
    expect(lines).to_have_text(["学习汉字好"])
    page.get_by_role("img", name="Characters").click()
    expect(page.locator(".likeliest th").first).to_have_text("汉")
    page.get_by_text("Suppress overlaps").click()
    expect(page.get_by_text(re.compile(r"kept, and 0 removed"))).to_be_visible()


def test_the_models_page(page, font_folder):
    page.get_by_role("link", name="Models").click()
    expect(page.get_by_text("non-commercial research only")).to_be_visible()
    page.get_by_text("BGE-YOLO", exact=True).click()
    expect(page.get_by_role("cell", name="CASIA-OLHWDB1.1")).to_be_visible()
    page.get_by_role("button", name="Time each model").click()
    expect(page.get_by_text(re.compile(r"\d ms a"))).to_have_count(6)
    page.get_by_role("tab", name="Scores").click()
    expect(page.get_by_role("cell", name="RapidOCR on OpenVINO")).to_be_visible()
    page.get_by_role("tab", name="Known failures").click()
    expect(page.locator(".case img")).to_have_count(6)
    page.get_by_role("tab", name="Generator").click()
    expect(page.locator(".words .case")).to_have_count(16)
    page.get_by_text("A scene").click()
    expect(page.locator("img.scene")).to_be_visible()


def test_a_shared_app_reads_photos_and_offers_none_of_the_servers_files(chromium, tmp_path):
    with browser.running_app(tmp_path, "--share-as", "127.0.0.2", address="127.0.0.2") as port:
        page = chromium.new_page()
        page.goto(f"http://127.0.0.2:{port}")
        expect(browser.lines(page)).to_have_count(4)
        page.get_by_role("link", name="Review").click()
        expect(page.get_by_text("it is off while others can reach the app")).to_be_visible()
        expect(page.get_by_role("textbox")).to_have_count(0)
    assert not (tmp_path / "review").exists()
