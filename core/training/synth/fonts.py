"""Knows which font can draw which characters."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont, TTLibError
from numpy.random import Generator
from PIL import ImageFont, features
from platformdirs import user_data_path

from ...arrays import Array
from ...errors import LafitaError
from ...text.charset import DEFAULT_CHARACTERS
from ...text.scripts import ARABIC_DIGITS, ASCII_DIGITS, OTHER_SCRIPTS, TATWEEL

DEFAULT_FOLDER = user_data_path("lafita") / "fonts"
VOWEL_MARKS = "\u064b\u064e\u064f\u0650\u0651\u0652"
SIZE = 44
"""Pixels to the em at which random text is drawn, before it is scaled into place."""

# What these families draw as ornament, as hairlines, or as another character.
_MISDRAWN = {
    "ae_Haramain": DEFAULT_CHARACTERS,
    "KacstTitleL": DEFAULT_CHARACTERS,
    "ae_Nada": ARABIC_DIGITS,
    "zain": ARABIC_DIGITS,
    "KacstOne": ASCII_DIGITS,
    "ae_Salem": "أإ",
    "KacstScreen": "أإ",
}


@dataclass(frozen=True)
class Face:
    path: Path
    characters: frozenset[str]
    weight: int
    capitals_only: bool

    def font(self, size: int) -> ImageFont.FreeTypeFont:
        return _open(self.path, size)

    def covers(self, text: str) -> bool:
        return self.characters.issuperset(text) and not (
            self.capitals_only and text != text.upper()
        )


class Fonts:
    """The faces in a folder. Each subfolder is a family, and families are equally likely."""

    def __init__(self, folder: Path) -> None:
        if not features.check("raqm"):
            raise LafitaError(
                "Pillow cannot shape Arabic here: install FriBiDi (on Debian, libfribidi0)"
            )
        paths = sorted(
            p for p in folder.rglob("*") if p.suffix.lower() in (".ttf", ".otf", ".woff")
        )
        self.faces = [read_face(path) for path in paths]
        if not all(any(face.covers(letter) for face in self.faces) for letter in "بA"):
            raise LafitaError(f"{folder} needs an Arabic and a Latin font: run `lafita fonts`")
        self._covering: dict[str, Array] = {}
        # Real signs are mostly bold.
        chances = np.array([1 + 1.5 * (face.weight >= 600) for face in self.faces])
        totals: Counter[tuple[Path, bool]] = Counter()
        groups = [(face.path.parent, face.covers("ب")) for face in self.faces]
        for group, chance in zip(groups, chances, strict=True):
            totals[group] += float(chance) ** 0.6
        self._chances = chances / [totals[group] for group in groups]

    def pick(self, text: str, rng: Generator) -> Face | None:
        """A random face that has every character of `text`, if there is one."""
        chances = self._chances
        for char in set(text):
            if char not in self._covering:
                self._covering[char] = np.array([face.covers(char) for face in self.faces])
            chances = chances * self._covering[char]
        cumulative = chances.cumsum()
        if not cumulative[-1]:
            return None
        return self.faces[cumulative.searchsorted(rng.random() * cumulative[-1], side="right")]


def read_face(path: Path) -> Face:
    try:
        with TTFont(path, lazy=True) as tables:
            mapped = set(map(chr, tables.getBestCmap() or ()))
            weight = tables["OS/2"].usWeightClass
            joins = "GSUB" in tables
    except (TTLibError, KeyError) as error:
        raise LafitaError(f"{path} is not a usable font: {error}") from None
    font = _open(path, SIZE)

    def top(char: str) -> float:
        return -font.getbbox(char, anchor="ls")[1]

    # Some fonts map a character to an empty glyph.
    inked = {c for c in mapped.intersection(DEFAULT_CHARACTERS) if top(c) or any(font.getmask(c))}
    inked -= set(_MISDRAWN.get(path.parent.name, ""))
    if not joins:
        inked = {char for char in inked if char.isascii()}
    extras = mapped.intersection(TATWEEL + VOWEL_MARKS) | set(filter(OTHER_SCRIPTS.match, mapped))
    capitals_only = {"x", "h"} <= inked and top("x") > 0.92 * top("h")
    return Face(path, frozenset(inked | extras | {" "}), weight, capitals_only)


@lru_cache(maxsize=1024)
def _open(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.RAQM)
