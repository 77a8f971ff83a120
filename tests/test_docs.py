import json
import re

import pytest

from core.settings import DEFAULTS
from core.settings_file import by_name, parse_settings
from core.training.recipe import read_recipe

from .support import ROAD_SIGN_LINES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", text, re.DOTALL)[1]


def test_the_python_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(example("usage.md", "python"))
    assert f"rtl {ROAD_SIGN_LINES[0]}" in capsys.readouterr().out


def test_the_recipe_example_is_a_recipe(tmp_path):
    (path := tmp_path / "recipe.toml").write_text(example("training.md", "toml"))
    assert read_recipe(path).data[0].caseless


def test_the_settings_page_has_every_setting_with_its_default():
    assert parse_settings(example("settings.md", "json").encode()).boundary.dilation == 2
    text = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \|(?: `(\S*)` \|)?", text, re.MULTILINE)
    documented = {name: {"pan": last or first, "other": first} for name, first, last in rows}
    for name, default in by_name(DEFAULTS).items():
        group, _, leaf = name.rpartition(".")
        shown = documented[leaf]["pan" if group == "pan" else "other"]
        assert shown == json.dumps(default).strip('"'), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
