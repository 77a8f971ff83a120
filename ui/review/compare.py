"""Two runs side by side: what one fixed, and what it broke."""

from typing import Literal

import streamlit as st

from core.review import findings, runs
from core.review.runs import Run

from .gallery import show_cards
from .scores import NO_LABELS, measures
from .session import Session, run_name


def show(session: Session) -> None:
    others = {run.id: run for run in session.runs if run != session.run}
    if not others:
        st.info(
            "There is only one set of results. Change a setting on any page, or choose other "
            "models, and then press **Read with the current models and settings** in the sidebar."
        )
        return
    label = "Compare the results chosen in the sidebar with"
    other = others[
        st.selectbox(
            label, others, format_func=lambda n: run_name(others[n], session.runs), width=520
        )
    ]
    if runs.unread(session.store, other) and not st.button("Finish reading those results first"):
        return
    session.catch_up(other, unread=True)
    session.catch_up(session.run)
    fixed, broken = show_difference(session, other, session.run)
    for title, ids, own in (("Fixed", fixed, False), ("Broke", broken, True)):
        if ids:
            st.subheader(f"{title}: {len(ids):,}")
            st.caption(
                "As they are in these results." if own else "As they were in the other results."
            )
            show_cards(session, ids, f"{title}_page", openable=own)


def show_difference(session: Session, before: Run, after: Run) -> tuple[list[int], list[int]]:
    """Draw the change in each score. Gives the failures that were fixed, and the new ones."""
    old, new = (findings.tallies(session.store, run)[0] for run in (before, after))
    if not old.labelled:
        st.info(NO_LABELS)
        return [], []
    fixed = findings.failed_only_in(session.store, before, after)
    broken = findings.failed_only_in(session.store, after, before)
    earlier = measures(old, old.characters > 0)
    with st.container(horizontal=True, gap="large"):
        st.metric("Fixed", f"{len(fixed):,}", width="content")
        st.metric("Broke", f"{len(broken):,}", width="content")
        for name, value in list(measures(new, old.characters > 0).items())[2:]:
            change = round(value - earlier[name], 1)
            colour: Literal["inverse", "normal"] = "inverse" if "errors" in name else "normal"
            st.metric(
                name, f"{value:.1f}%", f"{change:+.1f}" if change else None, colour, width="content"
            )
    return fixed, broken
