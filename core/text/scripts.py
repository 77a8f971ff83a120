"""Which script a piece of text is in, and the forms in which texts are compared."""

import re
import unicodedata

ASCII_DIGITS = "0123456789"
ARABIC_DIGITS = "٠١٢٣٤٥٦٧٨٩"
TATWEEL = "ـ"
NON_JOINING = frozenset("اأإآدذرزوؤ")
"""Letters that do not join the next one, and so leave a gap inside a word."""
UNREAD = "\ufffd"
"""Stands for a run of writing that could not be read."""
OTHER_SCRIPTS = re.compile(
    "[\u0370-\u058f\u05d0-\u05ea\u0900-\u10ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+"
)
"""Greek, Cyrillic, Armenian, Hebrew, the scripts of South and East Asia, and Georgian."""

_ARABIC_LETTER = re.compile("[\u0621-\u064a\ufb50-\ufdfb\ufe80-\ufefc]")
_LATIN_LETTER = re.compile("[A-Za-z]")
_TO_ARABIC_DIGITS = str.maketrans(ASCII_DIGITS, ARABIC_DIGITS)
_TO_ASCII_DIGITS = str.maketrans(ARABIC_DIGITS + "۰۱۲۳۴۵۶۷۸۹", ASCII_DIGITS * 2)


def has_arabic(text: str) -> bool:
    """Whether there is an Arabic letter, plain or shaped; digits and punctuation do not count."""
    return _ARABIC_LETTER.search(text) is not None


def has_latin(text: str) -> bool:
    return _LATIN_LETTER.search(text) is not None


def is_chinese(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


def to_arabic_digits(text: str) -> str:
    return text.translate(_TO_ARABIC_DIGITS)


def fold(text: str) -> str:
    """The form that scores compare: lower-case letters and ASCII digits, and nothing else."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(_TO_ASCII_DIGITS)
    return "".join(filter(str.isalnum, text)).replace(TATWEEL, "")
