"""Makes up the words, numbers and phrases that signs carry."""

import string
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.random import Generator
from wordfreq import get_frequency_dict, top_n_list

from ...text.charset import ARABIC_LETTERS, normalise
from ...text.scripts import OTHER_SCRIPTS, to_arabic_digits
from ..augment import pick, weighted

# Repeated entries are likelier. In a number's form, # is any digit.
_NUMBER_FORMS = (
    *("#", "#", "##", "##", "##", "###", "###", "####", "#####", "19##", "20##", "#0", "#00"),
    *("01#########", "0#########", "###-####", "#.##", "##.#", "#,###", "##%", "%##", "#:##"),
    *("##:##", "##/#", "20##/#/##", "(#)", "(##)", "#-#", "+###", "##*##", "#000"),
)
_ARABIC_NUMBER_FORMS = (*_NUMBER_FORMS, "##٪", "٪##", "#،#")
_LATIN_NUMBER_FORMS = (*_NUMBER_FORMS, "$##", "$#.##", "€##", "£#", "A#", "B##", "#th", "##km")
_ARABIC_FORMS: tuple[str, ...] = (
    *("{}.", "{}،", "{}:") * 3,
    "{}!",
    "{}؟",
    "{}؛",
    "({})",
    "({}",
    "{})",
    '"{}"',
)
_ARABIC_FORMS += ("-{}", "{}-", "{}/", "{}..", "[{}]")
_LATIN_FORMS: tuple[str, ...] = (
    *("{}.", "{},", "{}'s", "{}:", "{}!", "{}-{}") * 2,
    "{}?",
    "{};",
    "({})",
    '"{}"',
)
_LATIN_FORMS += ("www.{}.com", "{}@{}.com", "#{}", "{}&{}", "{}/{}", "{}_{}", "[{}]", "&", "{}=")

_OTHER_LANGUAGES = (*("zh",) * 7, "ja", "ko", "ru", "el", "he", "hi", "bn")
_LIKE_LATIN = frozenset("авгеёзкмнорстухьαβεζηικμνορτυχάέήίόύ")


class _WordList:
    def __init__(self, language: str, letters: str, size: int, extra: Sequence[str]) -> None:
        known = frozenset(letters).issuperset
        frequencies = get_frequency_dict(language)
        self.words = [word for word in frequencies if len(word) > 1 and known(word)][:size]
        # Flattened, since a sign's words are rarer than running text's.
        self.cumulative = np.cumsum([frequencies[word] ** 0.55 for word in self.words])
        self.extra = sorted({word for word in extra if word and known(word)})
        self.letters = letters

    def draw(self, rng: Generator) -> str:
        chance = rng.random()
        if chance < 0.09:  # Names follow no dictionary, and rare letters need practice.
            return "".join(pick(self.letters, rng) for _ in range(rng.integers(1, 8)))
        if chance < 0.09 + min(0.15, len(self.extra) / 5000):
            return pick(self.extra, rng)
        return self.listed(rng)

    def listed(self, rng: Generator) -> str:
        return self.words[weighted(self.cumulative, rng)]


class Vocabulary:
    def __init__(self, extra: Iterable[str] = ()) -> None:
        """`extra` texts, such as training labels, add their words to the common ones."""
        words = [word.lower() for text in extra for word in normalise(text).split()]
        self._arabic = _WordList("ar", ARABIC_LETTERS, 90_000, words)
        self._english = _WordList("en", string.ascii_lowercase, 50_000, words)
        self._others = {language: _foreign_words(language) for language in set(_OTHER_LANGUAGES)}

    def plain_arabic(self, rng: Generator) -> str:
        return self._arabic.listed(rng)

    def foreign(self, length: int, rng: Generator) -> str:
        """About `length` words in a script that the reader does not know."""
        language = pick(_OTHER_LANGUAGES, rng)
        if language in ("zh", "ja"):
            words = [pick(self._others[language], rng) for _ in range(length + rng.integers(3))]
            if rng.random() < 0.15:
                words.insert(int(rng.integers(len(words))), str(rng.integers(1000)))
            return "".join(words)
        text = " ".join(pick(self._others[language], rng) for _ in range(length))
        return text.upper() if language == "ru" and rng.random() < 0.5 else text

    def phrase(self, arabic: bool, length: int, rng: Generator) -> str:
        """`length` words in logical order, with the odd number or word in the other script."""
        case = pick((str.upper, str.upper, str.capitalize, str.capitalize, str.lower), rng)
        words = []
        for _ in range(length):
            if rng.random() < (0.08 if arabic else 0.13):
                words.append(_number(arabic, rng))
            elif arabic != (length > 2 and rng.random() < 0.04):
                words.append(self._arabic_word(rng))
            else:
                form = pick(_LATIN_FORMS, rng) if rng.random() < 0.12 else "{}"
                words.append(case(form.format(self._english.draw(rng), self._english.draw(rng))))
        return " ".join(words)

    def _arabic_word(self, rng: Generator) -> str:
        word = self._arabic.draw(rng)
        if word.endswith("ي") and rng.random() < 0.35:  # As it is spelt in Egypt.
            word = word[:-1] + "ى"
        if word.startswith("الا") and rng.random() < 0.2:
            word = "ال" + pick("أإ", rng) + word[3:]
        return pick(_ARABIC_FORMS, rng).format(word) if rng.random() < 0.06 else word


def _foreign_words(language: str) -> list[str]:
    """Common words, but not those that could pass for Latin."""
    words = top_n_list(language, 4000, wordlist="small")
    return [w for w in words if OTHER_SCRIPTS.fullmatch(w) and len(set(w) - _LIKE_LATIN) > 1]


def _number(arabic: bool, rng: Generator) -> str:
    form = pick(_ARABIC_NUMBER_FORMS if arabic else _LATIN_NUMBER_FORMS, rng)
    number = "".join(str(rng.integers(10)) if char == "#" else char for char in form)
    return to_arabic_digits(number) if arabic else number
