"""A run's scores on the labelled photos, and what its failures are made of."""

from collections import Counter
from collections.abc import Mapping
from html import escape

import plotly.graph_objects as go
import streamlit as st

from core.evaluation.misreadings import NOTHING
from core.evaluation.scores import PhotoTally
from core.review import findings

from .session import Session

MEASURES = {
    "detection_precision": "Precision",
    "detection_recall": "Recall",
    "detection_f": "Detection F",
    "end_to_end_f": "End-to-end F",
    "character_error_rate": "Character errors",
}
MOST_LETTERS = 18
NO_LABELS = (
    "No photo here has labels yet. Import some, or open a photo under **Photos**, correct it and "
    "mark it as complete. **Queue** finds likely errors without labels."
)


def show(session: Session) -> None:
    store, run = session.store, session.run
    session.catch_up(run)
    whole, by = findings.tallies(store, run)
    if whole == PhotoTally():
        st.info(NO_LABELS)
        return
    transcribed = whole.characters > 0
    with st.container(horizontal=True, gap="large"):
        for name, value in measures(whole, transcribed).items():
            st.metric(name, f"{value:.1f}%", width="content")
    st.caption(
        f"On {whole.labelled:,} labels, as `lafita evaluate` scores them. End-to-end F also "
        "needs the right text. Character errors are in the words that were found."
    )
    breakdown, failures = st.columns((3, 2), gap="large")
    breakdown.html(_table(by, transcribed))
    for title, name in (
        ("Failures", "kind"),
        ("Their causes", "cause"),
        ("Misreadings", "misreading"),
    ):
        if counts := findings.counts(store, run, name):
            failures.html(_bars(title, counts))
    if confused := findings.confused_letters(store, run):
        with breakdown:
            st.html(
                f'<b>Confused letters</b><p class="purpose">{NOTHING} stands for no letter.</p>'
            )
            st.plotly_chart(_confusion(confused), config={"displayModeBar": False})


def measures(tally: PhotoTally, transcribed: bool) -> dict[str, float]:
    scores = tally.scores(transcribed)
    return {title: scores[name] for name, title in MEASURES.items() if name in scores}


def _table(by: Mapping[str, Mapping[str, PhotoTally]], transcribed: bool) -> str:
    rows = []
    for group, parts in by.items():
        titles = "".join(f"<th>{title}</th>" for title in measures(PhotoTally(), transcribed))
        rows.append(f'<tr class="heading"><th>By {group}</th><th>Labels</th>{titles}</tr>')
        for name, tally in parts.items():
            cells = "".join(
                f"<td>{value:.1f}</td>" for value in measures(tally, transcribed).values()
            )
            rows.append(f"<tr><th>{name}</th><td>{tally.labelled:,}</td>{cells}</tr>")
    return f'<div class="wide"><table class="scores"><tbody>{"".join(rows)}</tbody></table></div>'


def _bars(title: str, counts: Mapping[str, int]) -> str:
    rows = (
        f"<span>{escape(name.capitalize())}</span>"
        f'<span><i style="width:{80 * n / max(counts.values()):.1f}%"></i> {n:,}</span>'
        for name, n in counts.items()
    )
    return f'<b>{title}</b><div class="bars">{"".join(rows)}</div>'


def _confusion(confused: Counter[tuple[str, str]]) -> go.Figure:
    """Of the commonest pairs. They are letters and digits, so they hold no markup."""
    labelled, read = (
        list(dict.fromkeys(pair[side] for pair, _ in confused.most_common()))[:MOST_LETTERS]
        for side in (0, 1)
    )
    heat = go.Heatmap(
        z=[[confused[one, other] or None for other in read] for one in labelled],
        x=read,
        y=labelled,
        colorscale=[(0, "#bfe3f7"), (1, "#005a8f")],
        showscale=False,
        texttemplate="%{z}",
        hoverongaps=False,
        hovertemplate="Labelled %{y}<br>Read as %{x}<br>%{z} times<extra></extra>",
        xgap=1,
        ygap=1,
    )
    axis = {
        "type": "category",
        "tickfont": {"size": 16},
        "fixedrange": True,
        "dtick": 1,
        "tickangle": 0,
    }
    layout = {"height": 110 + 23 * len(labelled), "margin": {"t": 0, "b": 0, "l": 0, "r": 0}}
    layout["xaxis"] = axis | {"title": "Read as", "side": "top"}
    layout["yaxis"] = axis | {"title": "Labelled", "autorange": "reversed"}
    return go.Figure(heat, layout)
