import pytest

from core import Settings
from core.postprocess.trace import Region
from core.recognition import Found
from core.screening import screen
from core.text.decoding import Reading
from core.text.scripts import UNREAD

from .support import strip


def found(x, text, chance, score=0.8):
    place, count = strip(x, 0, 90, 30), len(text)
    reading = Reading(text, chance**count, (0.5,) * count, (chance,) * count)
    return Found(place, reading, Region(place.polygon, score, place))


@pytest.mark.parametrize(
    ("regions", "kept"),
    [
        ([found(0, "Open", 0.9)], ["Open"]),
        ([found(0, "0pcn", 0.3)], []),
        ([found(0, "0pcn", 0.3, score=0.99)], [UNREAD]),
        ([found(0, "l", 0.3, score=0.99), found(300, "", 1, score=0.99)], []),
        ([found(0, "Open", 0.9), found(100, "x", 0.3)], ["Open"]),
        (
            [found(0, "Open", 0.9), found(100, "", 1), found(200, "day", 0.9)],
            ["Open", UNREAD, "day"],
        ),
        ([found(0, UNREAD, 0.9), found(100, "x", 0.3), found(400, "x", 0.3)], [UNREAD] * 2),
    ],
)
def test_what_is_kept(regions, kept):
    words, left_out = screen(regions, Settings("boundary"))
    assert [word.visual for word in words] == kept
    assert len(words) + len(left_out) == len(regions)
