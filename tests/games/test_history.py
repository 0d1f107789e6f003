import copy
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pcats.games.history import BLOCK, History

EDGES = [0, 1, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK, 3 * BLOCK + 5]
PLACES = st.none() | st.sampled_from(EDGES) | st.integers(-4 * BLOCK, 4 * BLOCK)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.sampled_from(EDGES), PLACES, PLACES, st.sampled_from([None, None, 2, -1]))
def test_a_slice_is_that_of_a_tuple(length, start, stop, step):
    assert History(range(length))[start:stop:step] == tuple(range(length))[start:stop:step]


@pytest.mark.parametrize("length", EDGES)
def test_it_reads_as_a_tuple_does(length):
    history, items = History(range(length)), list(range(length))
    assert (len(history), list(history), list(reversed(history))) == (length, items, items[::-1])
    assert [history[index] for index in range(-length, length)] == items + items
    for index in (length, -length - 1):
        with pytest.raises(IndexError):
            history[index]
    assert pickle.loads(pickle.dumps(history)) == copy.deepcopy(history) == history


@pytest.mark.parametrize("length", EDGES)
def test_copies_go_their_own_ways(length):
    history = History(range(length))
    twin, longer = history.copy(), history.copy()
    longer.extend(["mine"] * BLOCK)
    history.extend(["yours"] * 2 * BLOCK)
    assert twin == History(range(length)) != history
    assert longer[length:] == ("mine",) * BLOCK
    assert history.shared_length(longer) == longer.shared_length(history) == length
    assert history.shared_length(twin) == twin.shared_length(History(history)) == length
    assert history.prefix(length) == twin == twin.prefix(length + BLOCK)
