import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import LafitaError, PanSettings, Settings
from core.cli.main import main
from core.settings import DEFAULTS, INPUT_SIZES
from core.settings_file import by_name, changed, format_settings, parse_settings
from ui.controls import label_of

from .support import ROAD_SIGN

SWITCHES = [name for name, value in by_name(DEFAULTS).items() if isinstance(value, bool)]


@given(
    st.dictionaries(st.sampled_from(SWITCHES), st.booleans()),
    st.floats(0, 1),
    st.sampled_from([None, *INPUT_SIZES]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_settings_come_back_from_their_file(switches, score, size, encoding):
    settings = changed(DEFAULTS, switches | {"pan.min_score": score, "input_size": size})
    assert parse_settings(format_settings(settings).encode(encoding)) == settings


def test_a_file_may_leave_settings_out():
    assert parse_settings(b'{"pan": {"aggregate": false}}') == Settings(
        pan=PanSettings(aggregate=False)
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a JSON settings file"),
        (b"\xff\xd8\xff\xe0", "not a JSON settings file"),
        (b"[]", "expected a JSON object"),
        (b'{"format": 2}', "format 2"),
        (b'{"pan": {"agregate": false}}', "no setting called pan.agregate"),
        (b'{"pan": 3}', "no setting called pan"),
        (b'{"pan": {"aggregate": "no"}}', "aggregate must be true or false"),
        (b'{"pan": {"min_score": 70}}', "min_score must be a number from 0 to 1"),
        (b'{"pan": {"min_score": NaN}}', "min_score must be"),
        (b'{"boundary": {"dilation": 1.5}}', "dilation must be a whole number"),
        (b'{"detector": "east"}', "detector must be one of pan, boundary"),
    ],
)
def test_a_bad_file_names_its_fault(content, cause):
    with pytest.raises(LafitaError, match=cause):
        parse_settings(content)


def test_every_setting_has_a_name_for_people():
    assert all(map(label_of, by_name(DEFAULTS)))


def test_read_takes_a_file_and_options_override_it(lafita, tmp_path, capsys):
    settings = Settings("boundary", pan=PanSettings(aggregate=False), input_size=640)
    (path := tmp_path / "settings.json").write_text(format_settings(settings))
    command = ["read", str(ROAD_SIGN), "--format", "jsonl", "--settings", str(path)]
    assert main([*command, "--detector", "pan"]) == 0
    expected = lafita.read(ROAD_SIGN, changed(settings, {"detector": "pan"})).to_dict()
    assert json.loads(capsys.readouterr().out)["lines"] == expected["lines"]
    assert expected != lafita.read(ROAD_SIGN, settings).to_dict()
    path.write_text("{")
    assert main(command) == 2
    assert "settings.json: not a JSON" in capsys.readouterr().err
