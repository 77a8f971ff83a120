"""Download buttons. Each file is made only when its button is pressed."""

import re
from collections.abc import Callable, Iterator

import streamlit as st

from core import Analysis, ImageError, Result
from core.arrays import Pixels
from core.export import annotated_picture, headed_text, json_line, to_jpeg

from .shelf import Photo, Shelf


def offer_photo(name: str, pixels: Pixels, result: Result, kind: str = "") -> None:
    """`kind` ends the files' names, where a page offers two results."""
    stem = re.sub(r"[^\w -]", "_", name.rpartition(".")[0] or name) + kind
    with st.container(horizontal=True):
        _button("Text", f"{stem}.txt", lambda: result.text + "\n")
        _button("JSON", f"{stem}.json", lambda: json_line(name, result) + "\n")
        _button("Picture", f"{stem}-read.jpg", lambda: to_jpeg(annotated_picture(pixels, result)))


def offer_all(photos: list[Photo], shelf: Shelf, read: Callable[[Analysis], Result]) -> None:
    def outcomes() -> Iterator[tuple[str, Result | ImageError]]:
        for photo in photos:
            error = shelf.errors.get(photo.key)
            yield photo.name, error or read(shelf.open(photo).analysis)

    def text() -> str:
        return "\n".join(headed_text(n, r) for n, r in outcomes() if isinstance(r, Result))

    def json_lines() -> str:
        return "".join(json_line(*outcome) + "\n" for outcome in outcomes())

    with st.container(horizontal=True):
        _button("All as text", "lafita.txt", text)
        _button("All as JSON Lines", "lafita.jsonl", json_lines)


def _button(label: str, file_name: str, make: Callable[[], str | bytes]) -> None:
    st.download_button(
        label,
        make,
        file_name,
        key=f"{label} {file_name}",
        on_click="ignore",
        icon=":material/download:",
    )
