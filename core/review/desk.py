"""One annotator's edits. Each is saved at once, checked against other tabs, and can be undone."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..arrays import Polygon
from ..errors import ConflictError, LafitaError
from ..geometry import bounds, corners
from ..strips import Strip, join_strips, strip_around
from ..text.order import direction_of
from .regions import Region, save_region, stored_regions, update_queue, working_regions
from .store import Store

Read: TypeAlias = Callable[[Polygon], str]

_LABEL_FIELDS = {"polygon", "text", "ignored"}


class Seen(NamedTuple):
    """A region as the annotator last saw it."""

    key: str
    version: int


@dataclass
class _Change:
    photo: int
    before: list[Region] = field(default_factory=list)
    completed: bool = False


class Desk:
    def __init__(self, store: Store) -> None:
        self._store, self._editor = store, uuid.uuid4().hex
        self._history: list[_Change] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def edit(self, run: int, photo: int, seen: Seen, **changes: Any) -> None:
        """A new outline, text or `ignored` also makes the region checked."""
        with self._changing(photo) as change:
            region = self._claim(run, photo, seen)
            checked: dict[str, Any] = {"status": "checked", "skipped": False}
            changes = (checked if changes.keys() & _LABEL_FIELDS else {}) | changes
            self._save(change, region, **changes)

    def draw(self, photo: int, polygon: Polygon, text: str) -> str:
        """Gives the new region's key."""
        with self._changing(photo) as change:
            return self._add(change, polygon, text)

    def split(self, run: int, photo: int, seen: Seen, point: Polygon, read: Read) -> str:
        """Cut a region across at the place nearest `point`. Gives the first part's key."""
        region = self._claim(run, photo, seen)
        strip, stations = strip_around(region.polygon), np.linspace(0.04, 0.96, 93)
        places = np.array([strip.part(at, at).spine[0] for at in stations])
        at = float(stations[np.square(places - point).sum(1).argmin()])
        parts, words = [strip.part(0, at).polygon, strip.part(at, 1).polygon], region.text.split()
        if direction_of(words) == "rtl":
            parts.reverse()
        texts = words if len(words) == 2 else list(map(read, parts))
        with self._changing(photo) as change:
            self._save(change, self._claim(run, photo, seen), status="deleted")
            keys = [self._add(change, *part, region) for part in zip(parts, texts, strict=True)]
        return keys[0]

    def merge(self, run: int, photo: int, pair: Sequence[Seen], read: Read) -> str:
        regions = [self._claim(run, photo, seen) for seen in pair]
        regions.sort(key=lambda region: region.polygon[:, 0].mean())
        polygon = _joined([strip_around(region.polygon) for region in regions])
        texts = [region.text for region in regions]
        texts = texts[::-1] if direction_of(texts) == "rtl" else texts
        # Typed text is kept, but a guess at the whole word beats two at its pieces.
        text = "".join(texts) if all(region.is_label for region in regions) else read(polygon)
        with self._changing(photo) as change:
            for seen in pair:
                self._save(change, self._claim(run, photo, seen), status="deleted")
            return self._add(change, polygon, text, regions[0])

    def complete(self, run: int, photo: int) -> None:
        """Accept all that is unchecked, and count the photo as fully labelled."""
        with self._changing(photo) as change:
            for region in working_regions(self._store, run, photo):
                if not region.is_label:
                    self._save(change, region, status="checked", skipped=False)
            change.completed = not self._store.photo(photo).labelled
            self._mark(photo, labelled=True)

    def undo(self) -> tuple[int, Polygon | None]:
        """Take back this desk's last change. Gives its photo, and where in it."""
        if not self._history:
            raise LafitaError("there is nothing to undo")
        last = self._history.pop()
        with self._store.writing():
            now = {region.key: region for region in stored_regions(self._store, last.photo)}
            for before in last.before:
                if now[before.key].editor != self._editor:
                    raise ConflictError("it was changed in another tab since, so it was not undone")
                if before.version:
                    version = now[before.key].version + 1
                    restored = replace(before, version=version, editor=self._editor)
                    save_region(self._store, last.photo, restored)
                else:
                    query = "DELETE FROM regions WHERE photo = ? AND key = ?"
                    self._store.rows(query, last.photo, before.key)
            self._mark(
                last.photo, labelled=self._store.photo(last.photo).labelled and not last.completed
            )
            update_queue(self._store, last.photo)
        return last.photo, last.before[0].polygon if last.before else None

    @contextmanager
    def _changing(self, photo: int) -> Iterator[_Change]:
        change = _Change(photo)
        with self._store.writing():
            yield change
            update_queue(self._store, photo)
        self._history.append(change)

    def _claim(self, run: int, photo: int, seen: Seen) -> Region:
        """The region, unless someone else has changed it since it was seen."""
        region = next(
            (r for r in working_regions(self._store, run, photo) if r.key == seen.key), None
        )
        if not region:
            raise ConflictError("this region was removed or replaced in another tab")
        if region.version != seen.version and region.editor != self._editor:
            raise ConflictError("this region was changed in another tab")
        return region

    def _add(self, change: _Change, polygon: Polygon, text: str, like: Region | None = None) -> str:
        region = Region.new(polygon, text)
        kept = {name: getattr(like, name) for name in ("tag", "tags", "note") if like}
        self._save(change, region, status="checked", **kept)
        return region.key

    def _save(self, change: _Change, region: Region, **changes: Any) -> None:
        after = replace(region, version=region.version + 1, editor=self._editor, **changes)
        save_region(self._store, change.photo, after)
        change.before.append(region)
        same = all(np.array_equal(getattr(region, n), getattr(after, n)) for n in _LABEL_FIELDS)
        if not same or region.is_label != after.is_label:
            self._mark(change.photo, self._store.photo(change.photo).labelled)

    def _mark(self, photo: int, labelled: bool) -> None:
        query = "UPDATE photos SET labelled = ?, revision = revision + 1 WHERE id = ?"
        self._store.rows(query, labelled, photo)


def _joined(strips: Sequence[Strip]) -> Polygon:
    """Along the line if the second follows the first, and otherwise the box around both."""
    step = strips[1].spine.mean(0) - strips[0].spine.mean(0)
    heading = strips[0].spine[-1] - strips[0].spine[0]
    if step @ heading > 0.7 * np.linalg.norm(step) * np.linalg.norm(heading):
        return join_strips(strips).polygon
    return corners(bounds(np.concatenate([strip.polygon for strip in strips])))
