"""What the generator draws from."""

from dataclasses import dataclass

from numpy.random import Generator

from ...errors import LafitaError
from ...text.scripts import has_arabic
from .backgrounds import Backgrounds
from .fonts import Fonts
from .lettering import Lettering, Style, random_style, set_line
from .vocabulary import Vocabulary

ARABIC_SHARE = 0.66
FOREIGN_SHARE = 0.12
"""Of the lines that are not Arabic."""


@dataclass(frozen=True)
class Materials:
    fonts: Fonts
    vocabulary: Vocabulary
    backgrounds: Backgrounds

    def line(
        self, arabic: bool, length: int, rng: Generator, style: Style | None = None
    ) -> tuple[str, Lettering, Style]:
        """A made-up line of `length` words, in `style` or in a new one."""
        for _ in range(200):
            foreign = not arabic and rng.random() < FOREIGN_SHARE
            words = self.vocabulary
            text = words.foreign(length, rng) if foreign else words.phrase(arabic, length, rng)
            lead = max(text.split(), key=lambda word: (has_arabic(word) == arabic, len(word)))
            if face := self.fonts.pick(lead, rng):
                chosen = style or random_style(face, rng)
                if lettering := set_line(text, chosen, self.fonts, rng):
                    return text, lettering, chosen
        raise LafitaError("these fonts cannot draw ordinary words: run `lafita fonts`")
