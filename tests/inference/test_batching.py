from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from sentinel.inference.batching import Batcher
from tests.support.gathering import gathered


def picture(value, side=4):
    return np.full((side, side, 3), value, np.uint8)


def first_values(images):
    return np.stack(images)[:, 0, 0, 0].tolist()


def call_at_once(batcher, images):
    with ThreadPoolExecutor(len(images)) as callers:
        return [callers.submit(batcher, image) for image in images]


def test_a_lone_caller_is_served_without_company():
    assert Batcher(first_values, 8)(picture(7)) == 7


def test_waiting_pictures_are_batched_by_size_up_to_the_limit():
    batcher = Batcher(first_values, 4)
    sizes = gathered(batcher, 9)
    calls = call_at_once(batcher, [picture(n, 4 if n % 3 else 8) for n in range(9)])
    assert [call.result() for call in calls] == list(range(9))
    assert sorted(sizes) == [2, 3, 4]


@pytest.mark.parametrize(
    ("fault", "error"), [(lambda _: 1 / 0, ZeroDivisionError), (lambda _: [0], ValueError)]
)
def test_a_failed_batch_fails_each_of_its_callers_and_no_other(fault, error):
    batcher = Batcher(lambda images: (fault if len(images[0]) == 8 else first_values)(images), 8)
    gathered(batcher, 4)
    *failed, spared = call_at_once(batcher, [picture(0, 8)] * 3 + [picture(5)])
    assert [type(call.exception()) for call in failed] == [error] * 3
    assert (spared.result(), batcher(picture(6))) == (5, 6)


def test_many_callers_each_get_their_own_answers():
    batcher = Batcher(first_values, 3)
    values = [n % 251 for n in range(2000)]
    with ThreadPoolExecutor(12) as callers:
        assert list(callers.map(lambda n: batcher(picture(n, 2 + n % 3)), values)) == values
    assert not batcher._waiting
