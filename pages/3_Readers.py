"""The Readers page: one word, and what each reader makes of it."""

from dataclasses import replace

import streamlit as st

from core.inspection import ask, strip_of
from core.settings import READERS
from core.strips import cut
from core.text.scripts import has_arabic
from ui.answers import answer_html
from ui.controls import READER_NAMES, control, current, whole_settings
from ui.order_steps import show_order_steps
from ui.page import set_up
from ui.pictures import jpeg
from ui.shelf import visitor_shelf
from ui.sources import choose_photo
from ui.switches import BEAM_SEARCH
from ui.transcription import word_html
from ui.viewer import Viewer
from ui.word_picker import pick_word

lafita = set_up("Readers", "Choose any word, and see what each reader makes of it and why.")
settings = current(lafita)
with st.sidebar:
    control("reader", options=READERS, help="The reader whose text the other pages show.")
    control("straighten", help="Off, a tilted or curved word is cut out as a level rectangle.")
    control("beam_search", help=BEAM_SEARCH)
    control(
        "language_step",
        disabled=not settings.beam_search,
        help="AraELECTRA chooses among the readings that beam search found, by the words around "
        "them. It is downloaded once, and runs on this computer.",
    )
    whole_settings(lafita, settings)

shelf = visitor_shelf(lafita)
if (choice := choose_photo(shelf)) is None:
    st.stop()
opened = shelf.open(choice.shown)
pixels = opened.analysis.pixels
result = opened.analysis.read(replace(settings, straighten=True))
if not (result.words or result.left_out):
    st.info("No text was found in this photo with these settings.")
    st.stop()

viewer = Viewer(choice.shown.key, (result.width, result.height), opened.preview)
photo, *columns = st.columns((6, *[5] * len(READERS)), gap="medium")
with photo:
    word = pick_word(result, viewer, choice.shown.key)
    strip = strip_of(word, settings.straighten)
    width, height = lafita.reader.crop_size(strip)
    crop = cut(pixels, strip, (3 * width, 3 * height))
    st.html(f'<b>The crop that the readers get</b><img class="crop" alt="" src="{jpeg(crop)}">')
    if settings.language_step:
        st.html(f"After the language step: {word_html(word.text)}")

with st.spinner("Loading the Transformer decoder"):
    answers = {head: ask(lafita.reader, head, pixels, strip, settings) for head in READERS}
for column, (head, answer) in zip(columns, answers.items(), strict=True):
    with column.container(border=True, key=f"answer-{head}"):
        st.markdown(f"**{READER_NAMES[head]}**")
        st.html(answer_html(answer, (other.text for other in answers.values()), crop))

if arabic := [line for line in result.lines if has_arabic(line.text)]:
    st.subheader("Why Arabic goes wrong elsewhere")
    show_order_steps(next((line for line in arabic if word in line.words), arabic[0]))
