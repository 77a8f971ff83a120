"""The four pictures of the Read page, as one Plotly figure whose panels zoom together."""

import html
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from core import Result
from core.arrays import Array
from core.postprocess.trace import Trace
from core.settings import DetectorName

from . import pictures

CONFIG = {
    "displaylogo": False,
    "modeBarButtons": [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]],
    "doubleClick": "reset",
}
HEADING = 44
"""Pixels above each panel for its title and key."""
NARROWEST = 520
"""Below this width in pixels the figure gets no shorter, so that the headings keep their room."""


def show(preview: str, result: Result, traces: Mapping[DetectorName, Trace], view: str) -> None:
    """The figure's height follows its width. Its zoom is kept while `view` stays the same."""
    height = f"max(100cqw, {NARROWEST}px) * {_aspect(result):.3f} + {2.3 * HEADING:.0f}px"
    st.html(f"<style>.st-key-panels {{ --height: calc({height}); }}</style>")
    with st.container(key="panels"):
        st.plotly_chart(_figure(preview, result, traces, view), height="stretch", config=CONFIG)
    st.caption(
        "Drag on any panel to zoom all four, and double-click to zoom out. "
        "White outlines are the regions that each detector ends with."
    )


def _aspect(result: Result) -> float:
    return float(np.clip(result.height / result.width, 0.35, 1.15))


def _figure(
    preview: str, result: Result, traces: Mapping[DetectorName, Trace], view: str
) -> go.Figure:
    photo_key = {"read": pictures.WORD, "left out as doubtful": pictures.LEFT_OUT}
    panels: list[tuple[str, Mapping[str, str], str, Trace | None]]
    panels = [("Photo", photo_key, preview, None)]
    if boundary := traces.get("boundary"):
        key = {"added by dilation": pictures.CHANGED, "protected": pictures.PROTECTED}
        panels += [
            (
                "Three-class map",
                pictures.CLASS_KEY,
                pictures.classes(boundary.steps["classes"]),
                None,
            ),
            ("Boundaries after dilation", key, pictures.dilated_boundaries(boundary), boundary),
        ]
    if pan := traces.get("pan"):
        grown = pictures.kernels(*(pan.steps[name] for name in ("text", "kernels", "instances")))
        panels += [("PAN++ kernels", pictures.KERNEL_KEY, grown, pan)]
    panel_height = NARROWEST / 2 * _aspect(result)
    share = panel_height / (2 * panel_height + HEADING)
    layout: dict[str, Any] = {
        "margin": {"l": 0, "r": 0, "t": HEADING, "b": 0},
        "showlegend": False,
        "uirevision": view,
        "template": {},
        "images": [],
        "annotations": [],
    }
    for index, (title, legend, source, _) in enumerate(panels):
        x, y = _axes(index)
        across = ((0, 0.492), (0.508, 1))[index % 2]
        down = ((1 - share, 1), (0, share))[index // 2]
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
        _tooltips(result),
    ]
    for index, (*_, trace) in enumerate(panels):  # Plotly draws no panel that has no data.
        regions = trace.regions if trace else ()
        data.append(_outlines(index, (region.strip.polygon for region in regions), "white", 1))
    return go.Figure(data, layout)


def _axes(index: int) -> tuple[str, str]:
    number = str(index + 1) if index else ""
    return f"x{number}", f"y{number}"


def _heading(title: str, key: Mapping[str, str]) -> str:
    swatches = (f'<span style="color:{colour}">■</span> {name}' for name, colour in key.items())
    return f'<b>{title}</b><br><span style="font-size:11px">{"  ".join(swatches)}</span>'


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


def _tooltips(result: Result) -> go.Scatter:
    words = [(n, word) for n, line in enumerate(result.lines, 1) for word in line.words]
    x, y = np.array([np.mean(word.polygon, 0) for _, word in words]).reshape(-1, 2).T
    # Plotly reads tags in hover text.
    texts = [
        f"{html.escape(w.text, quote=False)}<br>line {n}, {w.score:.0%} sure" for n, w in words
    ]
    marker = {"opacity": 0, "size": 24, "color": pictures.WORD}
    return go.Scatter(x=x, y=y, mode="markers", marker=marker, hovertext=texts, hoverinfo="text")
