"""The set-up that every page starts with."""

from pathlib import Path

import numpy as np
import streamlit as st

from core import Lafita

ICON = "🪧"


def set_up(title: str) -> None:
    st.set_page_config(f"{title} · Lafita", ICON, layout="wide")
    st.html(Path(__file__).with_name("style.css"))
    script = Path(__file__).with_name("keep_zoom.js").read_text(encoding="utf-8")
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


@st.cache_resource(
    show_spinner="Loading the models. The first start takes longer, to compile them."
)
def models() -> Lafita:
    """One copy, shared by every visitor."""
    lafita = Lafita()
    blank = np.zeros((32, 32), np.uint8)
    lafita.analyse(blank)
    lafita.read_crop(blank)
    return lafita


def literal(text: str) -> str:
    """Markdown that shows `text` as it is, whatever it contains."""
    fence = "`" * (text.count("`") + 1)
    return f"{fence} {' '.join(text.split())} {fence}"
