"""Cheats with the die, the bag and simultaneous plays."""

import pytest
from msgspec.structs import replace

from p2pcats import fair
from p2pcats.games.happy import Cat, Play
from p2pcats.table import messages
from p2pcats.table.seat import Seat
from tests.cheats.dishonest import (
    CHEAT,
    assert_named,
    assert_nobody_named,
    assert_refused_on_arrival,
    forger,
    paused,
    play,
    seat_of,
    tell,
)
from tests.tables import Table


@pytest.mark.parametrize("purpose", ["first player", "die", "bag", "tiles"])
def test_a_loaded_die_bag_tile_or_lot_is_refused(purpose):
    def load(seat, referee, body):
        if referee.dealer.state.need.purpose == purpose:
            return replace(body, value=bytes(32))
        return None

    table = play("happy", forger(messages.Chance, load), rules={})
    assert_refused_on_arrival(table, "its random value is not the one committed to")


def test_an_earlier_random_value_cannot_be_used_again():
    class Repeater(Seat):
        def _value(self, context):
            return bytes(32)

        def _commitment(self, dealer, epoch, draw):
            return super()._commitment(dealer, epoch, 0)

    table = play("happy", Repeater)
    assert_named(table, "its random value is not the one committed to")
    assert table.referee.dealer.draw == 1


def test_a_commitment_to_a_random_value_from_another_table_cannot_be_opened():
    elsewhere = Table.apart("happy", 3, seed=1).referee.dealer

    class Borrower(Seat):
        def _value(self, context):
            return bytes(32)

        def _commitment(self, dealer, epoch, draw):
            return super()._commitment(elsewhere, epoch, draw)

    assert_named(play("happy", Borrower), "its random value is not the one committed to")


def test_no_value_that_was_seen_before_a_drop_comes_up_again_after_it():
    """Otherwise the stayers would know the rolls to come, and could choose whether to drop."""
    table = paused("happy", messages.Commit)
    table.absent = {2}
    for node in table.run().nodes[:2]:
        node.vote([2])
    referee = table.run(
        until=lambda: table.referee.dealer.epoch and table.referee.dealer.draw
    ).referee
    said = [m for m in referee.since(0) if m.seat == 0 and m.kind == "random"]
    assert {message.epoch for message in said} == {0, 1}
    assert len({message.body(messages.Chance).value for message in said}) == len(said)


def test_a_copied_commitment_to_a_random_value_cannot_be_opened():
    table = paused("happy", messages.Key)
    table.absent = {CHEAT}
    referee, cheat = table.run().referee, seat_of(table, CHEAT)
    theirs = referee.pending[0].body(messages.Key).commitment
    mine = cheat.speak(referee).body(messages.Key)
    tell(table, 0, cheat.sign(referee, replace(mine, commitment=theirs)))
    table.run()
    tell(table, 0, cheat.sign(referee, referee.pending[0].body(messages.Chance)))
    assert_named(table.run(), "its random value is not the one committed to")


def test_a_copied_commitment_to_a_move_cannot_be_opened():
    table = paused("happy", messages.Commit, choose=lambda view: Cat())
    table.absent = {CHEAT}
    for kind in (messages.Commit, messages.Reveal):
        referee = table.run().referee
        tell(table, 0, seat_of(table, CHEAT).sign(referee, referee.pending[0].body(kind)))
    assert_named(table.run(), "its move is not the one committed to")


def test_a_move_changed_after_its_commitment_is_refused():
    def change(seat, referee, body):
        move = Play(seat.view(referee).hand[0])
        return replace(body, move=str(move), opening=seat._opening(referee, move))

    table = play("happy", forger(messages.Reveal, change), choose=lambda view: view.legal_moves[-1])
    assert_refused_on_arrival(table, "its move is not the one committed to")


def test_a_commitment_cannot_be_replaced_by_a_second():
    table = paused("happy", messages.Commit)
    table.absent = {CHEAT}
    referee, cheat = table.referee, seat_of(table, CHEAT)
    tell(table, 0, *(cheat.choose(referee, move) for move in cheat.view(referee).legal_moves[:2]))
    assert_named(table.run(), "differs from another")


def test_a_commitment_to_an_illegal_move_is_refused_when_it_is_opened():
    table = paused("happy", messages.Commit)
    table.absent = {CHEAT}
    referee, cheat, salt = table.referee, seat_of(table, CHEAT), bytes(32)
    sealed = fair.commit(referee.context(CHEAT), b"tile key", salt)
    tell(table, 0, cheat.sign(referee, messages.Commit(sealed)))
    tell(table.run(), 0, cheat.sign(referee, messages.Reveal("tile key", None, salt)))
    assert_named(table.run(), "a number card or the cat must be picked")


@pytest.mark.parametrize("kind", [messages.Chance, messages.Reveal, messages.Result])
def test_going_silent_after_seeing_the_others_proves_nothing(kind):
    table = paused("happy", kind)
    table.absent = {CHEAT}
    assert_nobody_named(table.run(), "unfinished")
    assert table.referee.awaited() == (CHEAT,)
