"""The Review page: find failures, see their cause, and fix them."""

import streamlit as st

from core import LafitaError
from ui.page import is_private, literal, set_up
from ui.review import compare, files, gallery, lists, scores, workbench
from ui.review.session import open_session

lafita = set_up(
    "Review",
    "Find where the models go wrong in your own photos, see why, and correct them. "
    "Every edit is saved at once.",
)
if not is_private():
    st.info("Review keeps files on this computer, so it is off while others can reach the app.")
    st.stop()

VIEWS = {
    "Scores": scores.show,
    "Failures": gallery.show,
    "Queue": lists.show_queue,
    "Photos": lists.show_photos,
    "Marked": lists.show_marked,
    "Compare": compare.show,
    "Import and export": files.show,
}
try:
    if (session := open_session(lafita, files.show_import)) and (
        view := session.choose_view(VIEWS)
    ):
        (workbench.show if session.work else view)(session)
except (LafitaError, OSError) as error:
    st.error(f"Could not go on: {literal(str(error))}")
