"""Carries out what the editor asks for."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from core import LafitaError
from core.arrays import Polygon
from core.formats.labels import to_polygon, to_text
from core.inspection import read_outline
from core.review.desk import Seen
from core.review.regions import working_regions

from .moving import move_on, return_to
from .session import Session


def serve(session: Session) -> None:
    """The editor sends each request until it hears that it was served, so none is lost."""
    state = st.session_state
    served = state.setdefault("served", {})
    for request in state.editor.get("requests") or ():
        if request["number"] > served.get(request["from"], 0):
            served[request["from"]] = request["number"]
            try:
                _carry_out(session, request)
            except (LafitaError, ValueError) as error:
                typed = f" You typed: \u2068{request['text']}\u2069" if request.get("text") else ""
                state.refusal = {
                    "id": [request["from"], request["number"]],
                    "text": f"Not saved: {error}.{typed}",
                }


def _carry_out(session: Session, request: Mapping[str, Any]) -> None:
    desk, work, action = session.desk, session.work, request["action"]
    run, photo = session.run.id, int(request["photo"])
    seen = Seen(request.get("key", ""), request.get("version", 0))
    edit, made = partial(desk.edit, run, photo, seen), None

    def read(polygon: Polygon) -> str:
        pixels = session.opened(session.store.photo(photo))[0]
        return read_outline(
            session.lafita, pixels, polygon, session.collection.task, session.run.settings
        )

    typed = {name: to_text(request[name]) for name in ("text", "tags", "note") if name in request}
    if action == "type":
        edit(**typed)
    elif action == "accept":
        edit(**typed, status="checked", skipped=False)
    elif action == "skip":
        edit(skipped=True)
    elif action == "ignore":
        edit(ignored=bool(request["ignored"]))
    elif action == "delete":
        edit(status="deleted")
    elif action == "reshape":
        edit(polygon=to_polygon(request["points"]))
    elif action == "read":
        edit(text=read(to_polygon(request["points"])))
    elif action == "draw":
        made = desk.draw(photo, polygon := to_polygon(request["points"]), read(polygon))
    elif action == "split":
        made = desk.split(run, photo, seen, to_polygon(request["points"]), read)
    elif action == "merge":
        made = desk.merge(run, photo, (seen, Seen(*request["other"])), read)
    elif action == "complete":
        desk.complete(run, photo)
    elif action == "undo":
        place = desk.undo()
        if work:
            return_to(work, *place)
    if work and made:
        work.show(
            photo,
            next(r.polygon for r in working_regions(session.store, run, photo) if r.key == made),
        )
    elif work and action in ("accept", "skip", "delete", "next", "previous"):
        move_on(session, work, request)
