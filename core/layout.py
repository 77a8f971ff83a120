"""Arranges the words that were read into a result: lines, directions and reading order."""

from collections.abc import Sequence
from dataclasses import dataclass

from .arrays import Polygon
from .results import Line, Points, Result, Word
from .strips import Strip, join_strips
from .text.decoding import Guess
from .text.lines import group_into_lines, order_lines
from .text.order import direction_of, order_words, to_logical, word_to_logical


@dataclass(frozen=True, eq=False)
class PlacedWord:
    strip: Strip
    visual: str
    score: float
    alternatives: tuple[Guess, ...] = ()

    @property
    def logical_alternatives(self) -> tuple[tuple[str, float], ...]:
        likely = ((text, chance) for text, chance in self.alternatives if text and chance >= 0.005)
        return tuple((to_logical(text), round(chance, 4)) for text, chance in likely)


def logical_text(words: Sequence[PlacedWord]) -> str:
    """Of words that lie from left to right."""
    return to_logical(" ".join(word.visual for word in words))


def arrange(
    words: Sequence[PlacedWord], size_wh: tuple[int, int], left_out: Sequence[PlacedWord] = ()
) -> Result:
    chains = [[words[i] for i in chain] for chain in group_into_lines([w.strip for w in words])]
    strips = [join_strips([word.strip for word in chain]) for chain in chains]
    lines = [make_line(chain, s, size_wh) for chain, s in zip(chains, strips, strict=True)]
    order = order_lines(strips, [line.text for line in lines])
    guesses = tuple(_word(word, to_logical(word.visual), size_wh) for word in left_out)
    return Result(*size_wh, tuple(lines[i] for i in order), guesses)


def make_line(words: Sequence[PlacedWord], strip: Strip, size_wh: tuple[int, int]) -> Line:
    """`words` lie from left to right along `strip`."""
    texts = [word_to_logical(word.visual) for word in words]
    direction = direction_of(texts)
    ordered = tuple(_word(words[i], text, size_wh) for i, text in order_words(texts, direction))
    return Line(direction, to_points(strip.polygon, size_wh), ordered)


def _word(word: PlacedWord, text: str, size_wh: tuple[int, int]) -> Word:
    polygon = to_points(word.strip.polygon, size_wh)
    return Word(text, polygon, round(word.score, 4), word.logical_alternatives)


def to_points(polygon: Polygon, size_wh: tuple[int, int]) -> Points:
    return tuple((round(x, 1), round(y, 1)) for x, y in polygon.clip(0, size_wh).tolist())
