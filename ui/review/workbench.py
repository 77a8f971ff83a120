"""Shows the work in hand in the editor, which `editor.js` draws."""

from functools import partial
from typing import Any

import streamlit as st

from core import ImageError
from core.evaluation.matching import match
from core.formats.labels import Label, to_numbers
from core.review import findings
from core.review.regions import Region, nearest, stored_predictions, working_regions
from core.review.store import StoredPhoto
from core.text.order import direction_of

from ..page import asset, literal
from ..viewer import surroundings
from .case import show_case
from .requests import serve
from .session import Session, Work


def show(session: Session) -> None:
    work = session.work
    assert work
    photo = session.store.photo(work.place[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        if work.kind == "Queue":
            left = findings.queue_length(session.store, session.run)
            where = f"{left:,} to check, the likeliest errors first"
        else:
            st.button(
                "Back", icon=":material/arrow_back:", on_click=setattr, args=(session, "work", None)
            )
            where = f"{work.kind} {work.position + 1:,} of {len(work.places):,}"
        st.markdown(f"{where} · {literal(photo.name)}")
    with st.container():
        if work.cases and not work.detour:
            show_case(session, work.cases[work.position])
    try:
        data = _data(session, work, photo)
    except ImageError as error:
        st.error(f"Could not read this photo: {error}.")
        return
    html, css, js = (asset(f"review/editor.{kind}") for kind in ("html", "css", "js"))
    mount = st.components.v2.component("lafita_editor", html=html, css=css, js=js)
    mount(key="editor", data=data, on_requests_change=partial(serve, session))


def _data(session: Session, work: Work, photo: StoredPhoto) -> dict[str, Any]:
    state, place = st.session_state, work.place[1]
    regions = working_regions(session.store, session.run.id, photo.id)
    predictions = stored_predictions(session.store, session.run.id, photo.id)
    chosen = None if place is None else nearest(regions, place)
    pairs = match([p.polygon for p in predictions], [Label(r.polygon) for r in regions]).pairs
    behind = {region: predictions[one] for one, region in pairs}

    def described(index: int, region: Region) -> dict[str, Any]:
        names = (
            "key",
            "version",
            "text",
            "status",
            "ignored",
            "skipped",
            "tags",
            "note",
            "first_text",
        )
        model = behind.get(index)
        return {name: getattr(region, name) for name in names} | {
            "points": to_numbers(region.polygon),
            "direction": direction_of(region.text.split()),
            "model": model.text if model else "",
            "doubts": model.doubts if model and not region.is_label else "",
        }

    return {
        "photo": photo.id,
        "uri": session.opened(photo)[1],
        "size": (photo.width, photo.height),
        "labelled": bool(photo.labelled),
        "regions": [described(*pair) for pair in enumerate(regions)],
        "predictions": [to_numbers(p.polygon) for p in predictions],
        "move": work.move.hex,
        "select": chosen and chosen.key,
        "focus": None if place is None else surroundings(place),
        "served": state.get("served", {}),
        "refusal": state.get("refusal"),
        "canUndo": session.desk.can_undo,
    }
