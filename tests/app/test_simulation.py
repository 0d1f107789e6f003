"""A few whole evenings, and that the simulation notices each thing that it looks for."""

import os

import pytest

from p2pcats.app.game import endings, worker
from p2pcats.app.game.live import LiveGame
from p2pcats.table.seat import Seat
from p2pcats.table.wire import pack
from tests.app import simulation
from tests.app.simulation import SimulatedEvening, simulate
from tests.app.world import Hang


@pytest.mark.parametrize("seed", range(1, 6))
def test_an_evening_in_bad_weather_ends_with_no_hang_no_blame_and_no_lost_result(seed):
    assert simulate(seed)["fair games"] >= 2


def evening_with(fault, at):
    """Two people, and one fault: as the second message of some kind is on its way."""

    class OneFault(SimulatedEvening):
        def plan_fault(self):
            self.senders = []

        def watch_frame(self, sender, receiver, data):
            if pack(at) in data and sender not in self.senders:
                self.senders.append(sender)
                if len(self.senders) == 2:
                    fault(self.world, sender, receiver)
            return [data]

    return simulate(1, OneFault)


def both_die(world, sender, receiver):
    """The receiver never gets it, and the sender goes on for a moment."""
    world.at(0, receiver.kill)
    world.at(0.2, sender.kill)


def test_it_notices_a_result_that_is_lost(monkeypatch):
    assert evening_with(both_die, at="result")["fair games"] >= 2
    monkeypatch.setattr(LiveGame, "lacking", lambda game: set())
    with pytest.raises(AssertionError, match="lost the result"):
        evening_with(both_die, at="result")


def test_it_notices_a_seat_that_comes_back_with_another_secret(monkeypatch):
    monkeypatch.setattr(worker, "Seat", lambda seat, key, _: Seat(seat, key, os.urandom(32)))
    with pytest.raises(AssertionError, match="signed"):
        evening_with(both_die, at="key")


def test_it_notices_a_start_that_is_never_called_off(monkeypatch):
    def disk_fills(world, sender, receiver):
        receiver.disk_full = True
        world.at(30, lambda: setattr(receiver, "disk_full", False))

    monkeypatch.setattr(endings, "failed_start", lambda context, game: None)
    monkeypatch.setattr(simulation, "LIMIT", 100)
    with pytest.raises(Hang, match="starting"):
        evening_with(disk_fills, at="attendance")
