"""The queue of likely errors, the photos, and the regions that were marked for later."""

from html import escape

import streamlit as st

from core.review import findings
from core.review.regions import working_regions
from core.review.store import unpack

from ..transcription import word_html
from . import workbench
from .session import Session, Work, paged

ROWS = 15
QUEUE_IN_HAND = 2000


def show_queue(session: Session) -> None:
    if places := findings.queue(session.store, session.run, QUEUE_IN_HAND):
        session.begin(Work("Queue", places))
        workbench.show(session)
    else:
        st.success("The queue is empty: every prediction has a label, or was checked or skipped.")


def show_photos(session: Session) -> None:
    store, run = session.store, session.run
    wanted = st.text_input("Find a photo by name", width=360).strip().casefold()
    photos = [photo for photo in store.photos(run.collection) if wanted in photo.name.casefold()]

    def begin(photo: int) -> None:
        places = [(photo, region.polygon) for region in working_regions(store, run.id, photo)]
        session.begin(Work("Region", places or [(photo, None)]))

    rows, turner = st.container(gap="xsmall"), st.container()
    with turner:
        shown = paged(photos, ROWS, "photo_page")
    for photo in shown:
        query = "SELECT count(*) FROM predictions WHERE photo = ? AND run = ? AND open"
        state = "labelled" if photo.labelled else f"{store.value(query, photo.id, run.id)} to check"
        with rows.container(horizontal=True, vertical_alignment="center"):
            st.button("Open", key=f"photo {photo.id}", on_click=begin, args=(photo.id,))
            facts = f"{photo.width} × {photo.height}, {state}"
            st.html(f'<bdi>{escape(photo.name)}</bdi> <small class="faint">{facts}</small>')
    if not photos:
        st.info("No photo has such a name." if wanted else "This collection has no photos.")


def show_marked(session: Session) -> None:
    wanted = st.text_input("Find a tag or a note", width=360).strip().casefold()
    found = [
        r
        for r in findings.marked(session.store, session.run)
        if wanted in f"{r['tags']} {r['note']}".casefold()
    ]
    if not found:
        st.info("Regions that you skip, tag or write a note on are listed here.")

    def begin(position: int) -> None:
        places = [(row["photo"], unpack(row["polygon"])) for row in found]
        session.begin(Work("Marked region", places, position=position))

    rows, turner = st.container(gap="xsmall"), st.container()
    with turner:
        positions = paged(range(len(found)), ROWS, "marked_page")
    for position in positions:
        row = found[position]
        marks = filter(None, ("skipped" * row["skipped"], row["tags"], row["note"], row["name"]))
        with rows.container(horizontal=True, vertical_alignment="center"):
            st.button("Open", key=f"marked {position}", on_click=begin, args=(position,))
            said = " · ".join(f"<bdi>{escape(mark)}</bdi>" for mark in marks)
            st.html(f'{word_html(row["text"])} <small class="faint">{said}</small>')
