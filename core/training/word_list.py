"""Makes the word frequencies that ship, from wordfreq's: `python -m core.training.word_list`."""

from collections import defaultdict
from itertools import islice

import numpy as np
from wordfreq import get_frequency_dict

from ..text.charset import DEFAULT_CHARACTERS, Charset
from ..text.lexicon import FILE, is_word, key

SIZES = {"ar": 250_000, "en": 150_000}
LONGEST = 16


def main() -> None:
    charset = Charset(DEFAULT_CHARACTERS)
    totals: dict[bytes, float] = defaultdict(float)
    for language, size in SIZES.items():
        for word, frequency in islice(get_frequency_dict(language).items(), size):
            if is_word(word) and charset.covers(word) and len(word) <= LONGEST:
                totals[key(word)] += frequency
    keys = sorted(totals)
    tenths = np.round(10 * (9 + np.log10([totals[item] for item in keys]))).astype(np.uint8)
    np.savez_compressed(FILE, keys=np.array(keys), tenths=tenths)


if __name__ == "__main__":
    main()
