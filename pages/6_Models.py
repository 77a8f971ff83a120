"""The Models page: what each model is, how well it does, and where it fails."""

import streamlit as st

from ui import known_failures, models_page, playground
from ui.page import set_up

lafita = set_up("Models", models_page.TERMS)
cards, scores, failures, generator = st.tabs(
    ("Cards", "Scores", "Known failures", "Generator"), key="models_tab", on_change="rerun"
)
if cards.open:
    with cards:
        models_page.show_cards(lafita)
if scores.open:
    with scores:
        models_page.show_scores()
if failures.open:
    with failures, st.spinner("Reading the pictures"):
        st.html(known_failures.failures_html(lafita))
if generator.open:
    with generator:
        st.caption("The readers and the detector learn mostly from pictures like these.")
        playground.show(lafita)
