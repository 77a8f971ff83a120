"""The set-up that every page starts with."""

from pathlib import Path

import numpy as np
import streamlit as st

from core import Lafita, LafitaError

ICON = "🪧"
PAGES = {
    "Read": "app.py",
    "Boundaries": "pages/1_Boundaries.py",
    "Kernels": "pages/2_Kernels.py",
    "Readers": "pages/3_Readers.py",
}


def set_up(title: str, summary: str) -> Lafita:
    """Draw the masthead and load the models. If they cannot be loaded, say so and stop."""
    st.set_page_config(f"{title} · Lafita", ICON, layout="wide")
    st.html(Path(__file__).with_name("style.css"))
    st.html(f"<script>{asset('keep_zoom.js')}</script>", unsafe_allow_javascript=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        name = '<h1>Lafita <span lang="ar" dir="rtl">لافتة</span></h1>'
        st.html(f'<header class="masthead">{name}</header>', width="content")
        for label, script in PAGES.items():
            with st.container(key="here" if label == title else None, width="content"):
                st.page_link(script, label=label)
    st.markdown(summary)
    try:
        return _models()
    except LafitaError as error:
        st.error(f"Lafita cannot start: {literal(str(error))}")
        st.stop()


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


@st.cache_resource(
    show_spinner="Loading the models. The first start takes longer, to compile them."
)
def _models() -> Lafita:
    """One copy, shared by every visitor."""
    lafita = Lafita()
    blank = np.zeros((32, 32), np.uint8)
    lafita.analyse(blank).maps()
    lafita.read_crop(blank)
    return lafita


def literal(text: str) -> str:
    """Markdown that shows `text` as it is, whatever it contains."""
    fence = "`" * (text.count("`") + 1)
    return f"{fence} {' '.join(text.split())} {fence}"
