"""The GPU's batching, with a plain function in place of the device."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.runtime.batching import Gatherer, in_parts


def test_calls_that_wait_share_a_batch_and_get_their_own_answers():
    sizes, free = [], threading.Event()

    def run(pixels, outputs):
        free.wait()
        sizes.append(len(pixels))
        return [2 * pixels]

    gatherer = Gatherer(run, at_once=1)
    inputs = [np.full((1, 2 + i % 2), i) for i in range(9)]
    with ThreadPoolExecutor(len(inputs)) as pool:
        answers = [pool.submit(gatherer, pixels, ["maps"]) for pixels in inputs]
        while not all(answer.running() for answer in answers) or len(gatherer._waiting) < 4:
            pass
        free.set()
    assert [answer.result()[0].tolist() for answer in answers] == [(2 * x).tolist() for x in inputs]
    assert sum(sizes) == 9 > len(sizes)


def test_a_fault_reaches_its_caller():
    with pytest.raises(ZeroDivisionError):
        Gatherer(lambda *_: 1 / 0)(np.zeros((1, 2)), ["maps"])


def test_a_batch_that_does_not_fit_is_halved():
    def run(pixels, outputs):
        if len(pixels) > room:
            raise MemoryError
        return [np.tile(pixels, (1, len(pixels)))]

    room, pixels = 2, np.arange(1, 6)[:, None]
    assert in_parts(run, MemoryError, pixels, [])[0][:, 0].tolist() == [1, 2, 3, 4, 5]
    room = 0
    with pytest.raises(MemoryError):
        in_parts(run, MemoryError, pixels, [])
