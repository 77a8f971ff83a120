"""The SQLite database of collections, and the folder that holds their photos."""

import json
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np

from ..arrays import Polygon
from ..errors import LafitaError
from ..formats.labels import to_numbers
from ..home import home

VERSION = 1
MAX_NAME = 80

Subject: TypeAlias = Literal["photo", "handwriting"]


@dataclass(frozen=True)
class Collection:
    id: int
    name: str
    task: Subject


@dataclass(frozen=True)
class StoredPhoto:
    id: int
    collection: int
    name: str
    sha256: str
    width: int
    height: int
    labelled: bool
    whole_lines: bool
    revision: int


class Store:
    """Threads may share one, and several processes may open the same folder."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home() / "review"
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        self._path, self._lock = self.folder / "review.sqlite3", threading.RLock()
        with self._wording_faults():
            self._db = sqlite3.connect(
                self._path, 30, isolation_level=None, check_same_thread=False
            )
            self._db.row_factory = sqlite3.Row
            if (version := self.value("PRAGMA user_version")) > VERSION:
                raise LafitaError(
                    f"{self._path} has version {version}, from a later release of Lafita"
                )
            for pragma in ("auto_vacuum=FULL", "journal_mode=WAL") * (not version):
                self._db.execute(f"PRAGMA {pragma}")
            for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
                self._db.execute(f"PRAGMA {pragma}")
        if not version:
            self._create_tables()

    def _create_tables(self) -> None:
        schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
        with self.writing():
            if not self.value("PRAGMA user_version"):  # Another process may have been first.
                for statement in schema.split(";\n"):
                    self._db.execute(statement)
                self._db.execute(f"PRAGMA user_version={VERSION}")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of what is written inside reaches the disk, or none of it."""
        with self._lock, self._wording_faults(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _wording_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise LafitaError(f"cannot use {self._path}: {error}") from None

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._lock, self._wording_faults():
            return self._db.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        return next((row[0] for row in self.rows(query, *values)), None)

    def insert(self, table: str, fields: Mapping[str, object]) -> int:
        columns, marks = ", ".join(fields), ", ".join("?" * len(fields))
        with self._lock:
            query = f"INSERT INTO {table} ({columns}) VALUES ({marks})"
            return self._db.execute(query, tuple(fields.values())).lastrowid or 0

    def collections(self) -> list[Collection]:
        return [Collection(**row) for row in self.rows("SELECT * FROM collections ORDER BY name")]

    def find(self, name: str) -> Collection | None:
        return next((c for c in self.collections() if c.name == _tidy(name)), None)

    def collection(self, name: str) -> Collection:
        if found := self.find(name):
            return found
        known = ", ".join(c.name for c in self.collections()) or "none yet"
        raise LafitaError(f"there is no collection called {name} (collections: {known})")

    def create(self, name: str, task: Subject) -> Collection:
        if not 0 < len(name := _tidy(name)) <= MAX_NAME:
            raise LafitaError(f"a collection needs a name of 1 to {MAX_NAME} characters")
        with self.writing():
            if self.find(name):
                raise LafitaError(f"there is already a collection called {name}")
            return Collection(self.insert("collections", {"name": name, "task": task}), name, task)

    def delete(self, collection: Collection) -> None:
        """With its copies of the photos, and every correction."""
        with self.writing():
            self.rows("DELETE FROM collections WHERE id = ?", collection.id)
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.rmtree(self.folder_of(collection.id), ignore_errors=True)

    def folder_of(self, collection: int) -> Path:
        return self.folder / str(collection)

    def photos(self, collection: Collection) -> list[StoredPhoto]:
        rows = self.rows("SELECT * FROM photos WHERE collection = ? ORDER BY id", collection.id)
        return [StoredPhoto(**row) for row in rows]

    def photo(self, number: int) -> StoredPhoto:
        for row in self.rows("SELECT * FROM photos WHERE id = ?", number):
            return StoredPhoto(**row)
        raise LafitaError("this photo's collection has been deleted")

    def file(self, photo: StoredPhoto) -> Path:
        """The photo as it was given. Files are named by their hash, never by a user's text."""
        return self.folder_of(photo.collection) / photo.sha256

    def close(self) -> None:
        self._db.close()


def pack(polygon: Polygon) -> str:
    return json.dumps(to_numbers(polygon), separators=(",", ":"))


def unpack(text: str) -> Polygon:
    return np.array(json.loads(text), np.float32)


def _tidy(name: str) -> str:
    return " ".join(name.encode(errors="replace").decode().split())
