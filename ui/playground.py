"""Draws a few pictures with the synthetic generator, and reads them."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from core import Lafita, LafitaError
from core.export import FONT, annotated_picture
from core.text.charset import normalise

from .answers import card_html
from .page import literal
from .pictures import jpeg

if TYPE_CHECKING:
    from core.training.synth.materials import Materials

WORDS = 16


def show(lafita: Lafita) -> None:
    if not all(map(find_spec, ("wordfreq", "fontTools"))):
        st.info("The generator needs more libraries: install Lafita with its `synth` extra.")
        return
    from core.training.synth.fonts import DEFAULT_FOLDER
    from core.training.synth.scenes import render_scene
    from core.training.synth.words import render_word

    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        kind = st.radio("Draw", ("Words", "A scene"), horizontal=True)
        rng = np.random.default_rng(st.number_input("Seed", 0, 999_999, width=160))
    if not (installed := DEFAULT_FOLDER.is_dir()):
        st.caption("These use only the bundled fonts. `lafita fonts` installs those of training.")
    try:
        materials = _materials(DEFAULT_FOLDER if installed else FONT.parent)
    except LafitaError as error:
        st.info(f"The generator cannot run: {literal(str(error))}")
        return
    if kind == "A scene":
        pixels, _ = render_scene(materials, rng)
        picture = jpeg(annotated_picture(pixels, lafita.read(pixels)))
        st.html(f'<img class="scene" alt="A made-up scene, and what was read" src="{picture}">')
        return
    cards = []
    for pixels, text in (render_word(materials, rng) for _ in range(WORDS)):
        texts = {"Drawn": normalise(text), "Read as": lafita.read_crop(pixels).text}
        cards.append(card_html(jpeg(pixels), "", texts))
    st.html(f'<div class="inputs words">{"".join(cards)}</div>')


@st.cache_resource(max_entries=1, show_spinner="Loading fonts and words")
def _materials(fonts: Path) -> "Materials":
    from core.training.synth.folders import gather

    return gather(fonts, [], 0)
