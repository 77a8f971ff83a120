"""Collections, without the browser."""

import json
import sqlite3
import subprocess
import sys

import pytest

from core import Lafita, LafitaError, PanSettings, Settings
from core.cli.main import main
from core.errors import ConflictError
from core.formats.delivery import unpacked
from core.formats.folders import read_photos
from core.home import taught_weights
from core.review import findings, importing, runs
from core.review.desk import Desk, Seen
from core.review.exporting import labelled_photos
from core.review.regions import working_regions
from core.review.remedies import find_remedy
from core.review.store import Store

from .support import NOTE, ROAD_SIGN, ROOT, SAMPLES, lettered, rectangle

KILLED = """
import os, signal
from core.review.desk import Desk, Seen
from core.review.regions import working_regions
from core.review.store import Store
store = Store()
first, second, *_ = (Seen(r.key, r.version) for r in working_regions(store, 1, 1))
Desk(store).edit(1, 1, first, text="saved")
import core.review.desk
core.review.desk.update_queue = lambda *_: os.kill(os.getpid(), getattr(signal, "SIGKILL", 9))
Desk(store).edit(1, 1, second, text="half written")
"""


@pytest.fixture
def store():
    yield (store := Store())
    store.close()


def read_in(store, lafita, *paths, settings=None):
    with unpacked(paths) as delivery:
        collection = store.find("Test") or store.create("Test", delivery.task)
        importing.add(store, collection, delivery)
    return finish(store, lafita, runs.start_run(store, collection, lafita, settings or Settings()))


def finish(store, lafita, run):
    for photo in runs.unread(store, run) + runs.outdated(store, run):
        runs.Worker(store, run, lafita).work_on(photo)
    return run


def region(store, text, run=1):
    return next(r for r in working_regions(store, run, 1) if r.text == text)


def seen(store, text):
    return Seen((found := region(store, text)).key, found.version)


def texts(store, run=1):
    return sorted(r.text for r in working_regions(store, run, 1))


