"""Attempts to make an honest key look like a cheat's. None may name anybody."""

import pytest
from msgspec.structs import replace

from p2pcats.fair import SigningKey
from p2pcats.table import messages
from p2pcats.table.messages import Message, Signed
from p2pcats.table.poll import Ballot
from p2pcats.table.seat import Seat
from p2pcats.table.terms import BadTerms, Terms
from tests.cheats.dishonest import (
    CHEAT,
    SECRET,
    assert_nobody_named,
    paused,
    resigned,
    seat_of,
    tell,
)
from tests.fair.hostile import BAD_POINTS
from tests.tables import Table, make_seats

VICTIM = 2


def assert_ignored(table, *said):
    before = list(table.referee.since(0))
    tell(table, 0, *said)
    assert list(table.referee.since(0)) == before
    assert_nobody_named(table.run(), "fair")


def test_a_false_message_in_anothers_name_is_ignored():
    table = paused("happy", messages.Chance)
    cheat = seat_of(table, CHEAT)
    assert_ignored(table, resigned(cheat, cheat.speak(table.referee), seat=VICTIM))


def test_an_honest_signature_on_an_altered_payload_is_ignored():
    table = paused("happy", messages.Chance)
    raw = seat_of(table, VICTIM).speak(table.referee).signed.raw
    assert_ignored(table, Message.read(raw[:-1] + bytes([raw[-1] ^ 1])))


def test_a_signature_made_for_another_purpose_is_ignored():
    table = paused("happy", messages.Chance)
    victim = seat_of(table, VICTIM)
    payload = victim.sign(table.referee, messages.Commit(bytes(32))).signed.payload
    assert_ignored(table, Message.read(victim.identity.sign("ballot", payload) + payload))


def test_honest_messages_sent_again_are_not_second_messages():
    table = paused("happy", messages.Commit)
    assert_ignored(table, *table.referee.since(0))


def test_an_honest_payload_in_another_encoding_is_ignored():
    table = paused("happy", messages.Chance)
    raw = table.referee.steps[0].messages[VICTIM].signed.raw
    longer = Message.read(raw[:64] + b"\xdc\x00\x07" + raw[65:])
    assert longer.place == Message.read(raw).place
    assert_ignored(table, longer)


def test_a_game_by_the_same_keys_on_terms_with_an_older_nonce_is_no_evidence():
    old = Table.together("happy", 3).run()
    players = list(old.terms.players)
    players[VICTIM] = replace(players[VICTIM], nonce=bytes(32))
    terms = Terms.draw_up(old.terms.game, old.terms.rules, players)
    seats = [Seat(n, seat.identity, bytes([n]) * 32) for n, seat in old.nodes[0].seats.items()]
    table = Table(terms, [[seat] for seat in seats])
    table.run(until=lambda: table.referee.steps)
    assert_ignored(table, *(m for m in old.referee.since(0) if m.step < 8))


def test_what_an_honest_seat_said_on_the_other_side_of_a_fork_is_no_evidence():
    table = paused("trophy", messages.PlayedMove, starter=CHEAT)
    table.absent, table.cut = {CHEAT}, {(0, VICTIM), (VICTIM, 0)}
    cheat, referee = seat_of(table, CHEAT), table.nodes[CHEAT].referee
    for receiver, move in zip((0, VICTIM), cheat.view(referee).legal_moves, strict=False):
        tell(table, receiver, cheat.choose(referee, move))
    (theirs,) = table.run().nodes[VICTIM].referee.steps[-1].messages
    assert (theirs.seat, theirs.step) == (VICTIM, len(table.referee.steps))
    assert not table.referee.receive(theirs)
    assert_nobody_named(table, "unfinished")


@pytest.mark.parametrize(
    "changes",
    [
        {"table": bytes(32)},
        {"parent": bytes(32)},
        {"epoch": 1},
        {"step": 2**32 - 1},
        {"seat": 3},
    ],
    ids=lambda changes: next(iter(changes)),
)
@pytest.mark.parametrize("past", [False, True], ids=["this step", "a past step"])
def test_a_signed_message_that_does_not_extend_this_log_proves_nothing(changes, past):
    table = paused("happy", messages.Chance)
    cheat = seat_of(table, CHEAT)
    said = table.referee.steps[0].messages[CHEAT] if past else cheat.speak(table.referee)
    assert not table.referee.receive(resigned(cheat, said, body=b"", **changes))
    assert_nobody_named(table, "unfinished")


def test_nothing_changes_a_result():
    table = Table.together("happy", 3).run()
    last = table.referee.steps[-1].messages[CHEAT]
    assert not table.referee.receive(resigned(table.nodes[0].seats[CHEAT], last, body=b""))
    assert table.referee.finished and table.referee.blame is None


@pytest.mark.parametrize("name", BAD_POINTS)
def test_terms_cannot_seat_a_key_that_anyone_could_sign_for(name):
    terms, _ = make_seats("happy", 2)
    players = [terms.players[0], replace(terms.players[1], key=BAD_POINTS[name])]
    with pytest.raises(BadTerms, match="not a real key"):
        Terms.draw_up(terms.game, terms.rules, players)


def test_a_ballot_in_anothers_name_is_ignored():
    table = paused("happy", messages.Chance)
    ballot = Ballot(table.referee.heads[-1], 0, 0, (VICTIM,))
    table.nodes[0].poll.receive(Signed.by(SigningKey(SECRET), "ballot", ballot).raw)
    assert table.nodes[0].poll.votes() == {}


@pytest.mark.parametrize(
    "changes",
    [
        {"head": bytes(32)},
        {"seat": 3},
        {"leavers": (CHEAT,)},
        {"leavers": (0, VICTIM)},
        {"serial": 0},
    ],
    ids=["elsewhere", "no seat", "against itself", "against the majority", "stale"],
)
def test_a_ballot_that_could_lead_to_no_valid_drop_is_ignored(changes):
    table = paused("happy", messages.Chance)
    poll, key = table.nodes[0].poll, seat_of(table, CHEAT).identity
    true = Ballot(table.referee.heads[-1], CHEAT, 1, (VICTIM,))
    poll.receive(Signed.by(key, "ballot", true).raw)
    false = replace(replace(true, serial=2, leavers=(0,)), **changes)
    poll.receive(Signed.by(key, "ballot", false).raw)
    assert poll.votes() == {CHEAT: (VICTIM,)}


def test_a_ballot_before_the_terms_are_agreed_is_ignored():
    table = Table.apart("happy", 3)
    table.nodes[0].poll.receive(table.nodes[CHEAT].poll.cast(seat_of(table, CHEAT), (VICTIM,)))
    assert table.nodes[0].poll.votes() == {}


def test_no_vote_lures_a_seat_into_a_drop_before_the_terms_are_agreed():
    table = Table.apart("happy", 3)
    table.absent = {VICTIM}
    for node in table.nodes[:VICTIM]:
        node.vote([VICTIM])
    assert_nobody_named(table.run(), "unfinished")
    assert not table.referee.drops
