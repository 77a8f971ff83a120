"""A run is one choice of models and settings, with what it read in each photo of a collection."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import ImageError, LafitaError
from ..evaluation.causes import CharacterDiagnosis, WordDiagnosis
from ..evaluation.misreadings import misreading
from ..evaluation.outcomes import Outcome, outcomes
from ..pipeline import Analysis, Lafita
from ..results import Result
from ..runtime.cards import HANDWRITING_MODELS
from ..runtime.readers import MODEL_OF
from ..settings import DEFAULTS, Settings
from ..settings_file import format_settings, parse_settings
from .doubts import doubt_characters, doubt_lines, doubt_words
from .map_cache import MapCache
from .regions import Prediction, stored_predictions, stored_regions, update_queue
from .store import Collection, Store, StoredPhoto, pack
from .thumbnails import thumbnail

SUSPECT = 0.04
"""A prediction with a lower risk than this casts doubt on a label that disagrees with it."""


@dataclass(frozen=True)
class Run:
    id: int
    collection: Collection
    weights: Path
    models: str
    settings: Settings


def runs_of(store: Store, collection: Collection) -> list[Run]:
    rows = store.rows("SELECT * FROM runs WHERE collection = ? ORDER BY id", collection.id)
    return [
        Run(
            r["id"],
            collection,
            Path(r["weights"]),
            r["models"],
            _relevant(collection, parse_settings(r["settings"].encode())),
        )
        for r in rows
    ]


def find_run(
    store: Store, collection: Collection, lafita: Lafita, settings: Settings
) -> Run | None:
    wanted = (_models(collection, lafita, settings), _relevant(collection, settings))
    return next((r for r in runs_of(store, collection) if (r.models, r.settings) == wanted), None)


def start_run(store: Store, collection: Collection, lafita: Lafita, settings: Settings) -> Run:
    """The run of these models and settings, which is made if there is none."""
    with store.writing():
        if run := find_run(store, collection, lafita, settings):
            return run
        weights, models = lafita.weights.resolve(), _models(collection, lafita, settings)
        settings = _relevant(collection, settings)
        row = {"collection": collection.id, "weights": str(weights), "models": models}
        number = store.insert("runs", row | {"settings": format_settings(settings)})
    return Run(number, collection, weights, models, settings)


def _relevant(collection: Collection, settings: Settings) -> Settings:
    """Without the changes that cannot affect this collection's results."""
    if collection.task == "handwriting":
        return Settings(handwriting=settings.handwriting)
    unused = "boundary" if settings.detector == "pan" else "pan"
    return replace(
        settings, handwriting=DEFAULTS.handwriting, **{unused: getattr(DEFAULTS, unused)}
    )


def _models(collection: Collection, lafita: Lafita, settings: Settings) -> str:
    scene = collection.task == "photo"
    used = ("detector", MODEL_OF[settings.reader]) if scene else HANDWRITING_MODELS
    return " ".join(lafita.library.card(model).sha256 for model in used)


def unread(store: Store, run: Run) -> list[int]:
    query = """SELECT id FROM photos WHERE collection = ? AND NOT EXISTS
        (SELECT 1 FROM readings WHERE photo = photos.id AND run = ?) ORDER BY id"""
    return [row[0] for row in store.rows(query, run.collection.id, run.id)]


def outdated(store: Store, run: Run) -> list[int]:
    """The photos whose labels have changed since the run was scored on them."""
    query = """SELECT photo FROM readings JOIN photos ON photos.id = photo
        WHERE run = ? AND readings.revision != photos.revision
        AND (labelled OR EXISTS
            (SELECT 1 FROM outcomes AS o WHERE o.photo = photos.id AND o.run = ?))"""
    return [row[0] for row in store.rows(query, run.id, run.id)]


