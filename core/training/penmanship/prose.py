"""What a made-up page says: real words with punctuation and numbers, or characters at random."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from wordfreq import get_frequency_dict

from ...text.scripts import is_chinese
from ..augment import pick


class Prose:
    def __init__(self, characters: str) -> None:
        self._ideographs = "".join(filter(is_chinese, characters)) or characters
        self._symbols = "".join(c for c in characters if not is_chinese(c)) or characters
        self._stops = "".join(c for c in "，，，，。。、" if c in characters) or self._symbols
        self._digits = "".join(filter(str.isdecimal, characters)) or self._symbols
        frequencies, known = get_frequency_dict("zh"), frozenset(self._ideographs).issuperset
        self._words = [word for word in frequencies if known(word)][:60_000] or [characters]
        # Flattened, so that the commonest characters leave time for the rest.
        self._cumulative = np.cumsum([frequencies.get(word, 1) ** 0.7 for word in self._words])

    def characters(self, rng: Generator) -> Iterator[str]:
        worded = rng.random() < 0.3
        while True:
            chance = rng.random()
            if chance < (0.1 if worded else 0.015):
                yield pick(self._stops, rng)
            elif chance < (0.16 if worded else 0.03):
                yield pick(self._symbols, rng)
            elif chance < (0.185 if worded else 0.033):
                yield from (pick(self._digits, rng) for _ in range(rng.integers(1, 6)))
            elif worded:
                at = self._cumulative.searchsorted(rng.random() * self._cumulative[-1])
                yield from self._words[at]
            else:
                yield pick(self._ideographs, rng)
