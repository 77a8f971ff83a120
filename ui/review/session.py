"""What one tab is reviewing: the collection, the run, the view, and the work in hand."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import UUID, uuid4

import streamlit as st

from core import Lafita, LafitaError
from core.arrays import Pixels, Polygon
from core.home import weights_name
from core.images import load_image
from core.review import runs
from core.review.desk import Desk
from core.review.findings import Case
from core.review.runs import Run, Worker
from core.review.store import Collection, Store, StoredPhoto
from core.settings import DEFAULTS

from ..controls import changes, current
from ..page import models
from ..pictures import jpeg, reduced

T = TypeVar("T")
NEW = 0
PHOTO_SIDE = 2400


@dataclass
class Work:
    """Places to go through in the editor, each a photo and an outline in it."""

    kind: str
    places: Sequence[tuple[int, Polygon | None]]
    cases: Sequence[Case] = ()
    """The failure at each place, if they are failures."""
    position: int = 0
    move: UUID = field(default_factory=uuid4)
    """Changes whenever the editor should select something: the place, or `detour`."""
    detour: tuple[int, Polygon | None] | None = None
    """Somewhere else to show, after an undo or a new region."""

    @property
    def place(self) -> tuple[int, Polygon | None]:
        return self.detour or self.places[self.position]

    def go(self, position: int) -> None:
        self.position, self.detour, self.move = position, None, uuid4()

    def show(self, photo: int, polygon: Polygon | None) -> None:
        self.detour, self.move = (photo, polygon), uuid4()


@dataclass
class Session:
    store: Store
    desk: Desk
    lafita: Lafita
    run: Run = field(init=False)
    runs: list[Run] = field(default_factory=list)
    chosen_run: int | None = None
    view: str | None = None
    work: Work | None = None
    reading: bool = False
    """Whether to go on reading the run's unread photos."""
    notices: list[tuple[Callable[[str], Any], str]] = field(default_factory=list)
    _opened: tuple[int, Pixels, str] | None = None

    @property
    def collection(self) -> Collection:
        return self.run.collection

    def opened(self, photo: StoredPhoto) -> tuple[Pixels, str]:
        """Its pixels and its preview. The last photo is kept, since most edits stay in one."""
        if not self._opened or self._opened[0] != photo.id:
            pixels = load_image(self.store.file(photo))
            self._opened = (photo.id, pixels, jpeg(reduced(pixels, PHOTO_SIDE)))
        return self._opened[1:]

    def worker(self, run: Run) -> Worker:
        try:
            return Worker(self.store, run, models(run.weights))
        except LafitaError:
            return Worker(self.store, run, None)

    def catch_up(self, run: Run, unread: bool = False) -> None:
        """Score the photos whose labels changed and, if asked, read those that are unread."""
        photos = (runs.unread(self.store, run) if unread else []) + runs.outdated(self.store, run)
        worker = self.worker(run) if photos else None
        for photo in progress(photos, "Reading photo" if unread else "Scoring corrected photo"):
            assert worker
            worker.work_on(photo)

    def start(self, collection: Collection) -> None:
        """Turn to the run of the current models and settings, and read what it has not."""
        self.chosen_run = runs.start_run(
            self.store, collection, self.lafita, current(self.lafita)
        ).id
        self.reading, self.work = True, None
        st.query_params["collection"] = str(collection.id)

    def begin(self, work: Work) -> None:
        self.work = work

    def choose_view(self, views: Mapping[str, T]) -> T | None:
        state = st.session_state
        if self.view is None:
            query = "SELECT max(labelled) FROM photos WHERE collection = ?"
            self.view = "Scores" if self.store.value(query, self.collection.id) else "Queue"

        def change() -> None:
            self.view, self.work = state.review_view or self.view, None

        state.review_view = self.view
        st.segmented_control(
            "View", list(views), key="review_view", on_change=change, label_visibility="collapsed"
        )
        return views.get(self.view)


