"""Chooses one word of a photo, by a click on it or from a menu."""

import numpy as np
import streamlit as st

from core import Result, Word

from . import pictures
from .viewer import Panel, Shapes, Viewer


def pick_word(result: Result, viewer: Viewer, photo: str) -> Word:
    """The result must have a word, read or left out. The choice is kept by its place in the photo,
    so it survives a change of settings."""
    words, state = (*result.words, *result.left_out), st.session_state
    centres = np.array([np.mean(word.polygon, 0) for word in words])
    owner, place = state.get("picked_word", (None, None))
    chosen = int(np.linalg.norm(centres - place, axis=1).argmin()) if owner == photo else 0

    def choose(index: int) -> None:
        state.picked_word = (photo, centres[index % len(words)])

    def shapes(name: str, colour: str, some: tuple[Word, ...]) -> Shapes:
        return Shapes(name, colour, [np.array(w.polygon) for w in some], [w.text for w in some])

    outlines = (
        shapes("read", pictures.MARKED, result.words),
        shapes("left out", pictures.LEFT_OUT, result.left_out),
        Shapes("chosen", pictures.WORD, [np.array(words[chosen].polygon)]),
    )
    clicked = viewer.show(Panel(photo="full", shapes=outlines, clickable=True), "Words")
    if clicked is not None and clicked < len(words):
        choose(clicked)
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        state.word = chosen
        st.selectbox(
            "Click a word, or choose it here",
            range(len(words)),
            format_func=lambda i: f"{i + 1}. \u2068{words[i].text or 'no text'}\u2069",
            key="word",
            on_change=lambda: choose(state.word),
        )
        st.button("Previous", on_click=choose, args=(chosen - 1,))
        st.button("Next", on_click=choose, args=(chosen + 1,))
    return words[chosen]
