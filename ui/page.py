"""The set-up that every page starts with."""

from pathlib import Path

import numpy as np
import streamlit as st
from streamlit.components import v1

from core import Lafita, LafitaError
from core.export import CHINESE_FONT
from core.home import default_weights, taught_weights, weights_name
from core.runtime.cards import SHIPPED_WEIGHTS

ICON = "🪧"
PAGES = {
    "Read": "app.py",
    "Boundaries": "pages/1_Boundaries.py",
    "Kernels": "pages/2_Kernels.py",
    "Readers": "pages/3_Readers.py",
    "Handwriting": "pages/4_Handwriting.py",
    "Review": "pages/5_Review.py",
    "Models": "pages/6_Models.py",
}


def set_up(title: str, summary: str) -> Lafita:
    """Draw the masthead and load the models. If they cannot be loaded, say so and stop."""
    st.set_page_config(f"{title} · Lafita", ICON, layout="wide")
    st.session_state.page = title
    v1.declare_component("fonts", path=CHINESE_FONT.parent)  # Serves the folder, for style.css.
    st.html(Path(__file__).with_name("style.css"))
    st.html(f"<script>{asset('keep_zoom.js')}</script>", unsafe_allow_javascript=True)
    with st.container(horizontal=True, vertical_alignment="center", key="navigation"):
        name = '<h1>Lafita <span lang="ar" dir="rtl">لافتة</span></h1>'
        st.html(f'<header class="masthead">{name}</header>', width="content")
        for label, script in PAGES.items():
            with st.container(key="here" if label == title else None, width="content"):
                st.page_link(script, label=label)
    st.markdown(summary)
    try:
        return models(_choose_weights())
    except LafitaError as error:
        st.error(f"Lafita cannot start: {literal(str(error))}")
        st.stop()


def asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def _choose_weights() -> Path:
    """The folder that the app was started with, or one that `lafita teach` made."""
    state, folders = st.session_state, weights_folders()
    if state.get("weights") not in folders:
        state.weights = next(iter(folders))
    if len(folders) > 1:
        state.weights_menu = state.weights
        st.sidebar.selectbox(
            "Models",
            folders,
            format_func=folders.__getitem__,
            key="weights_menu",
            on_change=lambda: state.update(weights=state.weights_menu),
        )
    return state.weights


def weights_folders() -> dict[Path, str]:
    """Each with its name."""
    folders = (default_weights(), SHIPPED_WEIGHTS, *(taught_weights() if is_private() else ()))
    return {folder: weights_name(folder) for folder in folders}


def is_private() -> bool:
    """Whether only this computer can reach the app."""
    return st.get_option("server.address") in ("localhost", "127.0.0.1", "::1")


def models(weights: Path) -> Lafita:
    """One copy, shared by every visitor, until the folder's models change."""
    return _models(
        weights, tuple(path.stat().st_mtime_ns for path in sorted(weights.glob("*.json")))
    )


@st.cache_resource(
    max_entries=3, show_spinner="Loading the models. The first start takes longer, to compile them."
)
def _models(weights: Path, version: tuple[int, ...]) -> Lafita:
    lafita = Lafita(weights)
    blank = np.zeros((32, 32), np.uint8)
    lafita.analyse(blank).maps()
    lafita.read_crop(blank)
    lafita.read_handwriting(blank)
    return lafita


def literal(text: str) -> str:
    """Markdown that shows `text` as it is, whatever it contains."""
    fence = "`" * (text.count("`") + 1)
    return f"{fence} {' '.join(text.split())} {fence}"
