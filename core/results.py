"""What reading a photo returns. Coordinates are pixels of the upright original."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from .text.order import Direction

Points: TypeAlias = tuple[tuple[float, float], ...]
"""An outline, clockwise from the text's top left: its top edge, then its bottom edge."""


@dataclass(frozen=True)
class Word:
    text: str
    polygon: Points
    score: float
    """The probability that this exact text is right."""
    alternatives: tuple[tuple[str, float], ...] = ()
    """Other readings of a doubtful word, with their probabilities, likeliest first."""


@dataclass(frozen=True)
class Line:
    direction: Direction
    polygon: Points
    words: tuple[Word, ...]
    """In reading order. In handwriting, each is one character."""
    spaced: bool = True
    """Whether spaces part the words, which they do not in Chinese."""
    vertical: bool = False
    """Whether it is a column of upright characters."""

    @property
    def text(self) -> str:
        """In logical order."""
        return (" " * self.spaced).join(word.text for word in self.words)


@dataclass(frozen=True)
class Result:
    width: int
    height: int
    lines: tuple[Line, ...]
    """In reading order."""
    left_out: tuple[Word, ...] = ()
    """Regions that the reader was too unsure of, with its best guess, which may be empty."""

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for line in self.lines for word in line.words)

    def to_dict(self) -> dict[str, Any]:
        """The object that `lafita read --format jsonl` writes, without its `image`."""
        lines = [
            {
                "text": line.text,
                "direction": line.direction,
                "polygon": [list(point) for point in line.polygon],
                "words": [
                    {"text": w.text, "polygon": [list(p) for p in w.polygon], "score": w.score}
                    for w in line.words
                ],
            }
            | ({"vertical": True} if line.vertical else {})
            for line in self.lines
        ]
        return {"width": self.width, "height": self.height, "lines": lines}
