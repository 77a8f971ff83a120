"""Why one case failed, where to see that step, and the setting that would fix it."""

from html import escape

import streamlit as st

from core.evaluation.causes import CAUSES
from core.formats.labels import LabelledPhoto
from core.review import runs
from core.review.findings import Case
from core.review.regions import stored_regions
from core.review.remedies import Remedy, find_remedy

from ..controls import changes
from ..page import PAGES, weights_folders
from ..shelf import Photo
from ..sources import bring
from .compare import show_difference
from .session import Session


def show_case(session: Session, case: Case) -> None:
    run, state = session.run, st.session_state
    if not (cause := CAUSES.get(case.cause)):
        st.info("The models that made these results are gone, so the cause is unknown.")
        return
    detector = {"pan": "Kernels", "boundary": "Boundaries"}[run.settings.detector]
    page = {"detector": detector, "reader": "Readers", "handwriting": "Handwriting"}[cause.step]
    known = state.setdefault("remedies", {})
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            doubt = (
                " The model and its second opinions agree, so the label looks mistaken."
                * case.suspect
            )
            st.html(
                f'<p class="cause"><b>{case.kind.capitalize()}.</b> '
                f"{escape(cause.explanation)}{doubt}</p>"
            )
            if st.button(f"See it on the {page} page"):
                _open_on(page, session, case)
            if case.id not in known and st.button("Find a setting that fixes it"):
                with st.spinner("Replaying other settings"):
                    known[case.id] = find_remedy(session.store, session.worker(run), case)
                st.rerun()
        if case.id in known:
            _show_remedy(session, known[case.id])


def _show_remedy(session: Session, remedy: Remedy | None) -> None:
    if not remedy:
        st.write("No single setting fixes this case. Correct it below, and teach the model.")
        return
    store, run, lafita = session.store, session.run, session.worker(session.run).lafita
    assert lafita
    [change] = changes(run.settings, remedy.settings).values()
    others = remedy.gain - 1
    rest = (
        f"{'fixes' if others > 0 else 'breaks'} {abs(others)} more" if others else "costs nothing"
    )
    st.markdown(f"**{change}** fixes this case and, on balance, {rest} in its photo.")
    trial = runs.find_run(store, run.collection, lafita, remedy.settings)
    if not trial or runs.unread(store, trial):
        if not (slot := st.empty()).button("Measure it on the whole collection"):
            return
        slot.empty()
        trial = runs.start_run(store, run.collection, lafita, remedy.settings)
    session.catch_up(trial, unread=True)
    session.catch_up(run)
    show_difference(session, run, trial)
    if st.button("Use this setting"):
        st.session_state.settings = remedy.settings
        session.chosen_run, session.work = trial.id, None
        st.rerun()


def _open_on(page: str, session: Session, case: Case) -> None:
    store, state = session.store, st.session_state
    photo = store.photo(case.photo)
    labels = tuple(region.label for region in stored_regions(store, photo.id) if region.is_label)
    labelled = LabelledPhoto(store.file(photo), labels, bool(photo.whole_lines))
    bring(
        Photo(f"review:{photo.sha256}", photo.name, labelled.path.read_bytes()),
        labelled,
        case.polygon,
    )
    state.weights = next(
        (f for f in weights_folders() if f.resolve() == session.run.weights), state.weights
    )
    state.settings = session.run.settings
    st.switch_page(PAGES[page])
