"""Where photos come from: uploads, the camera and the bundled samples."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import streamlit as st

from core.images import find_images

from .page import literal
from .shelf import Photo, Shelf

SAMPLES = Path(__file__).resolve().parents[1] / "samples"


@dataclass(frozen=True)
class Choice:
    shown: Photo
    own: list[Photo]
    """Every file that the visitor gave, readable or not."""


@cache
def samples() -> dict[str, Photo]:
    """By title, which is the file's name without the number that orders it."""
    return {
        path.stem.partition("-")[2].replace("-", " ").capitalize(): Photo(
            f"sample:{path.name}", path.name, path.read_bytes()
        )
        for path in find_images([SAMPLES])
    }


def choose_photo(shelf: Shelf) -> Choice | None:
    """Draw the inputs and run new photos. None means that no file given could be read."""
    state = st.session_state
    state.setdefault("sample", next(iter(samples())))
    state.setdefault("shots", [])
    if state.pop("leave_samples", False):
        _leave_samples()
    uploading, picking = st.columns((2, 3), gap="medium")
    files = uploading.file_uploader(
        "Upload photos. They stay on this computer.",
        accept_multiple_files=True,
        key="files",
        on_change=_leave_samples,
    )
    with picking.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.pills("Or try a sample", list(samples()), key="sample")
        if st.button("Take a photo", icon=":material/photo_camera:"):
            _camera()
    own = [Photo(file.file_id, file.name, file.getvalue()) for file in files] + state.shots
    shelf.keep_only({photo.key for photo in (*own, *samples().values())})

    with st.container():
        _run_new(shelf, own)
        for photo in own:
            if error := shelf.errors[photo.key]:
                st.error(f"Could not read {literal(photo.name)}: {error}.")
        readable = [photo for photo in own if not shelf.errors[photo.key]]
        if state.sample or not own:
            shown = samples()[state.sample or next(iter(samples()))]
            if readable:
                st.button("Back to your photos", on_click=_leave_samples)
            return Choice(shown, own)
        return Choice(_pick(readable), own) if readable else None


def _run_new(shelf: Shelf, own: list[Photo]) -> None:
    new = [photo for photo in own if photo.key not in shelf.errors]
    slot = st.empty()
    for done, photo in enumerate(new):
        slot.progress(done / len(new), f"Reading photo {done + 1} of {len(new)}…")
        shelf.check(photo)
    slot.empty()
    if first := next((photo for photo in new if not shelf.errors[photo.key]), None):
        st.session_state.shown = first.key


def _pick(photos: list[Photo]) -> Photo:
    if len(photos) == 1:
        return photos[0]
    names, seen = {}, Counter[str]()
    for photo in photos:
        seen[photo.name] += 1
        names[photo.key] = photo.name + (f" ({seen[photo.name]})" if seen[photo.name] > 1 else "")
    key = st.selectbox(
        f"Show one of your {len(photos)} photos",
        list(names),
        format_func=names.__getitem__,
        key="shown",
        width=480,
    )
    return next(photo for photo in photos if photo.key == key)


def _leave_samples() -> None:
    st.session_state.sample = None


@st.dialog("Take a photo", width="medium")
def _camera() -> None:
    """In a dialog, so that the browser asks for the camera only when it is wanted."""
    shots = st.session_state.shots
    if shot := st.camera_input(
        "Point the camera at a sign", key=f"camera{len(shots)}", resolution="1080p"
    ):
        shots.append(Photo(shot.file_id, f"camera-{len(shots) + 1}.jpg", shot.getvalue()))
        st.session_state.leave_samples = True
        st.rerun()
