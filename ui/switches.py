"""The Read page's sidebar: the switches that change most. The detectors' pages have them all."""

import streamlit as st

from core import Lafita, Settings
from core.settings import READERS

from .controls import DETECTOR_NAMES, control, current, whole_settings

BEAM_SEARCH = (
    "Beam search: where the image supports several readings of a word, the commoner word wins. "
    "Numbers are never changed."
)
_SWITCHES = {
    "pan": {
        "aggregate": "Pixel aggregation: each word's shrunken kernel grows until it fills the "
        "text map. Without it, only the middle of each word is read.",
        "embedding_test": "A growing kernel refuses pixels that the network assigns to another "
        "word.",
    },
    "boundary": {
        "dilate": "Thickens each boundary, closing the gaps through which neighbours merge.",
        "protect_small": "Spares small words that a thickened boundary would erase.",
        "regrow": "Gives each word back the rim that its boundary took.",
    },
}


def choose_settings(lafita: Lafita) -> Settings:
    settings, decoders = current(lafita), lafita.detector.architecture.decoders
    with st.sidebar:
        control("detector", options=decoders)
        for detector in decoders:
            st.subheader(DETECTOR_NAMES[detector])
            if detector != settings.detector:
                st.caption("These change the panels. Choose it above to change the text too.")
            for name, explanation in _SWITCHES[detector].items():
                control(f"{detector}.{name}", help=explanation)
        st.subheader("Reader")
        control("reader", options=READERS)
        control("beam_search", help=BEAM_SEARCH)
        control(
            "min_confidence",
            help="Leaves out words whose letters are, on average, less sure than this.",
        )
        whole_settings(lafita, settings)
    return settings
