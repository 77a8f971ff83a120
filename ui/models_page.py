"""The parts of the Models page: cards, speeds and scores."""

import re
import time
from collections.abc import Callable
from dataclasses import astuple
from html import escape

import numpy as np
import streamlit as st

from core import Lafita
from core.handwriting.close_ups import BATCH
from core.images import load_image
from core.inspection import strip_of
from core.runtime.architectures import CLOSE_UP_SIDE
from core.runtime.cards import SAMPLES, Card, ModelName, weights_path
from core.runtime.device_names import is_cpu
from core.runtime.readers import MODEL_OF

BENCHMARKS = SAMPLES.with_name("docs") / "benchmarks.md"
TITLES: dict[ModelName, tuple[str, str]] = {
    "detector": (
        "Detector",
        "Finds words, with the PAN++ and three-class decoders on one backbone.",
    ),
    "reader": (
        "Default reader",
        "Reads Arabic and English, with a CTC head and a Transformer decoder.",
    ),
    "patch-reader": ("Patch Transformer", "Reads from 16×16 patches, with no convolution."),
    "pan-heads": ("PAN++ heads", "Read the detector's own features, as an LSTM and as a BiLSTM."),
    "handwriting": ("BGE-YOLO", "Boxes and names handwritten Chinese characters."),
    "close-up": ("Close-up reader", "Names each of BGE-YOLO's boxes again, from its own pixels."),
}
TERMS = (
    "Lafita's code is under the MIT licence. **The shipped weights are for non-commercial research "
    "only**, because they follow the terms of their training data, which each card lists."
)


def show_cards(lafita: Lafita) -> None:
    times = st.session_state.setdefault(f"times {lafita.weights}", {})
    device = "the CPU" if is_cpu(lafita.device) else "CUDA"
    if st.button(f"Time each model on this computer ({device})"):
        with st.spinner("Timing the models"):
            times.update({model: _time(lafita, model) for model in TITLES})
    for model, (title, purpose) in TITLES.items():
        card = lafita.library.card(model)
        megabytes = weights_path(lafita.library.folder_of(model), model).stat().st_size / 1e6
        facts = [f"{megabytes:.1f} MB", f"runs on {device}", *[times.get(model)] * (model in times)]
        with st.expander(f"**{title}** · {' · '.join(facts)}"):
            st.html(f"<p>{purpose}</p>{_card_html(card)}")


def _time(lafita: Lafita, model: ModelName) -> str:
    sign = load_image(SAMPLES / "1-road-sign.jpg")
    if model == "detector":
        return f"{_milliseconds(lambda: lafita.analyse(sign).maps()):.0f} ms a sample photo"
    if model == "handwriting":
        note = load_image(next((SAMPLES / "handwriting").glob("*.jpg")))
        return f"{_milliseconds(lambda: lafita.read_handwriting(note)):.0f} ms a sample note"
    if model == "close-up":
        run, boxes = lafita.library.model(model).run, np.ones((BATCH, *[CLOSE_UP_SIDE] * 2), "u1")
        return f"{_milliseconds(lambda: run(boxes, ['chances'])) / BATCH:.1f} ms a box"
    reader = lafita.reader(next(name for name, owner in MODEL_OF.items() if owner == model))
    words = [strip_of(word) for word in lafita.read(sign).words]
    return f"{_milliseconds(lambda: reader.read(sign, words)) / len(words):.1f} ms a word"


def _milliseconds(job: Callable[[], object]) -> float:
    """Of a second run, since the first loads the model."""
    job()
    start = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - start)


def _card_html(card: Card) -> str:
    def table(rows: list[tuple[str, ...]]) -> str:
        cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
        return f'<table class="card"><tr>{"</tr><tr>".join(cells)}</tr></table>'

    scores = [
        (folder, ", ".join(f"{name.replace('_', ' ')} {value:g}" for name, value in found.items()))
        for folder, found in card.scores.items()
    ]
    trained = (
        f"{card.training_minutes:,.0f} minutes and {card.training_samples:,} samples, "
        f"on {'; '.join(card.training_devices)}"
    )
    return (
        f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in card.notes)}</ul>"
        f"{table([('Training', trained), *scores, ('SHA-256', card.sha256)])}"
        f"<b>Training data and its terms</b>{table(list(map(astuple, card.training_data)))}"
    )


def show_scores() -> None:
    """The manual's own tables, so that each figure stands in one place."""
    text = re.sub(
        r"```.*?```\n|\]\([^)]*\)|\[(?=[^\]]*\]\()",
        "",
        BENCHMARKS.read_text("utf-8"),
        flags=re.DOTALL,
    )
    opening, *sections = text.split("\n## ")
    st.markdown(opening.partition("\n")[2])
    for title, _, body in (section.partition("\n") for section in sections):
        if title in ("Photos", "Readers", "Handwriting", "Peers"):
            st.subheader(title)
            st.markdown(body.partition("\n### ")[0])
