"""Converts between visual order (left to right, as drawn) and logical order (as typed).

The bidi algorithm goes from logical to visual only, and several logical texts can look the same.
The way back picks the one that a person reading a sign would: Latin runs and numbers stay whole.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Literal, TypeAlias

from bidi.algorithm import get_display

from .scripts import has_arabic, has_latin

Direction: TypeAlias = Literal["ltr", "rtl"]

_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_LEFT_TO_RIGHT = re.compile(r"((?:[A-Za-z]|\d)+(?:[.,:/،](?:[A-Za-z]|\d)+)*)")
STOPS = ".,:;!?،؛؟"


def direction_of(words: Sequence[str]) -> Direction:
    """A line takes the script at its ends; where they differ, Arabic unless it is far the less."""
    strong = [has_arabic(word) for word in words if has_arabic(word) or has_latin(word)]
    if strong and strong[0] != strong[-1]:
        return "ltr" if strong.count(False) > 2 * strong.count(True) else "rtl"
    return "rtl" if strong and strong[0] else "ltr"


def to_visual(text: str, direction: Direction | None = None) -> str:
    """The characters as they are drawn, from left to right, with brackets as they look."""
    if not has_arabic(text):
        return text
    direction = direction or direction_of(text.split())
    return str(get_display(text, base_dir="R" if direction == "rtl" else "L"))


def visual_order(text: str) -> list[int]:
    """For each character of `to_visual(text)`, where one like it stands in `text`."""
    places = defaultdict(list)
    for place, char in enumerate(text):
        places[min(char, char.translate(_MIRRORED))].append(place)
    end = -1 if direction_of(text.split()) == "rtl" else 0
    return [places[min(char, char.translate(_MIRRORED))].pop(end) for char in to_visual(text)]


def to_logical(visual: str) -> str:
    """Text read from left to right, in the order in which it is typed."""
    words = [word_to_logical(word) for word in visual.split()]
    return " ".join(text for _, text in order_words(words, direction_of(words)))


def word_to_logical(visual: str) -> str:
    if not has_arabic(visual):
        return visual
    parts = _LEFT_TO_RIGHT.split(visual)
    parts[::2] = ["".join(reversed(_clusters(part))).translate(_MIRRORED) for part in parts[::2]]
    return "".join(reversed(parts))


def order_words(words: Sequence[str], direction: Direction) -> list[tuple[int, str]]:
    """Put words that lie from left to right into reading order, as (position, text).

    A word's text changes only where punctuation belongs to the line's direction, not the word's.
    """
    ordered: list[tuple[int, str]] = []
    runs = split_runs(words, direction)
    for run_direction, positions in reversed(runs) if direction == "rtl" else runs:
        texts = [words[position] for position in positions]
        if run_direction == "rtl" and len(texts) > 1:
            ordered += [(positions[i], text) for i, text in order_words(texts, "rtl")]
        elif direction == "rtl" and run_direction == "ltr":
            ordered += zip(positions, _punctuate_rtl(texts), strict=True)
        elif direction == "rtl" and not has_arabic(texts[0]):
            ordered.append((positions[0], texts[0][::-1].translate(_MIRRORED)))
        else:
            ordered += zip(positions, texts, strict=True)
    return ordered


def split_runs(words: Sequence[str], direction: Direction) -> list[tuple[Direction, list[int]]]:
    """Group the positions of words that run against the line; each other word stands alone."""
    rtl = direction == "rtl"
    against: Direction = "ltr" if rtl else "rtl"
    runs: list[tuple[Direction, list[int]]] = []

    def follows_line(position: int) -> bool:
        word = words[position]
        return has_arabic(word) if rtl else has_latin(word) and not has_arabic(word)

    def is_solid(position: int) -> bool:
        return any(map(str.isalnum, words[position])) if rtl else has_arabic(words[position])

    for follows, group in groupby(range(len(words)), follows_line):
        positions = list(group)
        solid = [] if follows else [position for position in positions if is_solid(position)]
        if solid and (not rtl or any(has_latin(words[position]) for position in solid)):
            solid = list(range(solid[0], solid[-1] + 1))
        # Without a Latin word only touching numbers form a run, as in a phone number.
        for inside, part in groupby(positions, set(solid).__contains__):
            run = list(part)
            runs += [(against, run)] if inside else [(direction, [position]) for position in run]
    return runs


def _punctuate_rtl(texts: list[str]) -> list[str]:
    """In an Arabic line, a stop or an unpaired bracket left of a Latin run comes after it."""
    texts = list(texts)
    joined = "".join(texts)
    unpaired = joined.count("(") - joined.count(")")
    after = texts[0][: len(texts[0]) - len(texts[0].lstrip(STOPS + "(" * (unpaired > 0)))]
    texts[0] = texts[0].removeprefix(after)
    if unpaired < 0 and texts[-1].endswith(")"):
        texts[-1] = texts[-1][:-1]
        texts[0] = "(" + texts[0]
    texts[-1] += after[::-1].translate(_MIRRORED)
    return texts


def _clusters(text: str) -> list[str]:
    """Split text into letters with their marks."""
    clusters: list[str] = []
    for char in text:
        if clusters and unicodedata.combining(char):
            clusters[-1] += char
        else:
            clusters.append(char)
    return clusters