class Worker:
    """Reads and scores a run's photos, each in one transaction, so that it can stop at any time.

    Without the run's own models it can still score the stored predictions, but gives no causes.
    """

    def __init__(self, store: Store, run: Run, lafita: Lafita | None) -> None:
        same = lafita and _models(run.collection, lafita, run.settings) == run.models
        self._store, self.run, self.lafita = store, run, lafita if same else None
        self._maps = MapCache(store.folder_of(run.collection.id) / "maps")
        self._handwriting = run.collection.task == "handwriting"

    def analyse(self, photo: StoredPhoto) -> Analysis:
        if not self.lafita:
            raise LafitaError(f"the models of this run are no longer in {self.run.weights}")
        if self._handwriting:
            return Analysis.of(self.lafita, self._store.file(photo))
        return self._maps.analyse(self.lafita, self._store.file(photo), self.run.settings)

    def result(self, analysis: Analysis, settings: Settings) -> Result:
        return (analysis.read_handwriting if self._handwriting else analysis.read)(settings)

    def work_on(self, number: int) -> None:
        store, run, photo = self._store, self.run, self._store.photo(number)
        query = "SELECT error FROM readings WHERE photo = ? AND run = ?"
        error, analysis = store.value(query, number, run.id), None
        new, predictions = error is None, stored_predictions(store, run.id, number)
        if new or (self.lafita and not error):
            try:
                analysis = self.analyse(photo)
            except ImageError as fault:
                error = str(fault)
        result = self.result(analysis, run.settings) if analysis else None
        if new and analysis and result:
            predictions = self._predict(photo, analysis, result)
        scored = self._score(photo, predictions, analysis, result) if photo.labelled else []
        with store.writing():
            own = {"run": run.id, "photo": number}
            if store.value(query, number, run.id) is None:
                store.insert("readings", own | {"revision": photo.revision, "error": error or ""})
                for p in predictions:
                    fields = {
                        name: getattr(p, name) for name in ("text", "score", "risk", "doubts")
                    }
                    store.insert(
                        "predictions", own | fields | {"polygon": pack(p.polygon), "open": 1}
                    )
                update_queue(store, number)
            where = "WHERE photo = ? AND run = ?"
            store.rows(f"UPDATE readings SET revision = ? {where}", photo.revision, number, run.id)
            store.rows(f"DELETE FROM outcomes {where}", number, run.id)
            for row, picture in scored:
                outcome = store.insert("outcomes", own | row)
                if picture:
                    store.insert("pictures", {"outcome": outcome, "jpeg": picture})
        if number % 50 == 0:
            self._maps.trim()

    def _predict(self, photo: StoredPhoto, analysis: Analysis, result: Result) -> list[Prediction]:
        if photo.whole_lines:
            return list(doubt_lines(result))
        if self._handwriting:
            return list(doubt_characters(result))
        return list(doubt_words(analysis, self.run.settings, result))

    def _score(
        self,
        photo: StoredPhoto,
        predictions: Sequence[Prediction],
        analysis: Analysis | None,
        result: Result | None,
    ) -> list[tuple[dict[str, object], bytes | None]]:
        regions = [region for region in stored_regions(self._store, photo.id) if region.is_label]
        labels, settings = [region.label for region in regions], self.run.settings
        diagnose: Callable[[Outcome], str] | None = None
        if analysis and result and not self._handwriting:
            diagnose = WordDiagnosis(analysis, settings, result, labels, photo.whole_lines)
        elif analysis and result:
            diagnose = CharacterDiagnosis(analysis, settings, result)
        scored: list[tuple[dict[str, object], bytes | None]] = []
        for outcome in outcomes([(p.polygon, p.text) for p in predictions], labels):
            mine, failed = [predictions[i] for i in outcome.predictions], outcome.kind != "right"
            row = {name: getattr(outcome, name) for name in _COPIED} | outcome.groups
            row |= {
                "region": None if outcome.label is None else regions[outcome.label].key,
                "cause": diagnose(outcome) if diagnose and failed else "",
                "misreading": misreading(outcome.expected, outcome.got)
                * (outcome.kind == "misread"),
                "suspect": outcome.kind in ("misread", "spurious") and mine[0].risk < SUSPECT,
                "score": min((p.score for p in mine), default=0),
                "polygon": pack(outcome.polygon),
            }
            label = None if outcome.label is None else outcome.polygon
            drawn = (
                thumbnail(analysis.pixels, label, [p.polygon for p in mine])
                if analysis and failed
                else None
            )
            scored.append((row, drawn))
        return scored


_COPIED = ("kind", "predicted", "found", "read", "characters", "edits", "expected", "got")
