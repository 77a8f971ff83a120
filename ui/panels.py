"""The pictures of the Read page, as one Plotly figure whose panels zoom together."""

import html
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from core import Result
from core.arrays import Array
from core.export import written_in_place
from core.postprocess.trace import Trace
from core.settings import DetectorName
from core.text.scripts import fold, is_chinese

from . import pictures
from .shelf import Opened

CONFIG = {
    "displaylogo": False,
    "modeBarButtons": [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]],
    "doubleClick": "reset",
}
HEADING = 44
"""Pixels above each panel for its title and key."""
NARROWEST = 520
"""Below this width in pixels the figure gets no shorter, so that the headings keep their room."""


class _Panel(NamedTuple):
    title: str
    key: Mapping[str, str]
    picture: str
    trace: Trace | None = None


def show(
    opened: Opened,
    result: Result,
    handwritten: Result,
    traces: Mapping[DetectorName, Trace],
    view: str,
) -> None:
    """The figure's height follows its width. Its zoom is kept while `view` stays the same."""
    panels = _panels(opened, result, handwritten, traces)
    rows = (len(panels) + 1) // 2
    panel = f"max(100cqw, {NARROWEST}px) * {_aspect(result) / 2:.3f}"
    height = f"{rows} * ({panel} + {1.2 * HEADING:.0f}px)"
    st.html(f"<style>.st-key-panels {{ --height: calc({height}); }}</style>")
    with st.container(key="panels"):
        st.plotly_chart(_figure(panels, result, handwritten, view), height="stretch", config=CONFIG)
    st.caption(
        "Drag on any panel to zoom them all, and double-click to zoom out. "
        "White outlines are the regions that each detector ends with."
    )


