"""Chooses one word of a photo, by a click on it or from a menu."""

import numpy as np
import streamlit as st

from core import Result, Word

from . import pictures
from .viewer import Panel, Shapes, Viewer


def pick_word(result: Result, viewer: Viewer, photo: str, noun: str = "word") -> Word:
    """The result must have a word, read or left out. The choice is kept by its place in the photo,
    so it survives a change of settings."""
    words, state = (*result.words, *result.left_out), st.session_state
    centres = np.array([np.mean(word.polygon, 0) for word in words])
    owner, place = state.get("picked_word", (None, None))
    chosen = int(np.linalg.norm(centres - place, axis=1).argmin()) if owner == photo else 0

    def choose(index: int) -> None:
        state.picked_word = (photo, centres[index % len(words)])

    def shapes(name: str, colour: str, some: tuple[Word, ...]) -> Shapes:
        polygons = [np.array(word.polygon) for word in some]
        if noun == "word":
            return Shapes(name, colour, polygons, [word.text for word in some])
        return Shapes(
            name, colour, polygons, [f"{w.text} {w.score:.0%}" for w in some], captioned=True
        )

    outlines = (
        shapes("read", pictures.MARKED if noun == "word" else pictures.BOXED, result.words),
        shapes("left out", pictures.LEFT_OUT, result.left_out),
        Shapes("chosen", pictures.WORD, [np.array(words[chosen].polygon)]),
    )
    clicked = viewer.show(
        Panel(photo="full", shapes=outlines, clickable=True), f"{noun.capitalize()}s"
    )
    if clicked is not None and clicked < len(words):
        choose(clicked)
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        state.word = chosen
        st.selectbox(
            f"Click a {noun}, or choose it here",
            range(len(words)),
            format_func=lambda i: f"{i + 1}. \u2068{words[i].text or 'no text'}\u2069",
            key="word",
            on_change=lambda: choose(state.word),
        )
        st.button("Previous", on_click=choose, args=(chosen - 1,))
        st.button("Next", on_click=choose, args=(chosen + 1,))
    return words[chosen]