@pytest.mark.parametrize("folder", [SAMPLES / "2-curved", NOTE.with_suffix("")])
def test_the_scores_are_those_of_lafita_evaluate(store, lafita, folder, tmp_path, capsys):
    (copy := tmp_path / "copy").mkdir()
    for path in (*folder.parent.glob(f"{folder.name}.*"), *folder.parent.glob("classes.txt")):
        (copy / path.name).write_bytes(path.read_bytes().replace(b"BAKERY", b"BAKERS"))
    whole, by = findings.tallies(store, read_in(store, lafita, copy))
    assert main(["evaluate", str(copy), "--format", "json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert whole.labelled > 5
    assert whole.scores(True) == pytest.approx(
        {name: printed[name] for name in whole.scores(True)}, abs=0.01
    )
    for group, parts in by.items():
        assert {n: pytest.approx(t.scores(True), abs=0.01) for n, t in parts.items()} == printed[
            "by"
        ][group]


def test_a_failure_has_a_cause_a_remedy_and_a_comparison(store, lafita, monkeypatch):
    labels = ROAD_SIGN.with_suffix(".txt")
    poor = read_in(
        store, lafita, ROAD_SIGN, labels, settings=Settings(pan=PanSettings(min_score=1))
    )
    monkeypatch.setattr("core.pipeline.detect", None)  # All that follows uses the cached maps.
    ids = findings.failure_ids(store, poor, {"kind": "missed", "script": "Latin"})
    case = findings.cases(store, ids)[0]
    assert case.cause == "Score filter"
    remedy = find_remedy(store, runs.Worker(store, poor, lafita), case)
    better = finish(store, lafita, runs.start_run(store, poor.collection, lafita, remedy.settings))
    assert case.id in (fixed := findings.failed_only_in(store, poor, better))
    assert len(fixed) - len(findings.failed_only_in(store, better, poor)) == remedy.gain > 10


def test_a_mistaken_label_is_pointed_out_and_correcting_it_mends_the_score(store, lafita, tmp_path):
    (labels := tmp_path / "1-road-sign.txt").write_bytes(
        ROAD_SIGN.with_suffix(".txt").read_bytes().replace(b"Airport", b"Airprot")
    )
    run = read_in(store, lafita, ROAD_SIGN, labels)
    [case] = findings.cases(store, findings.failure_ids(store, run, {"suspect": True}))
    assert (case.expected, case.got, case.misreading) == ("Airprot", "Airport", "order")
    Desk(store).edit(run.id, 1, seen(store, "Airprot"), text="Airport")
    assert findings.failure_ids(store, finish(store, lafita, run), {"kind": "misread"}) == []


def test_edits_outlast_new_runs_and_imports_and_leave_the_queue(store, lafita):
    run = read_in(store, lafita, ROAD_SIGN)
    desk, waiting = Desk(store), findings.queue_length(store, run)
    desk.edit(1, 1, seen(store, "Cairo"), text="Giza", polygon=rectangle(5, 5, 90, 40))
    desk.edit(1, 1, seen(store, "km"), status="deleted")
    desk.edit(1, 1, seen(store, "City"), skipped=True)
    desk.edit(1, 1, seen(store, "Centre"), note="Look again")
    assert findings.queue_length(store, run) == waiting - 3
    other = read_in(store, lafita, ROAD_SIGN, settings=Settings("boundary"))
    assert len(store.photos(run.collection)) == 1
    assert texts(store, other.id) == texts(store)
    assert {"Giza", "Cairo", "km"} & set(texts(store, other.id)) == {"Giza"}
    assert findings.queue_length(store, other) == waiting - 3
    [photo] = labelled_photos(store, run.collection)
    assert [label.text for label in photo.labels if not label.ignored] == ["Giza"]
    [photo] = labelled_photos(store, run.collection, predictions=True)
    assert sorted(label.text for label in photo.labels) == texts(store)


def test_every_edit_can_be_undone(store, lafita):
    read_in(store, lafita, ROAD_SIGN)
    desk, before = Desk(store), texts(store)
    desk.merge(1, 1, (seen(store, "Centre"), seen(store, "City")), lambda _: "City Centre")
    middle = region(store, "City Centre").polygon.mean(0)
    desk.split(1, 1, seen(store, "City Centre"), middle, None)
    assert region(store, "City").polygon[:, 0].max() == pytest.approx(middle[0], abs=8)
    desk.edit(1, 1, seen(store, "City"), ignored=True)
    desk.draw(1, rectangle(5, 5, 90, 40), "New")
    desk.complete(1, 1)
    assert store.photo(1).labelled
    assert texts(store) == sorted([*before, "New"])
    while desk.can_undo:
        desk.undo()
    assert (texts(store), store.photo(1).labelled, store.value("SELECT count(*) FROM regions")) == (
        before,
        0,
        0,
    )


def test_two_tabs_get_a_conflict(store, lafita):
    read_in(store, lafita, ROAD_SIGN)
    mine, theirs, shown = Desk(store), Desk(Store()), seen(store, "Cairo")
    mine.edit(1, 1, shown, text="Giza")
    mine.edit(1, 1, shown, text="Luxor")
    with pytest.raises(ConflictError):
        theirs.edit(1, 1, shown, text="Aswan")
    theirs.edit(1, 1, seen(store, "Luxor"), text="Aswan")
    with pytest.raises(ConflictError):
        mine.undo()
    assert "Aswan" in texts(store)


def test_a_kill_in_the_middle_of_a_write_loses_only_that_write(store, lafita):
    read_in(store, lafita, ROAD_SIGN)
    assert subprocess.run([sys.executable, "-c", KILLED], cwd=ROOT).returncode not in (0, 1)
    assert {"saved", "half written"} & set(texts(Store())) == {"saved"}
    assert store.value("PRAGMA integrity_check") == "ok"


def test_a_database_from_a_later_release_is_left_alone(store):
    store.rows("PRAGMA user_version=2")
    with pytest.raises(LafitaError, match="version 2, from a later release"):
        Store()


def test_a_version_1_database_opens_whole(tmp_path):
    with sqlite3.connect(tmp_path / "review.sqlite3") as database:
        database.executescript((ROOT / "tests" / "review-1.sql").read_text(encoding="utf-8"))
    store = Store(tmp_path)
    [photo] = labelled_photos(store, collection := store.collection("Signs"))
    assert [(x.text, x.remarks) for x in photo.labels] == [("مخرج", "worn; Ask again")]
    assert runs.runs_of(store, collection)[0].settings == Settings("boundary")


def test_a_change_to_handwritings_defaults_does_not_outdate_a_run_on_signs(store, lafita):
    run = read_in(store, lafita, ROAD_SIGN)
    with store.writing():
        store.rows("UPDATE runs SET settings = ?", '{"handwriting": {"min_box_score": 0.1}}')
    assert runs.find_run(store, run.collection, lafita, Settings()) == run


def test_the_command_line_goes_on_past_bad_files_and_deletes_everything(store, tmp_path, capsys):
    (folder := tmp_path / "in").mkdir()
    lettered("Exit").save(folder / "a.png")
    (folder / "a.txt").write_text("\noops")
    (folder / "b.jpg").write_text("not a photo")
    (folder / "c.jpg").write_bytes(ROAD_SIGN.read_bytes()[:9000])
    assert main(["review", "import", "../My signs", str(folder)]) == 1
    assert [
        line.split(":")[0][-13:] for line in capsys.readouterr().err.splitlines() if "jpg" in line
    ] == ["b.jpg", "c.jpg"]
    (folder / "a.txt").write_text("262,130,378,130,378,186,262,186,Exit")
    main(["review", "import", "../My signs", str(folder)])
    assert main(["review", "export", "../My signs", str(tmp_path / "out"), "--to", "ppocr"]) == 0
    assert [[label.text for label in photo.labels] for photo in read_photos(tmp_path / "out")] == [
        ["Exit"]
    ]
    assert main(["review", "delete", "../My signs", "--yes"]) == 0
    assert all(path.name.startswith("review.sqlite3") for path in store.folder.iterdir())
    assert not any(b"Exit" in path.read_bytes() for path in store.folder.iterdir())


def test_handwriting_teaches_both_of_its_models(store, lafita):
    assert main(["review", "import", "Notes", str(NOTE.parent)]) == 0
    assert main(["teach", "Notes", "--model", "reader"]) == 2
    assert main(["teach", "Notes", "--minutes", "0.0001"]) == 0
    [folder] = taught_weights()
    assert {path.stem for path in folder.iterdir()} == {"handwriting", "close-up"}
    assert Lafita(folder).read_handwriting(NOTE).text.startswith("小明你好")


def test_teaching_makes_a_folder_that_the_app_lists(store, lafita):
    run = read_in(store, lafita, ROAD_SIGN)
    assert main(["teach", "Test"]) == 2
    Desk(store).complete(run.id, 1)
    assert main(["teach", "Test", "--minutes", "0.0001"]) == 0
    [folder] = taught_weights()
    card, shipped = (models.library.card("reader") for models in (Lafita(folder), lafita))
    assert card.training_data[:-1] == shipped.training_data
    assert card.sha256 != shipped.sha256
    assert runs.start_run(store, run.collection, Lafita(folder), Settings()).id != run.id
