"""A reader's answer for one word, as HTML."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import groupby

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from core.arrays import Array, Pixels
from core.inspection import Answer
from core.text.order import to_logical
from core.text.scripts import has_arabic

from .pictures import jpeg
from .transcription import word_html

MOST_ALTERNATIVES = 5


def answer_html(answer: Answer, others: Iterable[str], crop: Pixels) -> str:
    """`others` are the other readers' texts, and `crop` is what this one was shown."""
    reading = answer.reading
    said = marked(answer.text, others) if answer.text else "<i>no text</i>"
    facts = f"{answer.score:.0%} sure · {1000 * answer.seconds:.1f} ms"
    if (first := to_logical(reading.visual)) != answer.text:
        facts += f" · first read as {word_html(first)}"
    parts = [f'<p class="said">{said}</p><p class="facts">{facts}</p>']
    if alternatives := answer.alternatives[:MOST_ALTERNATIVES]:
        parts += ["<h4>Alternatives</h4>", chances_html(alternatives)]
    if reading.visual:
        letters = zip(reading.visual, reading.certainties, answer.attention, strict=True)
        parts += ["<h4>How sure, and where it looked</h4><table>"]
        parts += [
            f"<tr><th>{escape(char.strip() or '␣')}</th>{_meter(chance)}"
            f'<td><img alt="" src="{jpeg(_spotlight(crop, weights))}"></td></tr>'
            for char, chance, weights in letters
        ]
        parts += ["</table>"]
    return f'<div class="answer">{"".join(parts)}</div>'


def card_html(picture: str, about: str, texts: Mapping[str, str], footer: str = "") -> str:
    """A picture over named texts, with their differences marked. `about` and `footer` are HTML."""
    image = f'<img alt="" src="{picture}">' if picture else ""
    given = [text for text in texts.values() if text]
    rows = (
        f"<tr><th>{name}</th><td>{marked(text, given) if text else '–'}</td></tr>"
        for name, text in texts.items()
    )
    return f'<div class="case">{image}<p>{about}</p><table>{"".join(rows)}</table>{footer}</div>'


def chances_html(guesses: Iterable[tuple[str, float]]) -> str:
    rows = (f"<tr><th>{word_html(text)}</th>{_meter(chance)}</tr>" for text, chance in guesses)
    return f"<table>{''.join(rows)}</table>"


def marked(text: str, others: Iterable[str]) -> str:
    """Mark the letters in which any other text differs. A mark changes only the background, so
    the browser still joins the letters across it."""
    edits = (edit for other in others for edit in Levenshtein.editops(text, other))
    differing = {min(edit.src_pos, len(text) - 1) for edit in edits}
    parts = []
    for differs, run in groupby(range(len(text)), differing.__contains__):
        letters = escape("".join(text[i] for i in run))
        parts.append(f"<mark>{letters}</mark>" if differs else letters)
    if has_arabic(text):
        return f'<bdi dir="rtl">{"".join(parts)}</bdi>'
    return f'<bdo dir="ltr">{"".join(parts)}</bdo>'


def _meter(chance: float) -> str:
    return f'<td><meter value="{chance:.2f}"></meter></td><td>{chance:.0%}</td>'


def _spotlight(crop: Pixels, weights: Array) -> Pixels:
    shares = (weights / max(weights.max(), 1e-6)).astype(np.float32)
    light = cv2.resize(shares, crop.shape[1::-1]) ** 0.5
    return (crop * (0.2 + 0.8 * light[:, :, None])).astype(np.uint8)
