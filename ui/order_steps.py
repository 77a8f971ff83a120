"""Shows a line with the steps that put Arabic in order switched on and off."""

from html import escape

import streamlit as st

from core import Line
from core.text.order import to_visual

from .transcription import line_html

NON_JOINER = "\u200c"
_OUTCOMES = {
    (True, True): "Right: it is stored as it is typed, and the renderer joins and orders it.",
    (False, True): "The reader's left-to-right output was stored as it came, so the renderer "
    "reverses it a second time. This is the backwards Arabic of many OCR tools, and search "
    "finds none of it.",
    (True, False): "It is stored correctly, but drawn by a renderer that neither joins letters "
    "nor runs right to left, as in many plots and exported pictures.",
    (False, False): "The raw visual order, as the reader emits it: each letter is in its place, "
    "but none is joined, and the stored string is backwards.",
}


def show_order_steps(line: Line) -> None:
    with st.container(horizontal=True, gap="large"):
        logical = st.toggle("Convert visual order to logical order", True)
        shaped = st.toggle("Shape the letters, right to left", True)
    st.html(f'<p class="order">{order_html(line, logical, shaped)}</p>')
    st.caption(_OUTCOMES[logical, shaped])


def order_html(line: Line, logical: bool, shaped: bool) -> str:
    stored = line.text if logical else to_visual(line.text, line.direction)
    if not shaped:
        return f'<bdo dir="ltr">{escape(NON_JOINER.join(stored))}</bdo>'
    return f'<bdi dir="{line.direction}">{line_html(line) if logical else escape(stored)}</bdi>'
