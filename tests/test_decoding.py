from collections import Counter
from itertools import groupby, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from core.text.beam import likeliest_labels
from core.text.charset import DEFAULT_CHARACTERS, Charset
from core.text.decoding import decode_ctc, decode_steps
from core.text.lexicon import rank
from core.text.order import to_logical

CHARSET = Charset("ab ")


def sure_of(*paths):
    return np.log(np.eye(4)[np.array(paths)] * 0.96 + 0.01)


def test_ctc_drops_repeats_and_blanks_but_keeps_double_letters():
    readings = decode_ctc(sure_of([1, 1, 0, 1, 2, 2], [0] * 6), CHARSET)
    assert [reading.visual for reading in readings] == ["aab", ""]


@given(st.integers(0, 10_000))
def test_confidence_is_the_ctc_probability_of_the_text(seed):
    scores = torch.tensor(np.random.default_rng(seed).normal(0, 2, (3, 9, 4))).log_softmax(2)
    for row, reading in zip(scores, decode_ctc(scores.numpy(), CHARSET), strict=True):
        label = torch.tensor(CHARSET.encode(reading.visual), dtype=torch.long)
        loss = torch.nn.functional.ctc_loss(row, label, (9,), (len(label),), reduction="sum")
        assert reading.probability == pytest.approx(np.exp(-loss.item()))


def test_a_decoder_stops_at_its_first_blank():
    [reading] = decode_steps(sure_of([2, 2, 0, 1]) + np.log(0.9), CHARSET, logical=False)
    assert reading.visual == "bb"
    assert reading.probability == pytest.approx(0.97**3)


@given(st.integers(0, 10_000))
def test_the_beam_finds_what_trying_every_path_finds(seed):
    chances = np.random.default_rng(seed).dirichlet(np.ones(3), 3) * 0.4 + 0.2
    totals = Counter()
    for path in product(range(3), repeat=3):
        label = tuple(number for number, _ in groupby(path) if number)
        totals[label] += chances[range(3), path].prod()
    assert dict(likeliest_labels(np.log(chances))) == pytest.approx(totals)


def choose(*frames):
    """Each frame maps characters to probabilities. Gives the words, with the lexicon's help."""
    charset = Charset(DEFAULT_CHARACTERS)
    chances = np.full((2 * len(frames), len(charset)), 1e-9)
    chances[1::2, 0] = 1
    for row, frame in zip(chances[::2], frames, strict=True):
        frame = {frame: 1} if isinstance(frame, str) else frame
        row[charset.encode("".join(frame))] = list(frame.values())
    [reading] = decode_ctc(np.log(chances)[None], charset)
    return [to_logical(rank(guesses)[0].text) for guesses in reading.guesses(search=True)]


def test_a_common_word_wins_where_the_image_allows_it():
    assert choose("ة", "س", "ر", {"ذ": 0.7, "د": 0.3}, "م") == ["مدرسة"]
    assert choose(*"OPEN D", {"Q": 0.6, "O": 0.4}, *"OR") == ["OPEN", "DOOR"]
    assert choose("c", {"O": 0.7, "o": 0.3}, *"ffee") == ["coffee"]


def test_names_numbers_and_spellings_are_left_alone():
    assert choose(*"Hot", {"z": 0.965, "e": 0.01, "s": 0.005}, "l") == ["Hotzl"]
    assert choose("G", {"0": 0.6, "O": 0.4}) == ["G0"]
    assert choose({"O": 0.6, "0": 0.4}, "X", "Q") == ["OXQ"]
    assert choose({"ى": 0.6, "ي": 0.4}, "ف") == ["فى"]


@pytest.mark.parametrize(
    ("first", "space", "text"), [("م", 0.3, "م 1"), ("م", 0.02, "م1"), ("a", 0.3, "a1")]
)
def test_a_faint_space_parts_a_number_from_an_arabic_word(first, space, text):
    frames = np.array([[0, 1, 0, 0], [1 - space, 0, space, 0], [0, 0, 0, 1]]) + 1e-9
    assert decode_ctc(np.log(frames)[None], Charset(f"{first} 1"))[0].visual == text
