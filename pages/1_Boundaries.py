"""The Boundaries page: the three-class segmenter, a step at a time."""

import streamlit as st

from ui.page import set_up
from ui.steps import boundary_steps
from ui.steps.bench import Bench

lafita = set_up(
    "Boundaries",
    "Words that touch merge in a plain text mask. The **three-class segmenter** also predicts "
    "each word's boundary, thickens it to cut the words apart, and then grows each one back.",
)
bench = Bench(lafita, "boundary", boundary_steps.values)
bench.show_outputs(boundary_steps.OUTPUTS)
bench.show_steps(boundary_steps.STEPS)

st.subheader("Attention")
st.caption(
    "Two modules pool the photo's features over four spans. Space-channel attention then weighs "
    "each channel for this photo: 0 silences it, and 1 passes it whole."
)
for name, run in bench.distinct_maps().items():
    boundary_steps.show_attention(run, name)