def open_session(
    lafita: Lafita, show_import: Callable[[Session, Collection | None], None]
) -> Session | None:
    """Draw the sidebar. None means that no collection is chosen, and the import form is up."""
    state = st.session_state
    if "review" not in state:
        state.review = Session(store := Store(), Desk(store), lafita)
    session: Session = state.review
    session.lafita = lafita
    with st.container():
        while session.notices:
            show, text = session.notices.pop(0)
            show(text)
    if not (collection := _choose_collection(session)):
        show_import(session, None)
        return None
    _choose_run(session, collection)
    with st.container():
        _read_on(session)
    return session


def _choose_collection(session: Session) -> Collection | None:
    """The choice is kept in the address, so that it outlasts a reload."""
    state, known = st.session_state, {c.id: c for c in session.store.collections()}
    if not known:
        return None
    asked = st.query_params.get("collection", str(state.get("last_collection")))
    chosen = next((number for number in (NEW, *known) if str(number) == asked), max(known))
    state.collection = state.last_collection = chosen

    def change() -> None:
        st.query_params["collection"] = str(state.collection)
        session.view = session.work = None

    st.sidebar.selectbox(
        "Collection",
        [*known, NEW],
        format_func=lambda number: known[number].name if number else "New collection…",
        key="collection",
        on_change=change,
    )
    return known.get(chosen)


def _choose_run(session: Session, collection: Collection) -> None:
    state, settings = st.session_state, current(session.lafita)
    if not runs.runs_of(session.store, collection):
        runs.start_run(session.store, collection, session.lafita, settings)
    session.runs = runs.runs_of(session.store, collection)
    by_id = {run.id: run for run in session.runs}
    present = runs.find_run(session.store, collection, session.lafita, settings)
    session.run = by_id.get(session.chosen_run or 0) or present or session.runs[-1]
    owner = "SELECT collection FROM photos WHERE id = ?"
    if session.work and session.store.value(owner, session.work.place[0]) != collection.id:
        session.work = None
    state.run = session.run.id
    with st.sidebar:
        st.selectbox(
            "Results of",
            list(by_id),
            format_func=lambda number: run_name(by_id[number], session.runs),
            key="run",
            on_change=lambda: vars(session).update(chosen_run=state.run, work=None),
        )
        st.caption("\n".join(f"- {c}" for c in changes(DEFAULTS, session.run.settings).values()))
        if not present:
            st.button(
                "Read with the current models and settings",
                on_click=session.start,
                args=(collection,),
            )


def _read_on(session: Session) -> None:
    if not (left := len(runs.unread(session.store, session.run))):
        session.reading = False
    elif session.reading:
        slot = st.empty()
        slot.button("Pause", on_click=setattr, args=(session, "reading", False))
        session.catch_up(session.run, unread=True)
        session.reading = False
        slot.empty()
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"{left:,} of these photos have not been read yet.")
            st.button(
                "Read them", on_click=setattr, args=(session, "reading", True), type="primary"
            )


def run_name(run: Run, among: Sequence[Run]) -> str:
    changed = list(changes(DEFAULTS, run.settings).values())
    settings = (
        changed[0] if len(changed) == 1 else f"{len(changed)} changes" if changed else "defaults"
    )
    return f"{among.index(run) + 1}. {weights_name(run.weights)}, {settings}"


def progress(items: Sequence[T], doing: str) -> Iterator[T]:
    slot = st.empty()
    for done, item in enumerate(items):
        slot.progress(done / len(items), f"{doing} {done + 1:,} of {len(items):,}…")
        yield item
    slot.empty()


def paged(items: Sequence[T], size: int, key: str) -> Sequence[T]:
    """Draw the page turner, and give that page's items."""
    state, last = st.session_state, max((len(items) - 1) // size, 0)
    page = state[key] = min(state.get(key, 0), last)
    if last:
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, step, end in (("Previous page", -1, 0), ("Next page", 1, last)):
                st.button(
                    label, disabled=page == end, on_click=state.update, args=({key: page + step},)
                )
            st.caption(f"Page {page + 1:,} of {last + 1:,}")
    return items[page * size : (page + 1) * size]
