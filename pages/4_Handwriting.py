"""The Handwriting page: BGE-YOLO's boxes, and how it came to them."""

import streamlit as st

from ui import downloads, handwriting
from ui.controls import current, whole_settings
from ui.page import set_up
from ui.shelf import visitor_shelf
from ui.sources import choose_photo
from ui.transcription import handwriting_html
from ui.viewer import Viewer
from ui.word_picker import pick_word

lafita = set_up(
    "Handwriting",
    "**BGE-YOLO** puts a box around each handwritten Chinese character and names it, on one line "
    "or a whole page, and a second network looks closer at each box. They know the 3,755 common "
    "characters, digits and punctuation.",
)
settings = current(lafita)
with st.sidebar:
    handwriting.show_switches(settings.handwriting)
    whole_settings(lafita, settings)

shelf = visitor_shelf(lafita)
if (choice := choose_photo(shelf, sample="Chinese note")) is None:
    st.stop()
opened = shelf.open(choice.shown)
analysis = opened.analysis
with st.spinner("Looking for characters"):
    result = analysis.read_handwriting(settings)
viewer = Viewer(choice.shown.key, analysis.size_wh, opened.preview, choice.focus)

if result.lines or result.left_out:
    photo, text = st.columns((3, 2), gap="medium")
    with photo:
        character = pick_word(result, viewer, choice.shown.key, "character")
    with text:
        downloads.offer_photo(choice.shown.name, analysis.pixels, result)
        st.html(handwriting_html(result))
        st.html(handwriting.likeliest_html(character, analysis.pixels))
        if len(choice.own) > 1:
            downloads.offer_all(choice.own, shelf, lambda photo: photo.read_handwriting(settings))
else:
    st.info("No handwritten Chinese was found in this photo with these settings.")

handwriting.show_candidates(viewer, analysis.trace_handwriting(settings))
handwriting.show_attention(viewer, analysis.sighting)
handwriting.show_fusion(lafita)
