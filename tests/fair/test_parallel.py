import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from p2pcats import fair
from p2pcats.fair import group, parallel
from p2pcats.fair.parallel import alongside, parallel_map
from tests.fair import hostile


@pytest.fixture(params=[1, 2, 5])
def cores(request, monkeypatch):
    with ThreadPoolExecutor(max(request.param - 1, 1)) as pool:
        monkeypatch.setattr(parallel, "CORES", request.param)
        monkeypatch.setattr(parallel, "_POOL", pool)
        yield request.param


def test_every_core_takes_part(cores):
    together = threading.Barrier(cores, timeout=60)
    assert sorted(parallel_map(lambda _: together.wait(), range(cores))) == list(range(cores))


def test_results_keep_their_order_and_calls_may_nest(cores):
    table = parallel_map(lambda x: parallel_map(lambda y: x * y, range(20)), range(20))
    assert table == [[x * y for y in range(20)] for x in range(20)]


def test_the_earliest_error_is_raised_even_if_it_comes_last(cores):
    later_failed = threading.Event()

    def fail(number):
        if number == 0 and cores > 1:
            assert later_failed.wait(60)
        later_failed.set()
        raise KeyError(number)

    with pytest.raises(KeyError, match="0"):
        parallel_map(fail, range(9))


def test_optional_work_runs_meanwhile_if_there_is_a_core_for_it(cores):
    started = threading.Event()
    assert alongside(lambda: started.wait(60 * (cores > 1)), started.set) == (cores > 1)
    assert started.is_set() == (cores > 1)


def test_a_long_sum_is_that_of_its_terms_and_checks_each_point(cores):
    points = [group.multiply_base(number) for number in range(1, 31)]
    assert group.weighted_sum(range(30), points) == group.multiply_base(
        sum(number * (number + 1) for number in range(30))
    )
    for place in (0, 15, 29):
        marked = list(points)
        marked[place] = group.add(points[place], hostile.ORDER_2)
        with pytest.raises(fair.BadProof, match="not in the group"):
            group.weighted_sum(range(30), marked)
