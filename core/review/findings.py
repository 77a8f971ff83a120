"""Questions about a run: its scores, its failures, its queue, and how it differs from another."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from ..arrays import Polygon
from ..evaluation.misreadings import confusions
from ..evaluation.outcomes import FAILURES, GROUPS
from ..evaluation.scores import PhotoTally
from .runs import Run
from .store import Store, unpack

FILTERS = ("kind", "cause", "misreading", "suspect", *GROUPS)
ORDERS = {
    "Kind": "kind, cause, o.id",
    "Surest first": "score DESC, o.id",
    "Least sure first": "score, o.id",
    "Photo": "photo, o.id",
}
_FAILED = f"kind IN {FAILURES}"
_CASES = """SELECT o.*, name, jpeg FROM outcomes AS o JOIN photos ON photos.id = o.photo
    LEFT JOIN pictures ON outcome = o.id"""


@dataclass(frozen=True, eq=False)
class Case:
    id: int
    photo: int
    name: str
    """The photo's."""
    region: str | None
    kind: str
    cause: str
    misreading: str
    suspect: bool
    expected: str
    got: str
    polygon: Polygon
    jpeg: bytes | None


def tallies(store: Store, run: Run) -> tuple[PhotoTally, dict[str, dict[str, PhotoTally]]]:
    """For the whole collection, and by script, size and orientation."""
    query = f"""SELECT {", ".join(GROUPS)}, sum(predicted) AS predicted, count(region) AS labelled,
        sum(found) AS found, sum(read) AS read, sum(characters) AS characters, sum(edits) AS edits
        FROM outcomes WHERE run = ? GROUP BY {", ".join(GROUPS)}"""
    rows = store.rows(query, run.id)

    def total(some: Sequence[Any]) -> PhotoTally:
        return PhotoTally(*(sum(row[item.name] for row in some) for item in fields(PhotoTally)))

    by = {
        group: {n: total(some) for n in names if (some := [r for r in rows if r[group] == n])}
        for group, names in GROUPS.items()
    }
    return total(rows), by


def counts(store: Store, run: Run, column: str) -> dict[Any, int]:
    """Failures by one of `FILTERS`, commonest first."""
    assert column in FILTERS
    query = f"""SELECT {column}, count(*) FROM outcomes
        WHERE run = ? AND {_FAILED} AND {column} != '' GROUP BY 1 ORDER BY 2 DESC"""
    return {row[0]: row[1] for row in store.rows(query, run.id)}


def confused_letters(store: Store, run: Run) -> Counter[tuple[str, str]]:
    query = "SELECT expected, got FROM outcomes WHERE run = ? AND kind = 'misread'"
    return Counter(pair for row in store.rows(query, run.id) for pair in confusions(*row))


def failure_ids(
    store: Store, run: Run, filters: Mapping[str, object], order: str = "Kind"
) -> list[int]:
    chosen = {name: filters[name] for name in FILTERS if filters.get(name)}
    where = "".join(f" AND {name} = ?" for name in chosen)
    query = (
        f"SELECT id FROM outcomes AS o WHERE run = ? AND {_FAILED}{where} ORDER BY {ORDERS[order]}"
    )
    return [row[0] for row in store.rows(query, run.id, *chosen.values())]


def cases(store: Store, ids: Sequence[int]) -> list[Case]:
    rows = (row for number in ids for row in store.rows(f"{_CASES} WHERE o.id = ?", number))
    values = ({item.name: row[item.name] for item in fields(Case)} for row in rows)
    return [replace(Case(**each), polygon=unpack(each["polygon"])) for each in values]


def failed_only_in(store: Store, run: Run, other: Run) -> list[int]:
    """The failures of `run` that `other` does not have, in the photos that both have read."""
    query = f"""SELECT o.id FROM outcomes AS o JOIN outcomes AS r
        ON r.photo = o.photo AND r.run = ? AND r.region = o.region
        WHERE o.run = ? AND o.{_FAILED} AND r.kind = 'right' ORDER BY o.id"""
    ids = [row[0] for row in store.rows(query, other.id, run.id)]
    query = """SELECT id, photo, polygon FROM outcomes AS o WHERE run = ? AND kind = 'spurious'
        AND EXISTS (SELECT 1 FROM readings WHERE photo = o.photo AND run = ?)"""
    theirs: dict[int, list[Polygon]] = {}
    for _, photo, polygon in store.rows(query, other.id, run.id):
        theirs.setdefault(photo, []).append(unpack(polygon))
    for number, photo, polygon in store.rows(query, run.id, other.id):
        centre = unpack(polygon).mean(0)
        if not any(
            ((p.min(0) <= centre) & (centre <= p.max(0))).all() for p in theirs.get(photo, ())
        ):
            ids.append(number)
    return ids


def queue(store: Store, run: Run, most: int = -1) -> list[tuple[int, Polygon]]:
    """The photo and outline of each prediction that no one has dealt with, riskiest first."""
    query = """SELECT photo, polygon FROM predictions WHERE run = ? AND open = 1
        ORDER BY risk DESC LIMIT ?"""
    return [(photo, unpack(polygon)) for photo, polygon in store.rows(query, run.id, most)]


def queue_length(store: Store, run: Run) -> int:
    return store.value("SELECT count(*) FROM predictions WHERE run = ? AND open = 1", run.id)


def marked(store: Store, run: Run) -> list[Any]:
    """The regions that were skipped, tagged or given a note."""
    query = """SELECT photo, polygon, name, text, skipped, tags, note FROM regions
        JOIN photos ON photos.id = photo WHERE collection = ? AND status != 'deleted'
        AND (skipped OR tags != '' OR note != '') ORDER BY regions.id"""
    return store.rows(query, run.collection.id)


def unreadable(store: Store, run: Run) -> list[str]:
    query = (
        "SELECT name, error FROM readings JOIN photos ON id = photo WHERE run = ? AND error != ''"
    )
    return [f"{name}: {error}" for name, error in store.rows(query, run.id)]
