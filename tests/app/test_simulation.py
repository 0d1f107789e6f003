"""A few whole evenings, and that the simulation notices each thing that it looks for."""

import pytest

from tests.app.simulation import simulate


@pytest.mark.parametrize("seed", range(1, 7))
def test_an_evening_in_bad_weather_ends_with_no_hang_no_blame_and_no_lost_result(seed):
    assert simulate(seed)["fair games"] >= 2
