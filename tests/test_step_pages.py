"""The Boundaries and Kernels pages in Chromium."""

import re

from playwright.sync_api import expect

from core.settings import DEFAULTS
from core.settings_file import changed, parse_settings

from .browser import download, lines, upload
from .support import lettered, saved

COUNT = """(canvas, wanted) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4)
        count += wanted.every((v, c) => Math.abs(data[i + c] - v) < 30);
    return count;
}"""
ORANGE = (255, 92, 31)


def go(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    if name in ("Boundaries", "Kernels"):
        last = {"Boundaries": 9, "Kernels": 7}[name]
        expect(page.get_by_text(f"{last}. After reading")).to_be_visible()
        expect(card(page, last).locator("canvas[data-scale]").last).to_be_visible()


def card(page, number):
    return page.locator(f".st-key-step-{number}")


def scores(page):
    return page.locator(".scores tbody tr")


def test_switches_change_the_panels_and_the_scores_and_one_click_resets(page):
    page.get_by_text("Tight lines", exact=True).click()
    go(page, "Boundaries")
    expect(scores(page).first).to_have_text(re.compile(r"Outlines.*(9\d|100)\.\d$"))
    expect(page.locator(".heatmaplayer image")).to_have_count(1)
    page.get_by_text("1. Split").click()
    expect(card(page, 1).locator(".note")).to_contain_text("Set apart 0 cells")
    expect(scores(page).first).to_have_text(re.compile(r"Outlines.*\.\d[0-4]?\d\.\d$"))
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(scores(page).first).to_have_text(re.compile(r"Outlines.*(9\d|100)\.\d$"))
    expect(card(page, 1).get_by_role("switch")).to_be_checked()


def test_the_dilation_plays_a_step_at_a_time(page):
    go(page, "Boundaries")
    added = []
    for step in (0, 2, 4):
        card(page, 3).get_by_label("Step", exact=True).fill(str(step))
        expect(card(page, 3).locator(".player output")).to_contain_text(f"{step} cells")
        added.append(card(page, 3).locator("canvas").evaluate(COUNT, ORANGE))
    assert 0 == added[0] < added[1] < added[2]


def test_aggregation_plays_and_pixels_show_their_values_and_zoom_is_shared(page):
    go(page, "Kernels")
    card(page, 3).get_by_label("Step", exact=True).fill("0")
    card(page, 3).get_by_role("button", name="Play").click()
    expect(card(page, 3).locator(".player output")).to_have_text(re.compile(r"Ring (\d+) of \1:"))

    canvas, other = (card(page, n).locator("canvas") for n in (1, 7))
    canvas.hover(position={"x": 8, "y": 8})
    tip = card(page, 1).get_by_role("tooltip")
    expect(tip).to_contain_text(re.compile(r"text: \d%kernel: \d%embedding 1: -?\d"))
    whole = other.get_attribute("data-scale")
    page.mouse.down()
    canvas.hover(position={"x": 90, "y": 70})
    page.mouse.up()
    assert float(other.get_attribute("data-scale")) > 2 * float(whole)
    canvas.dblclick()
    expect(other).to_have_attribute("data-scale", whole)


def test_photo_labels_and_settings_follow_between_pages(page):
    labels = "262,130,378,130,378,186,262,186,Exit\r\n\r\n20,20,90,20,90,50,20,50,<b>"
    upload(page, {"a.jpg": saved(lettered("Exit")), "A.TXT": labels.encode("utf-8-sig")})
    expect(lines(page)).to_have_text(["Exit"])
    page.get_by_text("Dilate boundaries", exact=True).click()
    expect(page.get_by_role("button", name="Reset", exact=True)).to_be_enabled()
    go(page, "Kernels")
    expect(scores(page).last).to_have_text("After reading100.050.066.7")
    page.get_by_role("slider", name="Lowest text score").press("End")
    expect(card(page, 5).locator(".note")).to_have_text("Rejected 1 of 1 region.")
    card(page, 5).locator("canvas").hover()
    expect(card(page, 5).get_by_role("tooltip")).to_contain_text(", under 1.00")
    go(page, "Boundaries")
    expect(card(page, 3).get_by_role("switch")).not_to_be_checked()
    changes = {"detector": "boundary", "boundary.dilate": False, "pan.min_score": 1}
    assert parse_settings(download(page, "Save settings")) == changed(DEFAULTS, changes)
    page.get_by_role("button", name="Remove all your files").click()
    go(page, "Read")
    expect(page.get_by_text("Road sign", exact=True)).to_be_visible()
    expect(page.get_by_role("combobox")).to_have_count(0)


def test_two_settings_side_by_side_and_loading_a_file(page):
    go(page, "Kernels")
    page.get_by_role("button", name="Pin these settings").click()
    expect(card(page, 3).locator("canvas")).to_have_count(2)
    page.get_by_text("Load saved settings").click()
    chooser = page.get_by_test_id("stSidebar").locator("input[type=file]")
    file = {"name": "s.json", "mimeType": "application/json"}
    chooser.set_input_files(file | {"buffer": b'{"pan": {"aggregate": false}, "input_size": 640}'})
    expect(page.get_by_text("Grow kernels: on → off")).to_be_visible()
    expect(card(page, 3).locator(".note")).to_have_text(
        [re.compile("Gathered [1-9]"), re.compile("Gathered 0 cells")]
    )
    expect(page.get_by_text("Kernel map (pinned)")).to_be_visible()
    expect(scores(page)).to_have_count(4)
    chooser.set_input_files(file | {"buffer": b'{"speed": 11}'})
    expect(page.get_by_role("alert")).to_contain_text("no setting called speed")


def test_bad_or_stray_labels_are_reported(page):
    upload(page, {"a.jpg": saved(lettered("Exit")), "a.txt": b"\nwords", "b.txt": b""})
    expect(page.get_by_role("alert")).to_contain_text(["a.txt, line 2", "need a photo"])
    expect(lines(page)).to_have_text(["Exit"])
