"""Where photos and their labels come from: uploads, the camera and the bundled samples.

What a visitor gives is moved out of the uploader, which forgets its files when the page changes.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core import LafitaError
from core.arrays import Polygon
from core.formats.folders import LABEL_SUFFIXES, label_names, read_labels, read_photos
from core.formats.labels import LabelledPhoto
from core.runtime.cards import SAMPLES

from .page import literal
from .shelf import Photo, Shelf


@dataclass(frozen=True)
class Choice:
    shown: Photo
    labelled: LabelledPhoto | None
    own: list[Photo]
    """Every photo that the visitor gave, readable or not."""
    focus: Polygon | None = None
    """A place in the photo that another page asked to be shown."""


@dataclass
class _Given:
    photos: list[Photo] = field(default_factory=list)
    labels: dict[str, LabelledPhoto | str] = field(default_factory=dict)
    """By the label file's name in lower case: what it holds, or why it could not be read."""
    shown: str | None = None
    sample: str | None = None
    chosen: bool = False
    """Whether the visitor chose the sample, and it is not just the page's own."""
    focus: tuple[str, Polygon] | None = None
    batches: int = 0
    """Each batch of files has an uploader of its own, so that the next starts empty."""


@cache
def _samples() -> dict[str, Choice]:
    """By title, which is the file's name without the number that orders it."""
    return {
        x.path.stem.partition("-")[2].replace("-", " ").capitalize(): Choice(
            Photo(f"sample:{x.path.name}", x.path.name, x.path.read_bytes()), x, []
        )
        for x in (*read_photos(SAMPLES), *read_photos(SAMPLES / "handwriting"))
    }


def bring(photo: Photo, labelled: LabelledPhoto | None, focus: Polygon) -> None:
    """Add a photo to the visitor's own, for the next page to show zoomed in on `focus`."""
    given = st.session_state.setdefault("given", _Given())
    given.photos = [*(other for other in given.photos if other.key != photo.key), photo]
    given.shown, given.sample, given.focus = photo.key, None, (photo.key, focus)
    if labelled:
        given.labels[label_names(Path(photo.name))[0]] = labelled
    st.session_state.picked_word = (photo.key, focus.mean(0))


def choose_photo(shelf: Shelf, sample: str = "Road sign") -> Choice | None:
    """Draw the inputs and open new photos. None means that no photo given could be read."""
    given = st.session_state.setdefault("given", _Given())
    if not given.photos:
        given.sample = (given.chosen and given.sample) or sample
    _draw_inputs(given)
    shelf.keep_only({x.key for x in (*given.photos, *(s.shown for s in _samples().values()))})
    with st.container():
        _open_new(shelf, given)
        _report_faults(shelf, given)
        readable = [photo for photo in given.photos if not shelf.errors[photo.key]]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            shown = _pick(readable, given) if readable and not given.sample else None
            if given.sample and readable:
                st.button("Back to your photos", on_click=setattr, args=(given, "sample", None))
            if shown:
                st.button("Remove this photo", on_click=given.photos.remove, args=(shown,))
            if len(given.photos) + len(given.labels) > bool(shown):
                st.button("Remove all your files", on_click=_remove_all, args=(given,))
    if given.sample:
        return replace(_samples()[given.sample], own=given.photos)
    if not shown:
        return None
    focus = given.focus[1] if given.focus and given.focus[0] == shown.key else None
    return Choice(shown, _labels_for(shown, given), given.photos, focus)


def _draw_inputs(given: _Given) -> None:
    state, key = st.session_state, f"files{given.batches}"
    uploading, picking = st.columns((2, 3), gap="medium")
    uploading.file_uploader(
        "Upload photos. They stay on this computer.",
        accept_multiple_files=True,
        key=key,
        help="To score the detectors, add a label file with the photo's name: ICDAR `.txt` "
        "or MSRA-TD500 `.gt`.",
        # Until the browser has the next uploader, this one still lists the files that were taken.
        on_change=lambda: _take(
            given, [(f.name, f) for f in state[key] if isinstance(f, UploadedFile)]
        ),
    )
    with picking.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        state.sample = given.sample
        st.pills(
            "Or try a sample",
            list(_samples()),
            key="sample",
            wrap=True,
            on_change=lambda: vars(given).update(sample=state.sample, chosen=True),
        )
        if st.button("Take a photo", icon=":material/photo_camera:"):
            _camera(given)


def _take(given: _Given, files: list[tuple[str, UploadedFile]]) -> None:
    given.batches += 1
    for name, file in files:
        if name.lower().endswith(LABEL_SUFFIXES):
            try:
                given.labels[name.lower()] = read_labels(Path(), Path(name), file.getvalue())
            except LafitaError as error:
                given.labels[name.lower()] = str(error)
        else:
            given.photos.append(Photo(file.file_id, name, file.getvalue()))
            given.sample = None
        context: Any = get_script_run_ctx()  # Streamlit's copy would outlive a removed photo.
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def _remove_all(given: _Given) -> None:
    given.photos, given.labels = [], {}


def _open_new(shelf: Shelf, given: _Given) -> None:
    new = [photo for photo in given.photos if photo.key not in shelf.errors]
    slot = st.empty()
    for done, photo in enumerate(new):
        slot.progress(done / len(new), f"Opening photo {done + 1} of {len(new)}…")
        shelf.check(photo)
    slot.empty()
    given.shown = next((photo.key for photo in new if not shelf.errors[photo.key]), given.shown)


def _report_faults(shelf: Shelf, given: _Given) -> None:
    for photo in given.photos:
        if error := shelf.errors[photo.key]:
            st.error(f"Could not read {literal(photo.name)}: {error}.")
    wanted = {name for photo in given.photos for name in label_names(Path(photo.name))}
    for name, labels in given.labels.items():
        if isinstance(labels, str):
            st.error(f"Could not read the labels in {literal(labels)}")
        elif name not in wanted:
            st.warning(f"The labels in {literal(name)} need a photo of the same name.")


def _labels_for(photo: Photo, given: _Given) -> LabelledPhoto | None:
    found = (given.labels.get(name) for name in label_names(Path(photo.name)))
    return next((labels for labels in found if isinstance(labels, LabelledPhoto)), None)


def _pick(photos: list[Photo], given: _Given) -> Photo:
    by_key = {photo.key: photo for photo in photos}
    shown = by_key.get(given.shown or "", photos[0])
    names, seen = {}, Counter[str]()
    for photo in photos:
        seen[photo.name] += 1
        names[photo.key] = photo.name + (f" ({seen[photo.name]})" if seen[photo.name] > 1 else "")
    st.session_state.shown = shown.key
    st.selectbox(
        f"Show one of your {len(photos)} photos" if len(photos) > 1 else "Your photo",
        list(names),
        format_func=names.__getitem__,
        key="shown",
        on_change=lambda: setattr(given, "shown", st.session_state.shown),
        width=420,
    )
    return shown


@st.dialog("Take a photo", width="medium")
def _camera(given: _Given) -> None:
    """In a dialog, so that the browser asks for the camera only when it is wanted."""
    key = f"camera{given.batches}"
    if shot := st.camera_input("Point the camera at a sign", key=key, resolution="1080p"):
        _take(given, [(f"camera-{given.batches + 1}.jpg", shot)])
        st.rerun()
