"""Cheats with other people's votes. Ann, the lowest stayer, is the cheat here."""

import pytest
from msgspec.structs import replace

from p2pcats.table import messages
from p2pcats.table.messages import Drop
from p2pcats.table.poll import half_signed
from p2pcats.table.repair import Sync, status_of
from tests.cheats.dishonest import paused, recorded, restarted, seat_of, tell
from tests.tables import Table, link, make_seats

ANN, BO, CY, DI = range(4)


def bo_votes_against_cy(body=messages.Chance, players=3):
    table = paused("happy", body, players)
    table.absent = {ANN, CY}
    table.run().nodes[BO].vote([CY])
    return table.run()


def bo_signs_after(table, drop):
    tell(table, BO, drop, sender=ANN)
    table.absent = {ANN, CY}
    referee = table.run().nodes[BO].referee
    return BO in referee.drops or referee.dealer.epoch > 0


def anns_drop(table):
    return seat_of(table, ANN).drop(table.referee, (CY,))


def test_a_standing_vote_signs():
    table = bo_votes_against_cy()
    assert bo_signs_after(table, anns_drop(table))


def test_a_withdrawn_vote_signs_nothing():
    table = bo_votes_against_cy()
    table.nodes[BO].vote([])
    assert not bo_signs_after(table, anns_drop(table))


def test_a_drop_kept_in_a_drawer_cannot_cancel_picks_that_the_cheat_has_since_seen():
    table = bo_votes_against_cy(messages.Commit)
    kept, ann = anns_drop(table), seat_of(table, ANN)
    tell(table, BO, ann.choose(table.referee, ann.view(table.referee).legal_moves[0]), sender=ANN)
    table.absent = {ANN}
    referee = table.run().nodes[BO].referee
    assert (referee.request.body, referee.awaited()) == (messages.Reveal, (ANN,))
    assert not bo_signs_after(table, kept)


def test_a_vote_that_lapsed_when_the_game_moved_can_be_cast_again():
    table = bo_votes_against_cy()
    bo = table.nodes[BO]
    table.absent = set()
    table.run(until=lambda: len(bo.referee.steps) > 1 and not bo.referee.pending)
    assert bo.poll.standing_vote(BO) == ()
    bo.vote([CY])
    assert bo.poll.votes() == {BO: (CY,)}


def test_a_vote_lapses_when_the_leaver_speaks_and_so_lets_the_cheat_see_the_result():
    table = bo_votes_against_cy(messages.Reveal)
    table.absent = {ANN}
    assert table.run().nodes[BO].referee.awaited() == (ANN,)
    assert table.nodes[CY].poll.votes() == {}
    assert not bo_signs_after(table, anns_drop(table))


def test_a_vote_lapses_at_a_restart_even_if_its_ballot_is_sent_back():
    table = bo_votes_against_cy()
    ballots = tuple(table.nodes[BO].poll.ballots().values())
    bo = restarted(table, BO)
    bo.receive(link(ANN), Sync(status_of(table.referee, []), (), ballots))
    assert not bo_signs_after(table, anns_drop(table))
    assert BO not in bo.poll.votes()


def test_a_drop_that_could_never_take_effect_does_not_make_a_voter_sign_and_fall_silent():
    table = bo_votes_against_cy()
    useless = replace(anns_drop(table).body(Drop), head=table.referee.heads[0])
    assert not bo_signs_after(table, seat_of(table, ANN).sign(table.referee, useless))


@pytest.mark.parametrize("di_votes", [False, True])
def test_a_voter_signs_only_while_every_later_stayer_votes_too(di_votes):
    table = bo_votes_against_cy(players=4)
    table.nodes[DI].vote([CY] * di_votes)
    assert bo_signs_after(table.run(), anns_drop(table)) == di_votes


def test_stayers_sign_in_seat_order_so_a_ballot_alone_does_not_make_a_later_one_sign():
    table = bo_votes_against_cy()
    ballot = table.nodes[ANN].poll.cast(seat_of(table, ANN), (CY,))
    table.nodes[BO].receive(link(ANN), Sync(status_of(table.referee, []), (), (ballot,)))
    assert table.run().nodes[BO].poll.votes() == {ANN: (CY,), BO: (CY,)}
    assert not table.nodes[BO].referee.drops


@pytest.mark.parametrize(("voters", "leaver"), [([BO], CY), ([BO, CY], ANN)])
def test_a_half_signed_drop_can_be_completed_or_its_signer_dropped(voters, leaver):
    table = paused("trophy", messages.Chance)
    table.absent = {ANN}
    tell(table, BO, anns_drop(table), sender=ANN)
    bo = table.run().nodes[BO]
    assert (half_signed(bo.poll.signed()), bo.poll.votes()) == ((CY,), {ANN: (CY,)})
    for voter in voters:
        table.nodes[voter].vote([leaver])
    assert table.run().nodes[BO].referee.steps[1].leavers == (leaver,)


@pytest.mark.parametrize("laptops", [(0, 0, 1), (0, 1, 2)])
def test_the_record_says_when_one_laptop_was_the_majority_and_that_anyone_may_have_seen(laptops):
    terms, seats = make_seats("happy", 3, laptops=laptops)
    table = Table(terms, [[s for s in seats if laptops[s.number] == n] for n in set(laptops)])
    table.run(until=lambda: table.referee.request.body is messages.Chance)
    table.absent = {laptops[CY]}
    for node in table.run().nodes[:-1]:
        node.vote([CY])
    (said,) = recorded(table.run(until=lambda: table.referee.dealer.epoch).referee).departures
    assert "whose result any player may have seen" in said
    assert ("all on one laptop" in said) == (laptops[ANN] == laptops[BO])
