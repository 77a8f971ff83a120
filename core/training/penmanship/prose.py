"""What a made-up page says: real words with punctuation and numbers, or characters at random."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.random import Generator

from ...text.scripts import is_chinese
from ..augment import pick, weighted


class Prose:
    def __init__(self, characters: str, ink: Mapping[str, float]) -> None:
        """A character that takes little `ink` is drawn more often: it has the fewest clues."""
        from wordfreq import get_frequency_dict  # An extra, which the other models train without.

        self._ideographs = "".join(filter(is_chinese, characters)) or characters
        lengths = np.array([max(ink.get(c, 7), 3) for c in self._ideographs], float)
        self._any, self._simple = np.cumsum(lengths**-1.2), np.cumsum(lengths**-6)
        self._symbols = "".join(c for c in characters if not is_chinese(c)) or characters
        self._stops = "".join(c for c in "，，，，。。、" if c in characters) or self._symbols
        self._digits = "".join(filter(str.isdecimal, characters)) or self._symbols
        frequencies, known = get_frequency_dict("zh"), frozenset(self._ideographs).issuperset
        self._words = [word for word in frequencies if known(word)][:60_000] or [characters]
        # Flattened, so that the commonest characters leave time for the rest.
        self._cumulative = np.cumsum([frequencies.get(word, 1) ** 0.6 for word in self._words])

    def characters(self, rng: Generator, simple: bool) -> Iterator[str]:
        """With `simple`, nearly all take little ink, so that two can pass for the halves of one."""
        worded = not simple and rng.random() < 0.2
        while True:
            chance = rng.random()
            if chance < (0.1 if worded else 0.018):
                yield pick(self._stops, rng)
            elif chance < (0.16 if worded else 0.036):
                yield pick(self._symbols, rng)
            elif chance < (0.185 if worded else 0.04):
                yield from (pick(self._digits, rng) for _ in range(rng.integers(1, 6)))
            elif worded:
                yield from self._words[weighted(self._cumulative, rng)]
            else:
                yield self._ideographs[weighted(self._simple if simple else self._any, rng)]
