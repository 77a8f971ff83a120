"""The Read page: a photo, what each detector saw in it, and its text."""

from dataclasses import replace

import streamlit as st

from ui import downloads, panels
from ui.page import set_up
from ui.shelf import visitor_shelf
from ui.sources import choose_photo
from ui.switches import choose_settings
from ui.transcription import transcription_html

lafita = set_up("Read", "Lafita reads Arabic and English in photos, and shows how it got there.")
settings = choose_settings(lafita)
shelf = visitor_shelf(lafita)
choice = choose_photo(shelf)
if choice is None:
    st.stop()

opened = shelf.open(choice.shown)
analysis = opened.analysis
traces = {name: analysis.trace(replace(settings, detector=name)) for name in analysis.detectors}
result = analysis.read(settings)

pictures, text = st.columns((2, 1), gap="medium")
with pictures:
    panels.show(opened.preview, result, traces, view=choice.shown.key)
with text:
    downloads.offer_photo(choice.shown.name, analysis.pixels, result)
    if not result.lines:
        st.info("No text was read in this photo with these settings.")
    st.html(transcription_html(result, analysis.pixels))
    if len(choice.own) > 1:
        downloads.offer_all(choice.own, shelf, settings)
