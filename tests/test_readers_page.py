"""The Readers page in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from . import browser
from .support import lettered, saved

WIDTH = """(place, html) => {
    place.innerHTML = html;
    return place.firstChild.getBoundingClientRect().width;
}"""


@pytest.fixture(scope="module")
def port(chromium, tmp_path_factory):
    """An app whose language model is an empty folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAFITA_GENERATOR", str(folder := tmp_path_factory.mktemp("empty")))
        with browser.running_app(folder) as port:
            yield port


def said(page):
    return page.locator(".answer .said")


def test_each_reader_answers_for_the_chosen_word(page):
    page.get_by_role("link", name="Readers").click()
    expect(said(page)).to_have_text(["مطار"] * 5)
    expect(page.locator(".st-key-answer-transformer td img")).to_have_count(4)
    for name in ("The crop", "The patch grid", "The masked RoI"):
        expect(page.get_by_role("img", name=name)).to_be_visible()
    page.get_by_role("button", name="Next").click()
    expect(said(page)).to_have_text(["القاهرة"] * 5)
    joined, marked, apart = (
        said(page).first.evaluate(WIDTH, f"<bdi>{text}</bdi>")
        for text in ("مستشفى", "مس<mark>ت</mark>شفى", "مس\u200cت\u200cشفى")
    )
    assert abs(marked - joined) < 1 < abs(apart - joined)


def test_a_click_chooses_a_word_and_switches_change_its_crop_and_order(page):
    page.get_by_role("link", name="Readers").click()
    expect(said(page)).to_have_count(5)
    expect(page.get_by_role("switch", name="Prefer common words")).to_be_checked()
    photo = lettered("شارع المدينة ١٢").rotate(30, expand=True, fillcolor="white")
    browser.upload(page, {"a.png": saved(photo)})
    expect(said(page).first).to_have_text("شارع")
    page.get_by_role("img", name="Words").click()
    expect(said(page).first).to_have_text("المدينة")
    straight = page.locator("img.crop").first.get_attribute("src")
    page.get_by_text("Straighten crops").click()
    expect(page.locator("img.crop").first).not_to_have_attribute("src", straight)
    page.get_by_text("Convert visual order to logical order").click()
    expect(page.locator(".order")).to_have_text("١٢ ةنيدملا عراش")
    page.get_by_text("Language step").click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("without the language step"))
    expect(said(page)).to_have_count(5)
