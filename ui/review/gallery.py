"""Failures as cards, filtered and sorted."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from core.review import findings
from core.review.findings import Case
from core.review.thumbnails import LABELLED, PREDICTED

from ..answers import card_html
from ..pictures import data_uri
from ..steps.step import counted
from .scores import NO_LABELS
from .session import Session, Work, paged

CARDS = 12
MOST_IN_HAND = 500
_MENUS = ("kind", "cause", "misreading", "script", "size", "orientation")


def show(session: Session) -> None:
    store, run, state = session.store, session.run, st.session_state
    session.catch_up(run)
    filters = state.setdefault(f"filters {run.collection.id}", {})

    def keep(name: str) -> None:
        filters[name], state.failure_page = state[f"filter {name}"], 0

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in _MENUS:
            counts = findings.counts(store, run, name)
            state[f"filter {name}"] = filters[name] = (
                filters.get(name) if filters.get(name) in counts else None
            )
            st.selectbox(
                name.capitalize(),
                counts,
                index=None,
                format_func=lambda value, counts=counts: f"{value} ({counts[value]:,})",
                placeholder="Any",
                key=f"filter {name}",
                on_change=keep,
                args=(name,),
                width=190 if name == "cause" else 120,
            )
    state["filter order"] = filters.get("order", "Kind")
    state["filter suspect"] = filters.get("suspect", False)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.selectbox(
            "Sort by",
            findings.ORDERS,
            key="filter order",
            on_change=keep,
            args=("order",),
            width=160,
        )
        st.toggle(
            "Only labels that look mistaken",
            key="filter suspect",
            on_change=keep,
            args=("suspect",),
            help="The model is very sure, and the other detector and another reader agree with it.",
        )
    if ids := findings.failure_ids(store, run, filters, filters.get("order", "Kind")):
        st.html(
            f'<p class="purpose">{counted(len(ids), "failure")}. '
            f'<span style="color:{LABELLED}">■</span> label '
            f'<span style="color:{PREDICTED}">■</span> model</p>'
        )
        show_cards(session, ids, "failure_page")
    elif store.value("SELECT 1 FROM outcomes WHERE run = ? LIMIT 1", run.id):
        st.success("There are no failures of this kind.")
    else:
        st.info(NO_LABELS)


def show_cards(session: Session, ids: Sequence[int], key: str, openable: bool = True) -> None:
    cards, turner = st.container(horizontal=True, key=f"cards-{key}"), st.container()
    with turner:
        cases = findings.cases(session.store, paged(ids, CARDS, key))

    def begin(case: Case) -> None:
        at = ids.index(case.id)
        start = max(at - MOST_IN_HAND // 5, 0)
        chosen = findings.cases(session.store, ids[start : start + MOST_IN_HAND])
        session.begin(Work("Failure", [(c.photo, c.polygon) for c in chosen], chosen, at - start))

    for case in cases:
        with cards.container(border=True, width=252, height="stretch", gap="xsmall"):
            st.html(case_html(case))
            if openable:
                st.button("Open", key=f"open {key} {case.id}", on_click=begin, args=(case,))


def case_html(case: Case) -> str:
    kind = case.kind.capitalize() + f": {case.misreading}" * (case.misreading not in ("", "other"))
    doubt = "<p>The label looks mistaken.</p>" * case.suspect
    return card_html(
        data_uri("jpeg", case.jpeg) if case.jpeg else "",
        f"<b>{kind}</b><br>{escape(case.cause)}",
        {"Label": case.expected, "Model": case.got},
        f"{doubt}<small><bdi>{escape(case.name)}</bdi></small>",
    )
