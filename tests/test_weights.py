import hashlib
import json
import pickle
import shutil

import pytest

from core import Lafita, LafitaError
from core.runtime.cards import MODELS, SHIPPED_WEIGHTS, read_model

from .support import lettered


@pytest.fixture
def reader_copy(tmp_path):
    for path in SHIPPED_WEIGHTS.glob("reader.*"):
        shutil.copy(path, tmp_path)
    return tmp_path


def edit_card(folder, **changes):
    card = json.loads((folder / "reader.json").read_bytes())
    (folder / "reader.json").write_text(json.dumps(card | changes))


@pytest.mark.parametrize("model", MODELS)
def test_shipped_cards_are_complete(model):
    card, _ = read_model(SHIPPED_WEIGHTS, model)
    assert card.scores
    assert card.notes
    assert card.training_minutes > 0
    assert card.training_data
    assert all("not stated" not in (data.credit, data.terms) for data in card.training_data)


def test_another_folder_is_used_and_the_shipped_models_fill_its_gaps(reader_copy, monkeypatch):
    architecture = read_model(reader_copy, "reader")[0].architecture
    swapped = architecture["characters"].translate(str.maketrans("xi", "ix"))
    edit_card(reader_copy, architecture=architecture | {"characters": swapped})
    monkeypatch.setenv("LAFITA_WEIGHTS", str(reader_copy))
    assert Lafita().read(lettered("Exit")).text == "Eixt"


def test_a_folder_without_models_is_refused(tmp_path):
    with pytest.raises(LafitaError, match="holds no detector"):
        Lafita(tmp_path)


def test_damaged_weights_are_refused(reader_copy):
    with (reader_copy / "reader.safetensors").open("r+b") as file:
        file.seek(-4, 2)
        file.write(b"\x01\x02\x03\x04")
    with pytest.raises(LafitaError, match="damaged"):
        Lafita(reader_copy).read_crop(lettered("Exit"))


def test_a_card_from_a_later_release_is_refused(reader_copy):
    edit_card(reader_copy, format=2)
    with pytest.raises(LafitaError, match="format 2"):
        Lafita(reader_copy).read_crop(lettered("Exit"))


def test_a_pickle_is_never_run(reader_copy):
    class Marker:
        def __reduce__(self):
            return (reader_copy / "ran").touch, ()

    content = pickle.dumps(Marker())
    (reader_copy / "reader.safetensors").write_bytes(content)
    edit_card(reader_copy, sha256=hashlib.sha256(content).hexdigest())
    with pytest.raises(LafitaError, match="does not describe its weights"):
        Lafita(reader_copy).read_crop(lettered("Exit"))
    assert not (reader_copy / "ran").exists()
