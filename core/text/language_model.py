"""The language step: ELECTRA's discriminator flags Arabic words, and its generator proposes."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import Levenshtein

from ..errors import LanguageModelError
from ..results import Result, Word
from .lexicon import is_word
from .scripts import has_arabic

GENERATOR = "aubmindlab/araelectra-base-generator"
DISCRIMINATOR = "aubmindlab/araelectra-base-discriminator"
CONTEXT = 12
"""Words on each side of a doubtful one."""
PROPOSALS = 1000
SUPPORT = 0.2
"""The least probability that the reader must give a proposal, as a share of its own choice's."""


class LanguageModel:
    """Each model is a hub name or a folder. Without a discriminator, doubt alone flags a word."""

    def __init__(self, generator: str, discriminator: str | None) -> None:
        try:
            import transformers
        except ModuleNotFoundError:
            raise LanguageModelError(
                'it needs transformers: pip install -e ".[language]"'
            ) from None

        def load(kind: Any, name: str) -> tuple[Any, Any]:
            try:
                model = kind.from_pretrained(name, use_safetensors=True).requires_grad_(False)
                return transformers.AutoTokenizer.from_pretrained(name), model
            except (OSError, ValueError) as error:
                cause = str(error).strip().partition("\n")[0][:200]
                raise LanguageModelError(f"{name} could not be loaded: {cause}") from None

        self._generator = load(transformers.AutoModelForMaskedLM, generator)
        self._discriminator = discriminator and load(
            transformers.ElectraForPreTraining, discriminator
        )
        self._lock = threading.Lock()

    def revise(self, result: Result) -> Result:
        """Replace a flagged word by the likeliest proposal that the image also supports."""
        arabic = [word for word in result.words if has_arabic(word.text)]
        texts, revised = [word.text for word in arabic], {}
        for index, word in enumerate(arabic if len(arabic) > 1 else ()):
            if not (supported := _supported(word)):
                continue
            around = texts[max(index - CONTEXT, 0) : index + CONTEXT + 1]
            with self._lock:
                at = min(index, CONTEXT)
                proposals = self.proposals(around, at) if self.is_flagged(around, at) else []
            text = next((text for text in proposals if text in (word.text, *supported)), word.text)
            if text != word.text:
                others = ((word.text, word.score), *(a for a in word.alternatives if a[0] != text))
                revised[word] = replace(word, text=text, score=supported[text], alternatives=others)
        lines = (replace(x, words=tuple(revised.get(w, w) for w in x.words)) for x in result.lines)
        return replace(result, lines=tuple(lines))

    def is_flagged(self, words: Sequence[str], index: int) -> bool:
        """Whether the discriminator rates some part of a word as more likely replaced than not."""
        if not self._discriminator:
            return True
        tokenizer, model = self._discriminator
        encoded = tokenizer(list(words), is_split_into_words=True, return_tensors="pt")
        own = [i for i, word in enumerate(encoded.word_ids()) if word == index]
        return bool((model(**encoded).logits[0, own] > 0).any())

    def proposals(self, words: Sequence[str], index: int) -> list[str]:
        """What the generator would put in a word's place, likeliest first."""
        tokenizer, model = self._generator
        masked = " ".join([*words[:index], tokenizer.mask_token, *words[index + 1 :]])
        encoded = tokenizer(masked, return_tensors="pt")
        logits = model(**encoded).logits[encoded.input_ids == tokenizer.mask_token_id][0]
        return tokenizer.convert_ids_to_tokens(logits.argsort(descending=True)[:PROPOSALS].tolist())


def _supported(word: Word) -> dict[str, float]:
    """The word's near alternatives. A number has none, and nor has a name that was read surely."""
    return {
        text: chance
        for text, chance in word.alternatives
        if is_word(word.text) and is_word(text) and chance >= SUPPORT * word.score
        if Levenshtein.distance(text, word.text) <= 2
    }
