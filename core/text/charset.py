"""The characters that a reader knows, and their numbers."""

import string
import unicodedata
from collections.abc import Iterable

from .scripts import ARABIC_DIGITS, ASCII_DIGITS, OTHER_SCRIPTS, TATWEEL, UNREAD

ARABIC_LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"
PUNCTUATION = " .,:;!?'\"-/()[]&%+*=@#$€£_،؛؟٪"
DEFAULT_CHARACTERS = (
    ARABIC_LETTERS + string.ascii_letters + ASCII_DIGITS + ARABIC_DIGITS + PUNCTUATION + UNREAD
)

COMMON_CHINESE = "".join(
    bytes((0xB0 + i // 94, 0xA1 + i % 94)).decode("gb2312") for i in range(3755)
)
"""Level 1 of GB 2312."""
HANDWRITTEN_CHARACTERS = COMMON_CHINESE + ASCII_DIGITS + "①②③④⑤⑥⑦⑧⑨，。、.：；？！“”（）《》…-%/"

BLANK = 0
"""CTC's blank, and the Transformer decoder's start and end."""

_LOOKALIKES = str.maketrans("یکٱ’‘´`“”–—۰۱۲۳۷۸۹", "يكا''''\"\"--٠١٢٣٧٨٩", TATWEEL)


def normalise(text: str) -> str:
    """Text as a reader is taught to write it: no tatweel or vowel marks; other scripts unread."""
    text = unicodedata.normalize("NFKC", text.translate(_LOOKALIKES)).translate(_LOOKALIKES)
    kept = (char for char in text if unicodedata.category(char) not in ("Mn", "Cf"))
    return " ".join(OTHER_SCRIPTS.sub(UNREAD, "".join(kept)).split())


class Charset:
    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._numbers = {char: number for number, char in enumerate(characters, 1)}

    def __len__(self) -> int:
        """The number of classes, the blank included."""
        return len(self.characters) + 1

    def covers(self, text: str) -> bool:
        return all(char in self._numbers for char in text)

    def encode(self, text: str) -> list[int]:
        return [self._numbers[char] for char in text]

    def decode(self, numbers: Iterable[int]) -> str:
        return "".join(self.characters[number - 1] for number in numbers if number != BLANK)
