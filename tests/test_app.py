"""The Read page in Chromium."""

import io
import json
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from . import browser
from .browser import download, lines, panels, upload
from .support import ROAD_SIGN_LINES, lettered, saved

EXIT = saved(lettered("مخرج الطوارئ 12"), "JPEG")
RANGES = """() => {
    const layout = document.querySelector('.js-plotly-plot')._fullLayout;
    return ['', 2, 3, 4].map(n => [...layout['xaxis' + n].range, ...layout['yaxis' + n].range]);
}"""
LEFT_EDGES = """(line, words) => words.map(word => {
    const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(word));
    const node = walker.currentNode, range = document.createRange();
    range.setStart(node, node.data.indexOf(word));
    range.setEnd(node, node.data.indexOf(word) + word.length);
    return range.getBoundingClientRect().left;
})"""


def flip(page, label, panel):
    before = panels(page).nth(panel).get_attribute("href")
    page.get_by_text(label, exact=True).click()
    expect(panels(page).nth(panel)).not_to_have_attribute("href", before)


def test_the_first_visit_shows_a_result_and_samples_can_be_chosen(page):
    expect(lines(page)).to_have_text(ROAD_SIGN_LINES)
    page.get_by_text("Curved", exact=True).click()
    expect(lines(page).last).to_have_text("ORIENTAL BAKERY")


def test_upload_flip_a_switch_and_read_the_arabic(page):
    upload(page, {"لافتة.jpg": EXIT})
    expect(lines(page)).to_have_text(["مخرج الطوارئ 12"])
    expect(lines(page)).to_have_attribute("dir", "rtl")
    expect(page.locator(".transcription figure img")).to_have_count(3)
    first, second, third = lines(page).evaluate(LEFT_EDGES, ["مخرج", "الطوارئ", "12"])
    assert first > second > third
    lines(page).select_text()
    assert page.evaluate("getSelection().toString()").strip() == "مخرج الطوارئ 12"

    crop = page.locator(".transcription figure img").first
    whole_word = crop.get_attribute("src")
    flip(page, "Dilate boundaries", panel=2)
    flip(page, "Grow kernels", panel=3)
    expect(crop).not_to_have_attribute("src", whole_word)
    page.get_by_role("slider", name="Lowest letter confidence").press("End")
    expect(page.get_by_text("marks writing that Lafita cannot read")).to_be_visible()
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(lines(page)).to_have_text(["مخرج الطوارئ 12"])


def test_panels_zoom_together_and_stay_zoomed_when_a_switch_is_flipped(page):
    whole = page.evaluate(RANGES)
    area = page.locator(".nsewdrag").nth(1).bounding_box()
    page.mouse.move(area["x"] + 40, area["y"] + 40)
    page.mouse.down()
    page.mouse.move(area["x"] + 140, area["y"] + 120, steps=4)
    page.mouse.up()
    page.wait_for_function(f"({RANGES})()[0][1] < {whole[0][1] / 2}")
    zoomed = page.evaluate(RANGES)
    assert zoomed == [pytest.approx(zoomed[0])] * 4
    flip(page, "Dilate boundaries", panel=2)
    page.wait_for_function(f"({RANGES})()[0][1] < {whole[0][1] / 2}")
    assert page.evaluate(RANGES) == [pytest.approx(zoomed[0], abs=2)] * 4
    page.mouse.dblclick(area["x"] + 60, area["y"] + 60)
    page.wait_for_function(f"({RANGES})()[3][1] === {whole[0][1]}")


def test_a_file_that_is_no_image_does_not_stop_the_others(page):
    name = "![x](y) <b>`notes` :smile:.jpg"
    upload(page, {name: b"text", "a.jpg": EXIT, "b.jpg": saved(lettered("Open"))})
    expect(page.get_by_role("alert")).to_contain_text(f"{name}: not an image")
    expect(lines(page)).to_have_text(["مخرج الطوارئ 12"])
    page.get_by_role("combobox").click()
    page.get_by_role("option", name="b.jpg").click()
    expect(lines(page)).to_have_text(["Open"])
    records = [json.loads(line) for line in download(page, "All as JSON Lines").splitlines()]
    assert {record["image"]: "error" in record for record in records} == {
        name: True,
        "a.jpg": False,
        "b.jpg": False,
    }


def test_downloads(page):
    assert download(page, "Text").decode().splitlines() == ROAD_SIGN_LINES
    assert [line["text"] for line in json.loads(download(page, "JSON"))["lines"]] == ROAD_SIGN_LINES
    assert Image.open(io.BytesIO(download(page, "Picture"))).size == (2560, 960)


def test_the_camera(page):
    page.get_by_role("button", name="Take a photo").click()
    page.wait_for_function("document.querySelector('video')?.currentTime > 0.5")
    page.get_by_test_id("stCameraInputButton").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(lines(page).filter(has_text="Cairo")).to_have_count(0)
    assert json.loads(download(page, "JSON"))["image"] == "camera-1.jpg"


def test_five_tabs_at_once_each_get_their_own_photo(page, chromium, port):
    words = ("Garden", "Market", "Station", "Library", "Airport")
    tabs = [page, *(browser.open_page(chromium, port) for _ in words[1:])]
    for tab, word in zip(tabs, words, strict=True):
        expect(lines(tab)).to_have_text(ROAD_SIGN_LINES)
        upload(tab, {"a.png": saved(lettered(word))})
    for tab, word in zip(tabs, words, strict=True):
        expect(lines(tab)).to_have_text([word])
        expect(tab.get_by_text("Your photo", exact=True)).to_be_visible()
    for tab in tabs[1:]:
        tab.close()


def test_handwriting_is_boxed_beside_the_other_methods(page):
    expect(page.get_by_text("no Chinese handwriting found")).to_be_visible()
    page.get_by_text("Chinese note", exact=True).click()
    expect(page.locator(".handwritten p").first).to_have_text("小明你好")
    expect(page.locator(".handwritten")).to_be_visible()
    expect(page.get_by_text("handwritten Chinese character")).to_be_visible()


def test_nothing_leaves_this_computer(page, port):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    page.reload()
    expect(lines(page)).to_have_text(ROAD_SIGN_LINES)
    upload(page, {"a.jpg": EXIT})
    expect(lines(page)).to_have_count(1)
    assert hosts - {None} == {"localhost"}
    # A server that listens on every interface answers at every loopback address.
    assert not browser.listens("127.0.0.2", port)
