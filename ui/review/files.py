"""Brings photos into a collection, writes it out, and deletes it."""

import io
import re
import shlex
import tempfile
import zipfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import streamlit as st

from core import LafitaError
from core.formats.delivery import unpacked
from core.formats.folders import FORMATS, write_folder
from core.formats.labels import LabelledPhoto
from core.review import findings, importing
from core.review.exporting import labelled_photos
from core.review.store import Collection, Subject

from ..page import literal
from .session import Session, progress

MOST_FAULTS = 20
LARGEST_DOWNLOAD = 500_000_000
_SUBJECTS: dict[Subject | None, str] = {
    None: "Tell from the labels",
    "photo": "Arabic and English",
    "handwriting": "Chinese handwriting",
}


def show(session: Session) -> None:
    adding, writing = st.columns(2, gap="large")
    with adding:
        show_import(session, session.collection)
        if faults := findings.unreadable(session.store, session.run):
            st.warning(_listed("These photos could not be read:", faults))
    with writing:
        _show_export(session)
        _show_teaching(session)
        st.subheader("Delete")
        with st.popover("Delete this collection"):
            st.write(
                "Its corrections and its copies of the photos go for good. Your own files stay."
            )
            if st.button("Delete for good", type="primary"):
                session.store.delete(session.collection)
                session.view = None
                st.rerun()


def show_import(session: Session, collection: Collection | None) -> None:
    state = st.session_state
    st.subheader("Add photos" if collection else "Start a collection")
    with st.form(f"import{state.get('imports', 0)}", border=False, width=720):
        name = "" if collection else st.text_input("Name", "My photos", max_chars=80)
        uploads = st.file_uploader(
            "Photos, label files or zips. They stay on this computer.",
            accept_multiple_files=True,
            help="Labels are optional. They may be ICDAR text, MSRA-TD500, CTW1500, PPOCRLabel, "
            "Label Studio, LabelMe, X-AnyLabeling, COCO or YOLO.",
        )
        folder = st.text_input("Or a folder or zip on this computer", placeholder="Its full path")
        task = (
            None
            if collection
            else st.radio(
                "They show", _SUBJECTS, format_func=_SUBJECTS.__getitem__, horizontal=True
            )
        )
        if not st.form_submit_button("Import", type="primary"):
            return
    paths = [_typed_path(folder)] if folder.strip() else []
    with unpacked(paths, ((file.name, file) for file in uploads)) as delivery:
        collection = collection or session.store.create(name, task or delivery.task)
        receipt = importing.add(
            session.store, collection, delivery, partial(progress, doing="Copying photo")
        )
    session.notices.append((st.success, str(receipt)))
    if receipt.faults:
        session.notices.append(
            (st.warning, _listed("Some files were passed over:", receipt.faults))
        )
    state.imports, session.view = state.get("imports", 0) + 1, None
    session.start(collection)
    st.rerun()


def _typed_path(text: str) -> Path:
    """File managers put quotes around a path that is copied."""
    path = Path(text.strip().strip("\"'")).expanduser()
    if not path.is_absolute():
        raise LafitaError(f"{path} is not a full path")
    return path


def _listed(heading: str, faults: Sequence[str]) -> str:
    more = [f"- and {len(faults) - MOST_FAULTS:,} more"] * (len(faults) > MOST_FAULTS)
    return "\n".join([heading, *(f"- {literal(fault)}" for fault in faults[:MOST_FAULTS]), *more])


def _show_export(session: Session) -> None:
    st.subheader("Export")
    form = st.selectbox("Format", FORMATS, format_func=lambda name: FORMATS[name].title)
    if FORMATS[form].loses:
        st.caption(f"It cannot hold {FORMATS[form].loses}.")
    guesses = st.toggle(
        "Include predictions that no one has checked",
        help="Off, a photo without labels or checked words is left out, and in one that is partly "
        "checked the other words are marked as ignored.",
    )
    store, collection, run = session.store, session.collection, session.run.id
    stem = re.sub(r"[^\w -]", "_", f"{collection.name}-{form}")

    def photos() -> list[LabelledPhoto]:
        return list(labelled_photos(store, collection, run, guesses))

    size = sum(store.file(photo).stat().st_size for photo in store.photos(collection))
    if size <= LARGEST_DOWNLOAD or form == "csv":
        st.download_button(
            "Download a zip",
            lambda: _zipped(photos(), form, stem),
            f"{stem}.zip",
            on_click="ignore",
            icon=":material/download:",
        )
    with (
        st.form("export", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        folder = st.text_input(
            "Write to a new folder on this computer", placeholder="Its full path"
        )
        wanted = st.form_submit_button("Write")
    if wanted:
        write_folder(
            out := _typed_path(folder), progress(chosen := photos(), "Writing photo"), form
        )
        st.success(f"Wrote the labels of {len(chosen):,} photos to {literal(str(out))}")


def _zipped(photos: list[LabelledPhoto], form: str, stem: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="lafita-") as scratch:
        write_folder(out := Path(scratch, stem), photos, form)
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for path in sorted(out.iterdir()):
                archive.write(path, f"{stem}/{path.name}")
    return content.getvalue()


def _show_teaching(session: Session) -> None:
    st.subheader("Teach")
    st.caption(
        "This command fine-tunes on the labels and corrections here. The new models then "
        "appear in the sidebar, and **Compare** shows what they fixed and broke."
    )
    st.code(f"lafita teach {shlex.quote(session.collection.name)}", "sh")
