from collections import Counter

import pytest

from p2pcats.table.node import Node
from tests.table.simulation import Simulation


def test_tables_in_bad_weather_end_with_one_result_and_nobody_blamed():
    happened = Counter()
    for seed in range(8):
        print(f"seed {seed}")
        happened += Simulation(seed).run()
    faults = {"lost", "duplicated", "reordered", "partitions", "crashes", "votes", "drops"}
    assert happened.keys() >= faults


def test_the_simulation_notices_a_node_that_forgets_what_it_sent(monkeypatch):
    restore = Node.restore
    monkeypatch.setattr(Node, "restore", lambda node, entries: restore(node, entries[:3]))
    monkeypatch.setattr(Node, "_speaking", lambda node: iter(node.seats.values()))
    with pytest.raises(AssertionError, match=r"signed twice|blamed"):
        for seed in range(12):
            Simulation(seed).run()
