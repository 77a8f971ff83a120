"""The parts of the Handwriting page."""

import numpy as np
import safetensors.numpy
import streamlit as st

from core import HandwritingSettings, Lafita, Word
from core.arrays import Pixels
from core.geometry import corners
from core.handwriting.search import Sighting
from core.inspection import strip_of
from core.postprocess.boxes import BoxTrace, Candidates
from core.runtime.architectures import YOLO_STRIDES
from core.runtime.cards import weights_path
from core.strips import cut_to_fit

from . import pictures
from .answers import chances_html
from .controls import control
from .steps.step import counted
from .viewer import Panel, Shapes, Viewer, probe

MOST_DRAWN = 6000
_GATES = {
    "gam": ("GAM", "Global attention at the end of the backbone, at stride 32."),
    "ema-s": ("EMA-S", "Multi-scale attention before the head for small characters, at stride 8."),
    "ema-m": ("EMA-M", "The same before the head for medium ones, at stride 16."),
}
_FUSIONS = {
    "t4": ("Stride 16, on the way up", "coarser", "backbone"),
    "p3": ("Stride 8", "coarser", "backbone"),
    "p4": ("Stride 16", "finer", "its own level", "backbone"),
    "p5": ("Stride 32", "finer", "backbone"),
}
_SOURCES = dict(
    zip(("coarser", "finer", "its own level", "backbone"), pictures.KERNELS, strict=False)
)


def show_switches(settings: HandwritingSettings) -> None:
    control(
        "handwriting.look_closer",
        help="A second network names each box again from its own pixels. Off is BGE-YOLO alone.",
    )
    control("handwriting.min_box_score", help="A candidate with a lower score is dropped.")
    control(
        "handwriting.suppress",
        help="Non-maximum suppression: a box removes the weaker ones that overlap it.",
    )
    off = not settings.suppress
    control("handwriting.max_overlap", disabled=off)
    control(
        "handwriting.drop_nested",
        disabled=off,
        help="Also removes boxes that lie mostly inside a stronger one, such as its radicals.",
    )
    control(
        "handwriting.vote",
        disabled=off,
        help="The boxes that were removed help to place and name the one that stays.",
    )
    control(
        "handwriting.drop_strays",
        help="Leaves out a line that is doubtful on the whole, as clutter and other scripts are.",
    )
    control(
        "handwriting.prefer_words",
        help="Where a character is in doubt, common ones and those that make a word are favoured.",
    )


def likeliest_html(character: Word, pixels: Pixels) -> str:
    crop = cut_to_fit(pixels, strip_of(character).padded(0.1, 0.1), 96)
    guesses = chances_html([(character.text, character.score), *character.alternatives])
    return (
        '<div class="answer" lang="zh"><h4>The likeliest characters for the chosen box</h4>'
        f'<div class="likeliest"><img alt="" src="{pictures.jpeg(crop)}">{guesses}</div></div>'
    )


def show_candidates(viewer: Viewer, trace: BoxTrace) -> None:
    st.subheader("From candidates to characters")
    passed, kept = Candidates.joined([trace.kept, trace.suppressed]), trace.kept
    levels = zip(YOLO_STRIDES, pictures.KERNELS, strict=False)
    panels = {
        "Before suppression": (
            "Every cell that sees a character proposes a box, so each has several.",
            [
                _boxes("too weak", pictures.UNCLAIMED, trace.weak),
                _boxes("candidate", pictures.CHANGED, passed),
            ],
            f"{counted(len(passed), 'candidate')}, and {len(trace.weak):,} under the lowest score",
        ),
        "After suppression": (
            "The strongest box of each group stays. Point at one for its score.",
            [_boxes("kept", pictures.KERNELS[2], kept)],
            f"{len(kept):,} kept, and {len(trace.suppressed):,} removed",
        ),
        "The level that fired": (
            "The head has three levels. Finer ones take smaller boxes.",
            [_boxes(f"stride {s}", colour, kept[kept.strides == s]) for s, colour in levels],
            ", ".join(f"{(kept.strides == s).sum():,} at stride {s}" for s in YOLO_STRIDES),
        ),
    }
    for column, (title, (purpose, shapes, note)) in zip(st.columns(3), panels.items(), strict=True):
        with column:
            st.html(f'<b>{title}</b><p class="purpose pair">{purpose}</p>')
            viewer.show(Panel(photo="dim", shapes=shapes, note=note), title)


def _boxes(name: str, colour: str, found: Candidates) -> Shapes:
    found = found[np.argsort(-found.scores)[:MOST_DRAWN]]
    texts = [f"score {score:.2f}" for score in found.scores] if name == "kept" else []
    return Shapes(name, colour, [corners(box) for box in found.boxes], texts)


def show_attention(viewer: Viewer, sighting: Sighting) -> None:
    if not sighting.gates:
        return
    st.subheader("Attention")
    st.caption(
        f"Each module's gate, averaged over its channels, with the photo at {sighting.zoom:.0%} of "
        "its size, at which most characters were read. A gate of 1 passes a feature whole."
    )
    for column, (name, gate) in zip(st.columns(3), sighting.gates.items(), strict=False):
        title, purpose = _GATES[name]
        low, high = float(gate.min()), float(gate.max()) + 1e-6
        key = {f"{low:.2f}": pictures.NIGHT, f"{high:.2f}": pictures.BOUNDARY}
        layer = pictures.ramp((gate - low) / (high - low), pictures.BOUNDARY)
        with column:
            st.html(f'<b>{title}</b><p class="purpose pair">{purpose}</p>')
            viewer.show(Panel(layer, key, probes=[probe("gate", gate, 0, 1, "percent")]), title)


def show_fusion(lafita: Lafita) -> None:
    if not lafita.library.model("handwriting").architecture.bifpn:
        return
    st.subheader("Fusion weights")
    st.caption("Where levels meet, BiFPN learns each one's share. They start equal.")
    rows, path = [], weights_path(lafita.library.folder_of("handwriting"), "handwriting")
    with safetensors.safe_open(path, "numpy") as file:
        for name, (title, *sources) in _FUSIONS.items():
            weights = file.get_tensor(f"fusions.{name}.weights").astype(float).clip(0)
            parts = (
                f'<span style="flex:{share:.3f};background:{_SOURCES[source]}">'
                f"{source} {share:.0%}</span>"
                for source, share in zip(sources, weights / weights.sum(), strict=True)
            )
            rows.append(f'<span>{title}</span><div class="shares">{"".join(parts)}</div>')
    st.html(f'<div class="fusion">{"".join(rows)}</div>')
