"""Sorts misreadings into kinds, and lists the letters that were confused."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from ..text.scripts import fold

NOTHING = "∅"

_UNDOTTED = str.maketrans("بتثنيىجخذزشضظغقة", "ٮٮٮٮٮٮححدرسصطعفه")
_NO_HAMZA = str.maketrans("أإآؤئ", "اااوى", "ء")


def misreading(expected: str, got: str) -> str:
    expected, got = fold(expected), fold(got)
    if expected.translate(_NO_HAMZA) == got.translate(_NO_HAMZA):
        return "hamza"
    if expected.translate(_UNDOTTED) == got.translate(_UNDOTTED):
        return "dots only"
    if sorted(expected) == sorted(got):
        return "order"
    if all(one.isdigit() or other.isdigit() for one, other in confusions(expected, got)) and got:
        return "digits"
    return "other"


def confusions(expected: str, got: str) -> Iterator[tuple[str, str]]:
    """Each letter that was changed, dropped or added, as (labelled, read)."""
    expected, got = fold(expected), fold(got)
    for edit in Levenshtein.editops(expected, got):
        labelled = NOTHING if edit.tag == "insert" else expected[edit.src_pos]
        yield labelled, NOTHING if edit.tag == "delete" else got[edit.dest_pos]
