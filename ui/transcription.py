"""The text as HTML: logical order, with each line's direction. The browser joins the letters."""

from html import escape

import numpy as np

from core import Line, Result, Word
from core.arrays import Pixels
from core.inspection import strip_of
from core.strips import cut
from core.text.order import STOPS, split_runs
from core.text.scripts import UNREAD, has_arabic, has_latin

from .pictures import jpeg

CROP_HEIGHT = 48
MAX_CROP_WIDTH = 480
DOUBTFUL = 0.7


def transcription_html(result: Result, pixels: Pixels) -> str:
    """The lines alone, so that they can be selected and copied, and then each line's words."""

    def cards(words: tuple[Word, ...], direction: str) -> str:
        figures = "".join(_card(word, pixels) for word in words)
        return f'<div class="cards" dir="{direction}">{figures}</div>'

    parts = []
    if result.lines:
        parts += ['<ol class="lines">']
        parts += [f'<li><p dir="{x.direction}">{line_html(x)}</p></li>' for x in result.lines]
        parts += ["</ol>"]
        if UNREAD in result.text:
            parts += [f'<p class="purpose">{UNREAD} marks writing that Lafita cannot read.</p>']
        parts += ["<h4>Each word, and how sure the reader is</h4><ol>"]
        parts += [f"<li>{cards(line.words, line.direction)}</li>" for line in result.lines]
        parts += ["</ol>"]
    if guesses := tuple(word for word in result.left_out if word.text):
        parts += ["<h4>Left out as doubtful</h4>", cards(guesses, "ltr")]
    return f'<div class="transcription">{"".join(parts)}</div>'


def handwriting_html(result: Result) -> str:
    """Doubtful characters are marked."""

    def character(word: Word) -> str:
        text = escape(word.text)
        return (
            f'<mark title="{word.score:.0%} sure">{text}</mark>' if word.score < DOUBTFUL else text
        )

    rows = (f'<li><p dir="ltr">{"".join(map(character, x.words))}</p></li>' for x in result.lines)
    note = "The lines are columns, read from the right. " * any(x.vertical for x in result.lines)
    if any(word.score < DOUBTFUL for word in result.words):
        note += f"Shaded characters are under {DOUBTFUL:.0%} sure."
    lines = f'<ol class="handwritten" lang="zh">{"".join(rows)}</ol>'
    return f'<div class="transcription">{lines}<p class="purpose">{note}</p></div>'


def line_html(line: Line) -> str:
    """Isolate the runs against the line's direction, so that they show as they do on the sign."""
    texts = [word.text for word in line.words]
    parts = []
    for direction, positions in split_runs(texts, line.direction):
        words = [texts[position] for position in positions]
        if direction == line.direction:
            parts.append(_word(words[0]) if direction == "ltr" else escape(words[0]))
            continue
        # A closing stop, or half of a pair of brackets, belongs to the line.
        joined = "".join(words)
        unpaired = joined.count("(") - joined.count(")")
        before = "(" if unpaired > 0 and words[0].startswith("(") else ""
        words[0] = words[0].removeprefix(before)
        bare = words[-1].rstrip(STOPS + ")" * (unpaired < 0))
        after, words[-1] = words[-1].removeprefix(bare), bare
        parts.append(f'{before}<bdi dir="{direction}">{" ".join(map(_word, words))}</bdi>{after}')
    return " ".join(parts)


def word_html(text: str) -> str:
    return f'<bdi dir="{"rtl" if has_arabic(text) else "ltr"}">{_word(text)}</bdi>'


def _word(text: str) -> str:
    """Left alone, a browser would swap the halves of ٠١٠-١٢٣٤."""
    if has_arabic(text) or has_latin(text):
        return escape(text)
    return f'<bdi dir="ltr"><bdo dir="ltr">{escape(text)}</bdo></bdi>'


def _card(word: Word, pixels: Pixels) -> str:
    strip = strip_of(word)
    width = int(np.clip(CROP_HEIGHT * strip.length / strip.height, 8, MAX_CROP_WIDTH))
    doubt = ' class="doubtful"' if word.score < DOUBTFUL else ""
    return (
        f'<figure{doubt}><img alt="" src="{jpeg(cut(pixels, strip, (width, CROP_HEIGHT)))}">'
        f"<figcaption>{word_html(word.text)} "
        f'<small dir="ltr">{word.score:.0%}</small></figcaption></figure>'
    )
