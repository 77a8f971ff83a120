"""The Read page: a photo, what each detector saw in it, and its text."""

from dataclasses import replace

import streamlit as st

from ui import downloads, panels
from ui.page import set_up
from ui.shelf import visitor_shelf
from ui.sources import choose_photo
from ui.switches import choose_settings
from ui.transcription import handwriting_html, transcription_html

lafita = set_up(
    "Read",
    "Lafita reads Arabic and English signs and Chinese handwriting, and shows how it got there.",
)
settings = choose_settings(lafita)
shelf = visitor_shelf(lafita)
choice = choose_photo(shelf)
if choice is None:
    st.stop()

opened = shelf.open(choice.shown)
analysis = opened.analysis
traces = {name: analysis.trace(replace(settings, detector=name)) for name in analysis.detectors}
result, handwritten = analysis.read(settings), analysis.read_handwriting(settings)

pictures, text = st.columns((2, 1), gap="medium")
with pictures:
    panels.show(opened, result, handwritten, traces, view=choice.shown.key)
with text:
    signs, notes = "Arabic and English", "Chinese handwriting"
    first = notes if panels.leads(handwritten, result) else signs
    tabs = st.tabs((signs, notes), default=first) if handwritten.lines else [st.container()]
    with tabs[0]:
        downloads.offer_photo(choice.shown.name, analysis.pixels, result)
        if not result.lines:
            st.info("No Arabic or English text was read in this photo with these settings.")
        st.html(transcription_html(result, analysis.pixels))
        if len(choice.own) > 1:
            downloads.offer_all(choice.own, shelf, lambda photo: photo.read(settings))
    for tab in tabs[1:]:
        with tab:
            downloads.offer_photo(choice.shown.name, analysis.pixels, handwritten, "-handwriting")
            st.html(handwriting_html(handwritten))
