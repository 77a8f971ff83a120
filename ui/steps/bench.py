"""Lays out a detector's page: its network's outputs, then a card for each step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import Lafita, Settings
from core.postprocess.trace import Maps
from core.settings import DetectorName

from ..controls import changes, control, current, whole_settings
from ..shelf import visitor_shelf
from ..sources import choose_photo
from ..viewer import Probe, Viewer
from .score_table import scores_html
from .step import Run, Step

CARDS_IN_A_ROW = 3


class Bench:
    """Draws the photo chooser and the sidebar, and stops the page if there is nothing to show."""

    def __init__(
        self, lafita: Lafita, detector: DetectorName, values: Callable[[Maps], list[Probe]]
    ) -> None:
        if detector not in lafita.detector.architecture.decoders:
            st.info("The weights in use do not have this detector.")
            st.stop()
        self._detector, shelf = detector, visitor_shelf(lafita)
        settings = replace(current(lafita), detector=detector)
        scores = st.sidebar.container()
        with st.sidebar:
            compared = self._sidebar(lafita, settings)
        if (choice := choose_photo(shelf)) is None:
            st.stop()
        opened = shelf.open(choice.shown)
        self.runs = {name: Run(opened.analysis, s, choice.labelled) for name, s in compared.items()}
        height, width = opened.analysis.pixels.shape[:2]
        self._viewer = Viewer(choice.shown.key, (width, height), opened.preview, choice.focus)
        for name, run in self.runs.items():
            self._viewer.share_values(name, values(run.maps))
        scores.subheader("Scores on this photo")
        if choice.labelled:
            scores.html(scores_html(self.runs))
        else:
            scores.caption("Upload a label file with the photo's name to see them.")

    def distinct_maps(self) -> dict[str, Run]:
        """The runs, or only the current one if they differ in nothing that the network sees."""
        same = len({run.settings.input_size for run in self.runs.values()}) == 1
        return {"Current": self.runs["Current"]} if same else self.runs

    def show_outputs(self, outputs: Sequence[Step]) -> None:
        st.subheader("What the network saw")
        st.caption(
            "Point at any picture for its values. Drag to zoom them all, hold Shift to pan, and "
            "double-click to zoom out. A cell is one point of these maps."
        )
        runs = self.distinct_maps()
        for name, run in runs.items():
            for column, step in zip(st.columns(len(outputs)), outputs, strict=True):
                with column:
                    which = f" ({name.lower()})" if len(runs) > 1 else ""
                    st.html(f'<b>{step.title}{which}</b><p class="purpose">{step.purpose}</p>')
                    self._viewer.show(step.draw(run), step.title, name)

    def show_steps(self, steps: Sequence[Step]) -> None:
        st.subheader("From maps to words")
        for number, (step, place) in enumerate(zip(steps, self._places(), strict=False), 1):
            with place.container(border=True, height="stretch", key=f"step-{number}"):
                self._card(number, step)

    def _places(self) -> Iterator[DeltaGenerator]:
        while True:
            yield from st.columns(CARDS_IN_A_ROW if len(self.runs) == 1 else 1)

    def _card(self, number: int, step: Step) -> None:
        comparing = len(self.runs) > 1
        if comparing:
            words, *pictures = st.columns((2, 3, 3))
            sliders = words
        else:
            words, sliders = st.container(gap="xsmall"), None
            pictures = [st.container()]
        title, own = (
            f"{number}\\. {step.title}",
            getattr(self.runs["Current"].settings, self._detector),
        )
        with words.container(key=f"title-{number}"):
            if step.switch:
                control(f"{self._detector}.{step.switch}", title)
            else:
                st.markdown(title)
        words.html(f'<p class="purpose{"" if comparing else " even"}">{escape(step.purpose)}</p>')
        for place, (name, run) in zip(pictures, self.runs.items(), strict=True):
            with place:
                if comparing:
                    st.caption(name)
                self._viewer.show(step.draw(run), step.title, name)
        with sliders or st.container():
            for parameter in step.parameters:
                off = bool(step.switch and not getattr(own, step.switch))
                control(f"{self._detector}.{parameter}", disabled=off)

    def _sidebar(self, lafita: Lafita, settings: Settings) -> dict[str, Settings]:
        """The settings to show, by name."""
        state = st.session_state
        st.subheader("Settings")
        control(
            "input_size",
            help="The photo's shorter side as the network sees it, in pixels. Auto starts from 0.7 "
            "megapixels and adapts to the text. A change runs the network again.",
        )
        control("min_confidence")
        whole_settings(lafita, settings)
        st.subheader("Compare")
        if not (pinned := state.get("pinned")):
            st.button("Pin these settings", on_click=state.update, kwargs={"pinned": settings})
            st.caption("Then change anything, and see both side by side.")
            return {"Current": settings}
        st.button("Stop comparing", on_click=state.update, kwargs={"pinned": None})
        pinned = replace(pinned, detector=self._detector)
        listed = (
            f"- {change}"
            for name, change in changes(pinned, settings).items()
            if name.rpartition(".")[0] in ("", self._detector)
        )
        st.caption("\n".join(listed) or "Nothing differs from the pinned settings yet.")
        return {"Pinned": pinned, "Current": settings}