def _panels(
    opened: Opened, result: Result, handwritten: Result, traces: Mapping[DetectorName, Trace]
) -> list[_Panel]:
    key = {"read": pictures.WORD, "left out as doubtful": pictures.LEFT_OUT}
    panels = [_Panel("Photo", key, opened.preview)]
    if boundary := traces.get("boundary"):
        key = {"added by dilation": pictures.CHANGED, "protected": pictures.PROTECTED}
        panels += [
            _Panel(
                "Three-class map", pictures.CLASS_KEY, pictures.classes(boundary.steps["classes"])
            ),
            _Panel(
                "Boundaries after dilation", key, pictures.dilated_boundaries(boundary), boundary
            ),
        ]
    if pan := traces.get("pan"):
        grown = pictures.kernels(*(pan.steps[name] for name in ("text", "kernels", "instances")))
        panels += [_Panel("PAN++ kernels", pictures.KERNEL_KEY, grown, pan)]
    boxes = "handwritten Chinese character" if handwritten.lines else "no Chinese handwriting found"
    written = written_in_place(opened.small, handwritten if leads(handwritten, result) else result)
    return [
        *panels,
        _Panel("BGE-YOLO boxes", {boxes: pictures.KERNELS[1]}, pictures.jpeg(opened.small // 2)),
        _Panel("What was read, in its place", {}, pictures.jpeg(written)),
    ]


def leads(handwritten: Result, result: Result) -> bool:
    """Whether there is more Chinese handwriting than Arabic and English."""
    return 3 * sum(map(is_chinese, handwritten.text)) > len(fold(result.text))


def _aspect(result: Result) -> float:
    return float(np.clip(result.height / result.width, 0.35, 1.15))


def _figure(panels: list[_Panel], result: Result, handwritten: Result, view: str) -> go.Figure:
    rows, panel_height = (len(panels) + 1) // 2, NARROWEST / 2 * _aspect(result)
    pitch, share = np.array([panel_height + HEADING, panel_height]) / (
        rows * panel_height + (rows - 1) * HEADING
    )
    layout: dict[str, Any] = {
        "margin": {"l": 0, "r": 0, "t": HEADING, "b": 0},
        "height": rows * (1.4 * panel_height + 1.2 * HEADING),  # Until its box is measured.
        "showlegend": False,
        "uirevision": view,
        "template": {},
        "images": [],
        "annotations": [],
    }
    for index, (title, legend, source, _) in enumerate(panels):
        x, y = _axes(index)
        across = ((0, 0.492), (0.508, 1))[index % 2]
        down = (max(1 - index // 2 * pitch - share, 0), 1 - index // 2 * pitch)
        hidden = {"visible": False, "constrain": "domain"}
        layout[f"xaxis{x[1:]}"] = hidden | {
            "domain": across,
            "range": (0, result.width),
            "anchor": y,
            "constraintoward": "left",
            "matches": "x" if index else None,
        }
        layout[f"yaxis{y[1:]}"] = hidden | {
            "domain": down,
            "range": (result.height, 0),
            "anchor": x,
            "constraintoward": "top",
            "matches": "y" if index else None,
            "scaleanchor": None if index else "x",
        }
        layout["images"].append(
            {"source": source, "xref": x, "yref": y, "x": 0, "y": 0, "layer": "below"}
            | {"sizex": result.width, "sizey": result.height, "sizing": "stretch"}
        )
        layout["annotations"].append(
            {"text": _heading(title, legend), "x": across[0], "y": down[1], "showarrow": False}
            | {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
            | {"align": "left"}
        )
    data = [
        _outlines(0, (np.array(word.polygon) for word in result.words), pictures.WORD, 2),
        _outlines(
            0, (np.array(word.polygon) for word in result.left_out), pictures.LEFT_OUT, 1.5, "dot"
        ),
        _tooltips(0, result),
        _outlines(
            len(panels) - 2,
            (np.array(w.polygon) for w in handwritten.words),
            pictures.KERNELS[1],
            1.5,
        ),
        _tooltips(len(panels) - 2, handwritten),
    ]
    for index, (*_, trace) in enumerate(panels):  # Plotly draws no panel that has no data.
        regions = trace.regions if trace else ()
        data.append(_outlines(index, (region.strip.polygon for region in regions), "white", 1))
    return go.Figure(data, layout)


def _axes(index: int) -> tuple[str, str]:
    number = str(index + 1) if index else ""
    return f"x{number}", f"y{number}"


def _heading(title: str, key: Mapping[str, str]) -> str:
    swatches = (f'<span style="color:{c};stroke:#888">■</span> {name}' for name, c in key.items())
    return f'<b>{title}</b><br><span style="font-size:11px">{"  ".join(swatches) or " "}</span>'


def _outlines(
    index: int, polygons: Iterable[Array], colour: str, width: float, dash: str = "solid"
) -> go.Scatter:
    """All outlines in one trace, parted by gaps."""
    gap = np.full((1, 2), np.nan)
    rings = [part for polygon in polygons for part in (polygon, polygon[:1], gap)]
    x, y = np.concatenate([gap, *rings]).astype(np.float32).T
    xaxis, yaxis = _axes(index)
    line = {"color": colour, "width": width, "dash": dash}
    return go.Scatter(x=x, y=y, xaxis=xaxis, yaxis=yaxis, mode="lines", line=line, hoverinfo="skip")


def _tooltips(index: int, result: Result) -> go.Scatter:
    words = [(n, word) for n, line in enumerate(result.lines, 1) for word in line.words]
    x, y = np.array([np.mean(word.polygon, 0) for _, word in words]).reshape(-1, 2).T
    # Plotly reads tags in hover text.
    texts = [
        f"{html.escape(w.text, quote=False)}<br>line {n}, {w.score:.0%} sure" for n, w in words
    ]
    marker = {"opacity": 0, "size": 24, "color": pictures.WORD}
    place = dict(zip(("xaxis", "yaxis"), _axes(index), strict=True), x=x, y=y)
    return go.Scatter(place, mode="markers", marker=marker, hovertext=texts, hoverinfo="text")
