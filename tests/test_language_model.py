"""The language step's mechanics, on a tiny ELECTRA that is taught one phrase."""

import pytest
import torch
import transformers

from core import Line, Result, Word
from core.cli.main import main
from core.text.language_model import LanguageModel

from .support import ROAD_SIGN

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "ممنوع", "الدخول", "الذحول", "12", "الخروج"]
RIGHT, WRONG, MASKED = ([2, 5, middle, 3] for middle in (6, 7, 4))


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "embedding_size": 16, "intermediate_size": 16}
    config = transformers.ElectraConfig(
        vocab_size=len(WORDS), num_hidden_layers=1, num_attention_heads=1, **sizes
    )
    lessons = (
        (transformers.ElectraForMaskedLM, [MASKED], [RIGHT]),
        (transformers.ElectraForPreTraining, [RIGHT, WRONG], [[0, 0, 0, 0], [0, 0, 1, 0]]),
    )
    folders = []
    for kind, inputs, labels in lessons:
        model, folder = kind(config), tmp_path_factory.mktemp("electra")
        optimiser = torch.optim.Adam(model.parameters(), 0.02)
        for _ in range(60):
            optimiser.zero_grad()
            model(torch.tensor(inputs), labels=torch.tensor(labels)).loss.backward()
            optimiser.step()
        model.save_pretrained(folder)
        (folder / "vocab.txt").write_text("\n".join(WORDS), encoding="utf-8")
        folders.append(str(folder))
    return folders


def revised(model, text, *alternatives):
    box = ((0, 0), (9, 0), (9, 4), (0, 4))
    words = (Word("ممنوع", box, 1.0), Word(text, box, 0.6, alternatives))
    return model.revise(Result(9, 4, (Line("rtl", box, words),))).words[1]


def test_a_flagged_word_takes_a_proposal_that_the_image_supports(folders):
    word = revised(LanguageModel(*folders), "الذحول", ("الدخول", 0.3))
    assert (word.text, word.score, word.alternatives) == ("الدخول", 0.3, (("الذحول", 0.6),))


@pytest.mark.parametrize(
    ("text", "alternative"),
    [("الذحول", ("الدخول", 0.01)), ("الذحول", ("الخروج", 0.3)), ("الدخول1", ("الدخول", 0.3))],
    ids=["unsupported", "too different", "holds a digit"],
)
def test_other_words_are_left_alone(folders, text, alternative):
    assert revised(LanguageModel(folders[0], None), text, alternative).text == text


def test_only_the_wrong_word_is_flagged(folders):
    model = LanguageModel(*folders)
    flags = [model.is_flagged(["ممنوع", word], i) for word in WORDS[6:8] for i in (0, 1)]
    assert flags == [False, False, False, True]


def test_a_model_that_is_not_there_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("LAFITA_GENERATOR", str(tmp_path))
    (settings := tmp_path / "settings.json").write_text('{"language_step": true}')
    assert main(["read", str(ROAD_SIGN), "--settings", str(settings)]) == 2
    assert f"{tmp_path} could not be loaded" in capsys.readouterr().err
