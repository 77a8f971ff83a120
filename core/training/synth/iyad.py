"""A set in the manner of IYaD: each Arabic text in sixteen fonts, on three backgrounds each."""

import numpy as np

from ...arrays import Pixels
from ...errors import LafitaError
from ...text.charset import ARABIC_LETTERS
from .backgrounds import flat, random_colour
from .fonts import Face
from .lettering import Style, set_line
from .materials import Materials
from .paint import paint
from .words import HEIGHT, frame

FONTS = 16
BACKGROUNDS = ("white", "colour", "photo")
COLUMNS = ("file", "text", "transliteration", "font", "background")

_BUCKWALTER = str.maketrans(ARABIC_LETTERS, "'|>&<}AbptvjHxd*rzs$SDTZEgfqklmnhwYy")


def transliterate(text: str) -> str:
    """Buckwalter's scheme, which has one Latin character for each Arabic letter."""
    return text.translate(_BUCKWALTER)


def choose_faces(materials: Materials, seed: int) -> list[Face]:
    """One face from each of sixteen families."""
    whole = [face for face in materials.fonts.faces if face.covers(ARABIC_LETTERS)]
    order = np.random.default_rng(seed).permutation(len(whole))
    families = {whole[i].path.parent: whole[i] for i in order}
    if len(families) < FONTS:
        raise LafitaError(f"this needs {FONTS} Arabic font families: run `lafita fonts`")
    return list(families.values())[:FONTS]


def render_iyad(materials: Materials, seed: int, index: int) -> tuple[Pixels, tuple[str, ...]]:
    """A picture, and its values for `COLUMNS` after the first. Words and sentences alternate."""
    number, font, background = map(
        int, np.unravel_index(index, (index + 1, FONTS, len(BACKGROUNDS)))
    )
    wording, rng = np.random.default_rng([seed, number, 1]), np.random.default_rng([seed, index])
    length = wording.integers(3, 8) if number % 2 else 1
    text = " ".join(materials.vocabulary.plain_arabic(wording) for _ in range(length))
    face = choose_faces(materials, seed)[font]
    if not (line := set_line(text, Style(face), materials.fonts, rng)):
        raise LafitaError(f"{face.path} cannot draw {text}")
    ink = frame(line.ink, rng, neighbours=0)
    size = (ink.shape[1], ink.shape[0])
    if BACKGROUNDS[background] == "photo":
        surface = materials.backgrounds.scenery(size, rng)
    else:
        surface = flat(random_colour(rng) if background else np.full(3, 255), size)
    details = (text, transliterate(text), face.path.parent.name, BACKGROUNDS[background])
    return paint(surface, ink, 0.85 * HEIGHT, rng), details
