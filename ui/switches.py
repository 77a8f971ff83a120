"""The sidebar's post-processing switches."""

import streamlit as st

from core import BoundarySettings, PanSettings, Settings
from core.settings import DEFAULTS, DETECTORS

DETECTOR_NAMES = {"pan": "PAN++ kernels", "boundary": "Three-class segmenter"}


def choose_settings() -> Settings:
    # New keys make new widgets, which start from their defaults.
    edition = st.session_state.setdefault("switch_edition", 0)

    def switch(label: str, default: bool, explanation: str) -> bool:
        return st.toggle(label, default, key=f"{label}{edition}", help=explanation)

    def threshold(label: str, default: float, explanation: str) -> float:
        return st.slider(label, 0.0, 1.0, default, 0.05, key=f"{label}{edition}", help=explanation)

    def follow(name: str) -> None:
        if name != detector:
            st.caption(
                "These change the panels. Choose this detector above to change the text too."
            )

    with st.sidebar:
        detector = st.radio(
            "Read the words found by",
            DETECTORS,
            DETECTORS.index(DEFAULTS.detector),
            format_func=DETECTOR_NAMES.__getitem__,
            key=f"detector{edition}",
        )
        st.subheader(DETECTOR_NAMES["pan"])
        follow("pan")
        pan = PanSettings(
            aggregate=switch(
                "Grow kernels",
                DEFAULTS.pan.aggregate,
                "Pixel aggregation: each word's shrunken kernel grows until it fills the text "
                "map. Without it, only the middle of each word is read.",
            ),
            embedding_test=switch(
                "Check embeddings",
                DEFAULTS.pan.embedding_test,
                "A growing kernel refuses pixels that the network assigns to another word.",
            ),
            min_score=threshold(
                "Lowest text score",
                DEFAULTS.pan.min_score,
                "Drops regions whose mean probability of being text is lower.",
            ),
        )
        st.subheader(DETECTOR_NAMES["boundary"])
        follow("boundary")
        dilate = switch(
            "Dilate boundaries",
            DEFAULTS.boundary.dilation > 0,
            "Thickens each boundary, closing the gaps through which neighbouring words merge.",
        )
        boundary = BoundarySettings(
            dilation=DEFAULTS.boundary.dilation * dilate,
            protect_small=switch(
                "Protect small regions",
                DEFAULTS.boundary.protect_small,
                "Spares small words that a thickened boundary would erase.",
            ),
            regrow=switch(
                "Grow regions back",
                DEFAULTS.boundary.regrow,
                "Gives each word back the rim that its boundary took.",
            ),
        )
        st.subheader("Reader")
        min_confidence = threshold(
            "Lowest letter confidence",
            DEFAULTS.min_confidence,
            "Leaves out words of whose letters the reader is, on average, less sure than this.",
        )
        settings = Settings(detector, DEFAULTS.reader, boundary, pan, min_confidence)
        st.button("Reset", on_click=_reset, disabled=settings == DEFAULTS)
    return settings


def _reset() -> None:
    st.session_state.switch_edition += 1
