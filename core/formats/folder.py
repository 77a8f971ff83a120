"""A folder's images and other files, found whatever the letter case of their names."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..errors import ImageError, LafitaError
from ..images import find_images
from .labels import LabelledPhoto, read_text

PARTS = ("images", "labels", "annotations", "crop_img")
"""Subfolders that belong to their parent, as several tools lay a data set out."""
_MALFORMED = (ValueError, TypeError, IndexError, AttributeError, OverflowError, RecursionError)


class Folder:
    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise LafitaError(f"{root}: no such folder")
        self.root = root
        places = [
            root,
            *(p for p in sorted(root.iterdir()) if p.name.lower() in PARTS and p.is_dir()),
        ]
        self.images = list(find_images(places))
        self.files = {
            path.name.lower(): path
            for place in reversed(places)
            for path in place.iterdir()
            if not path.name.startswith(".")
        }
        self.faults: list[str] = []
        self._images = {path.name.lower(): path for path in self.images}
        self._images |= {path.name: path for path in self.images}

    def image(self, address: str) -> Path:
        """The image that a path or a URL from another computer ends in."""
        name = re.split(r"[/\\]", address)[-1]
        plain = re.split(r"[/\\=]", unquote(address))[-1]
        # Label Studio puts eight hexadecimal digits before an upload's name.
        for form in (name, plain, re.sub("^[0-9a-f]{8}-", "", plain)):
            if found := self._images.get(form) or self._images.get(form.lower()):
                return found
        raise ValueError(f"there is no image called {name}")

    def beside_images(
        self, names: Callable[[str], list[str]], read: Callable[[Path, Path], LabelledPhoto]
    ) -> list[LabelledPhoto]:
        """`read(image, file)` for each image that has a file with one of `names(stem)`."""
        photos = []
        for image in self.images:
            if file := next(filter(None, map(self.files.get, names(image.stem.lower()))), None):
                with self.noting(file):
                    photos.append(read(image, file))
        return photos

    @cached_property
    def documents(self) -> dict[Path, Any]:
        """The JSON files that belong to no one image."""
        own = {f"{image.stem.lower()}.json" for image in self.images}
        documents = {}
        for name, path in sorted(self.files.items()):
            if name.endswith(".json") and name not in own:
                with self.noting(path):
                    documents[path] = read_json(path)
        return documents

    @contextmanager
    def noting(self, place: object) -> Iterator[None]:
        """Note a fault in one file or record, and go on to the next."""
        try:
            yield
        except ImageError as error:
            self.faults.append(f"{place}: its image cannot be read: {error}")
        except LafitaError as error:
            self.faults.append(str(error))
        except KeyError as error:
            self.faults.append(f"{place}: {error} is missing")
        except (*_MALFORMED, OSError) as error:
            self.faults.append(f"{place}: {error}")


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise LafitaError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from None


def write_json(path: Path, document: Any) -> None:
    path.write_text(json.dumps(document, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
