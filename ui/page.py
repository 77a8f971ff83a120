"""The set-up that every page starts with."""

from pathlib import Path

import streamlit as st

from core import Lafita

ICON = "🪧"


def set_up(title: str) -> None:
    st.set_page_config(f"{title} · Lafita", ICON, layout="wide")
    st.html(Path(__file__).with_name("style.css"))
    script = Path(__file__).with_name("keep_zoom.js").read_text(encoding="utf-8")
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


@st.cache_resource(show_spinner="Loading the models…")
def models() -> Lafita:
    """One copy, shared by every visitor."""
    lafita = Lafita()
    lafita.detector, lafita.reader  # noqa: B018 (loads them, behind the spinner)
    return lafita


def literal(text: str) -> str:
    """Markdown that shows `text` as it is, whatever it contains."""
    fence = "`" * (text.count("`") + 1)
    return f"{fence} {' '.join(text.split())} {fence}"
