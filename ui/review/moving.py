"""Decides where the editor goes next."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from core.arrays import Polygon
from core.review.regions import Region, nearest, working_regions

from .session import Session, Work


def _position_of(work: Work, photo: int, polygon: Polygon | None) -> int | None:
    places = {str(i): outline for i, (owner, outline) in enumerate(work.places) if owner == photo}
    regions = [
        Region.new(outline, "", key) for key, outline in places.items() if outline is not None
    ]
    found = None if polygon is None else nearest(regions, polygon)
    return int(found.key) if found else None


def return_to(work: Work, photo: int, polygon: Polygon | None) -> None:
    if (position := _position_of(work, photo, polygon)) is None:
        work.show(photo, polygon)
    else:
        work.go(position)


def move_on(session: Session, work: Work, request: Mapping[str, Any]) -> None:
    """Settling a region other than the one in hand leads back to the one in hand."""
    action, position, step = (
        request["action"],
        work.position,
        -1 if request["action"] == "previous" else 1,
    )
    at = (
        _position_of(work, request["photo"], np.array(request["points"]))
        if "points" in request
        else None
    )
    if work.kind == "Region" and at is not None:
        position = at
    elif (
        action not in ("next", "previous")
        and at != position
        and not _is_settled(session, work, position)
    ):
        step = 0
    position += step
    while (
        work.kind == "Queue"
        and step > 0
        and position < len(work.places)
        and _is_settled(session, work, position)
    ):
        position += 1
    if position < len(work.places):
        work.go(max(position, 0))
    elif work.kind == "Region":
        work.show(request["photo"], None)
    else:
        session.work = None


def _is_settled(session: Session, work: Work, position: int) -> bool:
    photo, polygon = work.places[position]
    regions = working_regions(session.store, session.run.id, photo)
    region = None if polygon is None else nearest(regions, polygon)
    return not region or region.status == "checked" or bool(region.skipped)
