"""Honest games at the cryptographic table."""

from types import SimpleNamespace

import pytest

from p2pcats import fair
from p2pcats.games import GAMES, IllegalMove
from p2pcats.games.needs import Random, Shuffle
from p2pcats.table.dealer import CryptoDealer
from p2pcats.table.node import Node
from p2pcats.table.outcome import Outcome
from p2pcats.table.repair import Peer
from p2pcats.table.seat import Seat
from tests.tables import TABLES, Table, link, make_seats


def overhear_chance(monkeypatch, seats):
    """Return a list that fills with the numbers that make the in-memory dealer do the same."""
    numbers, answer = [], CryptoDealer._answer

    def overheard(dealer, need):
        outcome = yield from answer(dealer, need)
        if isinstance(need, Random):
            numbers.extend((n + 0.5) / top for n, top in zip(outcome, need.bounds, strict=True))
        elif isinstance(need, Shuffle):
            deck = dealer._piles[need.deck].cards
            for seat in seats:
                deck = [seat._key.unmask(card) for card in deck]
            faces = [fair.face_of(card, need.faces) for card in deck]
            numbers.extend(faces.index(face) / len(faces) for face in need.faces)
        return outcome

    monkeypatch.setattr(CryptoDealer, "_answer", overheard)
    return numbers


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_the_two_dealers_agree_when_given_the_same_outcomes(monkeypatch, name, players):
    rules = {"rounds": 2, "turn_limit": 15} if name == "trophy" else {}
    terms, seats = make_seats(name, players, seed=players, rules=rules)
    numbers, choices = overhear_chance(monkeypatch, seats), []

    def choose(view):
        choices.append((view, table.rng.choice(view.legal_moves)))
        return choices[-1][1]

    table = Table(terms, [seats], choose=choose)
    assert table.run().referee.finished

    chance = iter(numbers)
    match = GAMES[name].match(players, SimpleNamespace(random=chance.__next__), terms.rules)
    for view, move in choices:
        assert match.view(match.turn)._state == view._state
        match.play(move)
    assert (match.over, next(chance, None)) == (True, None)
    for seat in seats:
        assert match.view(seat.number)._state == seat.view(table.referee)._state


@pytest.mark.parametrize("name", GAMES)
def test_two_players_who_cannot_reach_each_other_play_through_a_third(name):
    table = Table.apart(name, 3)
    table.cut = {(0, 2), (2, 0)}
    outcomes = {Outcome.of(node.referee).digest for node in table.run().nodes}
    assert len(outcomes) == 1
    assert all(node.referee.finished for node in table.nodes)


def test_a_late_spectator_checks_every_proof_and_sees_no_hand():
    table = Table.apart("trophy", 2).run()
    spectator = Node(table.terms, [], lambda entries: None)
    spectator.peers[link(1)] = Peer()
    table.nodes[1].peers[link(2)] = Peer()
    table.nodes.append(spectator)
    table.run()
    assert Outcome.of(spectator.referee) == Outcome.of(table.referee)


@pytest.mark.parametrize("name", GAMES)
def test_a_seat_restarted_from_any_point_of_its_disk_says_what_it_said_before(name):
    table = Table.apart(name, 2).run()
    disk, seat = table.disks[0], table.nodes[0].seats[0]
    said = {(m.step, m.signed.raw) for m in table.referee.since(0)}
    repeated = 0
    for length in range(1, min(len(disk), 40)):
        node = Node(table.terms, [Seat(0, seat.identity, seat._secret)], lambda entries: None)
        node.restore(disk[:length])
        again = node.seats[0]
        if again.is_due(node.referee) and not again.must_choose(node.referee):
            message = again.speak(node.referee)
            assert (message.step, message.signed.raw) in said
            repeated += 1
    assert repeated >= 3


def test_a_restarted_seat_signs_nothing_until_it_has_heard_what_another_holds():
    table = Table.apart("trophy", 2, starter=0)
    table.run(until=lambda: table.referee.dealer.tally.moves == 3)
    forgetful = Node(table.terms, list(table.nodes[0].seats.values()), lambda entries: None)
    forgetful.restore(table.disks[0][:6])
    assert not forgetful.advance()
    assert not forgetful.choosing()
    forgetful.peers, table.nodes[0] = {link(1): Peer()}, forgetful
    assert Outcome.of(table.run().referee).verdict == "fair"


def test_a_seat_is_still_asked_while_another_at_its_laptop_picks():
    table = Table.together("happy", 2)
    node = table.nodes[0]
    table.run(until=lambda: len(node.choosing()) == 2)
    node.choose(0, node.seats[0].view(node.referee).legal_moves[0])
    assert node.choosing() == [node.seats[1]]


def test_our_own_illegal_move_is_never_signed():
    table = Table.together("trophy", 2, starter=0)
    node = table.nodes[0]
    table.run(until=node.choosing)
    node.flush()
    saved = len(table.disks[0])
    for seat, move in [(1, "knock"), (0, "declare")]:
        with pytest.raises(IllegalMove):
            node.choose(seat, table.terms.game.moves_by_text[move])
    node.flush()
    assert len(table.disks[0]) == saved
