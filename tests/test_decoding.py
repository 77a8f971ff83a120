import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from core.text.charset import Charset
from core.text.decoding import decode_ctc, decode_steps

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
    [reading] = decode_steps(sure_of([2, 2, 0, 1]), CHARSET)
    assert reading.visual == "bb"
    assert reading.probability == pytest.approx(0.97**3)
