"""The Readers page: one word, and what each reader makes of it."""

from collections import Counter
from dataclasses import replace

import streamlit as st

from core import LafitaError
from core.inspection import ask, strip_of
from core.settings import READERS
from core.text.scripts import has_arabic
from ui.answers import answer_html
from ui.controls import READER_NAMES, control, current, whole_settings
from ui.order_steps import show_order_steps
from ui.page import literal, set_up
from ui.reader_inputs import as_seen, inputs_html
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

viewer = Viewer(choice.shown.key, opened.analysis.size_wh, opened.preview, choice.focus)
photo, shown = st.columns((2, 3), gap="medium")
with photo:
    word = pick_word(result, viewer, choice.shown.key)
strip = strip_of(word, settings.straighten)
readers, faults = {}, {}
with st.spinner("Loading the readers"):
    for name in READERS:
        try:
            readers[name] = lafita.reader(name)
        except LafitaError as error:
            faults[name] = str(error)
    answers = {name: ask(reader, pixels, strip, settings) for name, reader in readers.items()}
with shown:
    st.html(inputs_html(readers, pixels, strip))
    if settings.language_step:
        st.html(f"After the language step: {word_html(word.text)}")

st.caption("Marked letters differ from the commonest answer. Characters are listed from the left.")
[(commonest, _)] = Counter(answer.text for answer in answers.values()).most_common(1)
with st.container(horizontal=True, key="answers"):
    for name in READERS:
        with st.container(border=True, height="stretch", key=f"answer-{name}"):
            st.markdown(f"**{READER_NAMES[name]}**")
            if name in faults:
                st.caption(f"Not available: {literal(faults[name])}")
            else:
                seen = as_seen(readers[name], pixels, strip, zoom=1)
                st.html(answer_html(answers[name], [commonest], seen))

if arabic := [line for line in result.lines if has_arabic(line.text)]:
    st.subheader("Why Arabic goes wrong elsewhere")
    show_order_steps(next((line for line in arabic if word in line.words), arabic[0]))
