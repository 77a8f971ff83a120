"""Makes the word frequencies that ship, from wordfreq's: `python -m core.training.word_list`."""

from collections import defaultdict
from itertools import islice, pairwise

import numpy as np
from wordfreq import get_frequency_dict

from ..handwriting import words as chinese
from ..text.charset import COMMON_CHINESE, DEFAULT_CHARACTERS, Charset
from ..text.lexicon import FILE, is_word, key

SIZES = {"ar": 250_000, "en": 150_000}
LONGEST = 16
EASING = 0.4
"""The power of a character's frequency that counts, so that names and lists can be read too."""


def arabic_and_english() -> None:
    charset = Charset(DEFAULT_CHARACTERS)
    totals: dict[bytes, float] = defaultdict(float)
    for language, size in SIZES.items():
        for word, frequency in islice(get_frequency_dict(language).items(), size):
            if is_word(word) and charset.covers(word) and len(word) <= LONGEST:
                totals[key(word)] += frequency
    keys = sorted(totals)
    tenths = np.round(10 * (9 + np.log10([totals[item] for item in keys]))).astype(np.uint8)
    np.savez_compressed(FILE, keys=np.array(keys), tenths=tenths)


def chinese_pairs() -> None:
    """Each character's odds, which average 1. A pair's ratio compares it with two characters
    drawn by those odds."""
    known = frozenset(COMMON_CHINESE).issuperset
    singles, pairs = defaultdict[str, float](float), defaultdict[tuple[str, str], float](float)
    for word, frequency in get_frequency_dict("zh").items():
        if known(word):
            for character in word:
                singles[character] += frequency
            for pair in pairwise(word):
                pairs[pair] += frequency
    total = sum(singles.values())
    characters = sorted(COMMON_CHINESE)
    odds = np.array([singles[c] / total * len(characters) + 0.01 for c in characters]) ** EASING
    usual = dict(zip(characters, odds / odds.sum(), strict=True))
    ratios = {
        int(chinese.pair_key(ord(a), ord(b))): min(
            round(10 * count / total / (usual[a] * usual[b])), 255
        )
        for (a, b), count in pairs.items()
    }
    keys = sorted(key for key, ratio in ratios.items() if ratio >= 3)
    table = np.array([ratios[key] for key in keys], np.uint8)
    np.savez_compressed(
        chinese.FILE,
        keys=np.array(keys, np.uint32),
        ratios=table,
        characters=np.array([*map(ord, characters)], np.uint16),
        odds=(odds / odds.mean()).astype(np.float16),
    )


if __name__ == "__main__":
    arabic_and_english()
    chinese_pairs()
