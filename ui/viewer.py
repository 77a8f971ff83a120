"""Panels that zoom together and show the values under the pointer. `viewer.js` draws them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import numpy as np
import streamlit as st

from core.arrays import Array, Polygon
from core.geometry import bounds

from . import pictures
from .page import asset

MAX_PROBE_CELLS = 1_000_000
_HTML = """<figure>
<div class="frame"><canvas role="img"></canvas><div class="cursor" hidden></div></div>
<div class="tip" role="tooltip" hidden></div>
<div class="player" hidden>
<button type="button"></button><input type="range" min="0" aria-label="Step"><output></output>
</div>
<figcaption><div class="key"></div><p class="note"></p></figcaption>
</figure>"""


@dataclass(frozen=True)
class Probe:
    """A map whose value is shown under the pointer. It travels as 256 levels of grey."""

    name: str
    uri: str
    low: float
    high: float
    format: Literal["percent", "number", "count", "distance"]
    """A count or a distance is not shown where it is 0."""


def probe(name: str, values: Array, low: float, high: float, form: Any = "number") -> Probe:
    every = int(np.ceil(np.sqrt(values.size / MAX_PROBE_CELLS)))
    levels = pictures.levels(values[::every, ::every], low, high)
    return Probe(name, pictures.lossless(levels), low, high, form)


@dataclass(frozen=True)
class Shapes:
    """Outlines of one kind, in pixels of the photo."""

    name: str
    colour: str
    polygons: Sequence[Polygon]
    texts: Sequence[str] = ()
    rejected: bool = False
    """Filled, with the texts written beside them and not only shown under the pointer."""
    captioned: bool = False
    """With each text written over its outline, as large as the outline allows."""


@dataclass(frozen=True)
class Player:
    """Turns the panel's layer into `after`, each cell at the step that `order` gives it."""

    after: str
    order: str
    captions: Sequence[str]
    start: int
    lit: bool = False
    """Whether the cells of the latest step are white."""


@dataclass(frozen=True)
class Panel:
    layer: str | None = None
    key: Mapping[str, str] = field(default_factory=dict)
    note: str = ""
    shapes: Sequence[Shapes] = ()
    photo: Literal["full", "dim"] | None = None
    player: Player | None = None
    probes: Sequence[Probe] = ()
    clickable: bool = False


def surroundings(polygon: Polygon) -> list[float]:
    """Left, top, right and bottom of a view that shows an outline among its neighbours."""
    low, high = bounds(polygon).reshape(2, 2)
    margin = max(0.35 * (high - low).max(), 1.2 * (high - low).min(), 24)
    return np.concatenate([low - margin, high + margin]).tolist()


class Viewer:
    """The panels of one photo. Make one at each run of a page."""

    def __init__(
        self, view: str, size_wh: tuple[int, int], preview: str, focus: Polygon | None = None
    ) -> None:
        """The panels start zoomed in on `focus`."""
        self._view, self._size = view, size_wh
        self._mount: Callable[..., Any] = st.components.v2.component(
            "lafita_viewer", html=_HTML, css=asset("viewer.css"), js=asset("viewer.js")
        )
        self._hidden = st.container(key="shared")
        self._share(
            "photo", uri=preview, probes=[], focus=None if focus is None else surroundings(focus)
        )

    def share_values(self, values: str, probes: Sequence[Probe]) -> None:
        """Send once the probes that all panels shown with the name `values` have."""
        self._share(values, probes=[asdict(item) for item in probes])

    def show(self, panel: Panel, title: str, values: str = "") -> int | None:
        """Gives the index of a shape that was just clicked, if the panel is `clickable`."""
        key = [(name, colour, False) for name, colour in panel.key.items()]
        key += [(s.name, s.colour, not s.rejected) for s in panel.shapes if s.polygons]
        shapes = [
            {"points": np.round(polygon.astype(float), 1).ravel().tolist(), "colour": group.colour}
            | {"text": group.texts[i] if group.texts else "", "always": group.rejected}
            | {"filled": group.rejected, "captioned": group.captioned}
            for group in panel.shapes
            for i, polygon in enumerate(group.polygons)
        ]
        data: dict[str, Any] = {"view": self._view, "size": self._size}
        data |= {"title": title, "values": values}
        data |= {"layer": panel.layer, "photo": panel.photo, "note": panel.note}
        data |= {"key": key, "shapes": shapes, "probes": [asdict(item) for item in panel.probes]}
        data |= {"player": panel.player and asdict(panel.player), "clickable": panel.clickable}
        state = self._mount(key=f"{values} {title}", data=data, on_clicked_change=lambda: None)
        return state.clicked and int(state.clicked["shape"])

    def _share(self, name: str, **data: Any) -> None:
        with self._hidden:
            self._mount(key=f"share {name}", data={"share": name, "view": self._view, **data})
