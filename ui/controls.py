"""The visitor's settings, which follow them between pages, and a widget for each."""

from dataclasses import fields
from typing import Any

import streamlit as st

from core import Lafita, LafitaError, Settings
from core.errors import LanguageModelError
from core.settings import INPUT_SIZES
from core.settings_file import by_name, changed, format_settings, parse_settings

from .page import literal

DETECTOR_NAMES = {"pan": "PAN++ kernels", "boundary": "Three-class segmenter"}
READER_NAMES = {
    "ctc": "CTC head",
    "transformer": "Transformer decoder",
    "patch": "Patch Transformer",
    "pan-lstm": "PAN++ LSTM",
    "pan-bilstm": "PAN++ BiLSTM",
}
_NAMES = DETECTOR_NAMES | READER_NAMES
LABELS = {
    "detector": "Read the words found by",
    "reader": "Transcribe with",
    "input_size": "Input size",
    "min_confidence": "Lowest letter confidence",
    "beam_search": "Prefer common words",
    "straighten": "Straighten crops",
    "language_step": "Language step",
    "split": "Split text from boundaries",
    "boundary_weight": "Weight of the boundary class",
    "protect_small": "Protect small regions",
    "protect_below": "Protect if the share left is under",
    "dilate": "Dilate boundaries",
    "dilation": "Cells of dilation",
    "subtract": "Subtract boundaries",
    "label": "Label components",
    "diagonals": "Corners connect cells",
    "regrow": "Dilate back",
    "regrow_scale": "Share of the lost depth to restore",
    "text_threshold": "Text threshold",
    "kernel_threshold": "Kernel threshold",
    "min_kernel": "Smallest kernel, in cells",
    "aggregate": "Grow kernels",
    "embedding_test": "Check embeddings",
    "embedding_distance": "Furthest embedding",
    "reclaim": "Keep cells that all kernels refuse",
    "embedding_ratio": "Only where kernel sizes differ by",
    "filter": "Filter regions",
    "min_score": "Lowest text score",
    "min_area": "Smallest region, in cells",
    "sure_score": "Keep as unread from a text score of",
    "polygons": "Trace polygons",
    "min_box_score": "Lowest box score",
    "suppress": "Suppress overlaps (NMS)",
    "max_overlap": "Most overlap allowed (IoU)",
    "drop_nested": "Drop nested boxes",
    "vote": "Let suppressed boxes vote",
    "drop_strays": "Leave out stray boxes",
    "look_closer": "Look closer at each box",
    "prefer_words": "Prefer real words",
}
_RATIOS = (1, 2, 4, 16, 64, 256, 1024)


def current(lafita: Lafita) -> Settings:
    """If the language step is on and its model cannot be had, say so and turn it off."""
    state = st.session_state
    if state.setdefault("settings", lafita.defaults).language_step:
        try:
            with st.spinner("Loading the language model. The first time, this downloads it."):
                _ = lafita.language_model
        except LanguageModelError as error:
            state.settings = changed(state.settings, {"language_step": False})
            st.warning(f"Going on without the language step, since {literal(str(error))}")
    return state.settings


def label_of(name: str) -> str:
    return LABELS[name.rpartition(".")[2]]


def value_text(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if name == "input_size":
        return f"{value} pixels" if value else "Automatic"
    return _NAMES.get(value, str(value))


def changes(before: Settings, after: Settings) -> dict[str, str]:
    """Each setting that differs, by its dotted name, in words."""
    old = by_name(before)
    return {
        name: f"{label_of(name)}: {value_text(name, old[name])} → {value_text(name, value)}"
        for name, value in by_name(after).items()
        if value != old[name]
    }


def control(name: str, label: str | None = None, **options: Any) -> None:
    """The widget for a setting, by its dotted name. `options` go to Streamlit."""
    # A widget that another page left behind would show its default, not the setting.
    state, key = st.session_state, f"setting:{st.session_state.page}:{name}"
    value = by_name(state.settings)[name]
    if key not in state or state[key] != value:
        state[key] = value

    def store() -> None:
        state.settings = changed(state.settings, {name: state[key]})

    label, options = label or label_of(name), options | {"key": key, "on_change": store}
    group, _, leaf = name.rpartition(".")
    owner = getattr(state.settings, group) if group else state.settings
    [spec] = (item for item in fields(owner) if item.name == leaf)
    if isinstance(value, bool):
        st.toggle(label, **options)
    elif isinstance(value, str):
        st.radio(label, format_func=_NAMES.__getitem__, **options)
    elif name == "input_size":
        sizes = (None, *INPUT_SIZES)
        st.select_slider(label, sizes, format_func=lambda v: str(v or "Auto"), **options)
    elif leaf == "embedding_ratio":
        st.select_slider(label, sorted({*_RATIOS, value}), format_func="{}×".format, **options)
    else:
        kind: Any = type(spec.default)
        low, high = map(kind, spec.metadata["range"])
        st.slider(label, low, high, step=1 if kind is int else 0.05, **options)


def whole_settings(lafita: Lafita, shown: Settings) -> None:
    """Reset, download and load. `shown` is what the page's result was made with."""
    state = st.session_state
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            "Reset",
            on_click=state.update,
            kwargs={"settings": lafita.defaults},
            disabled=state.settings == lafita.defaults,
        )
        st.download_button(
            "Save settings",
            format_settings(shown),
            "lafita-settings.json",
            help="Use the file with `lafita read --settings lafita-settings.json`.",
            on_click="ignore",
            icon=":material/download:",
        )
    with st.expander("Load saved settings"):
        key = f"settings_file{state.get('settings_files', 0)}"
        st.file_uploader("A settings file", key=key, on_change=_load, args=(lafita, key))
        if fault := state.pop("settings_fault", None):
            st.error(f"These settings were not loaded: {literal(fault)}")


def _load(lafita: Lafita, key: str) -> None:
    state = st.session_state
    if not state[key]:
        return
    state.settings_files = state.get("settings_files", 0) + 1
    try:
        settings = parse_settings(state[key].getvalue(), lafita.defaults)
        if settings.detector not in lafita.detector.architecture.decoders:
            raise LafitaError(f"these weights have no {settings.detector} decoder")
        state.settings = settings
    except LafitaError as error:
        state.settings_fault = str(error)
