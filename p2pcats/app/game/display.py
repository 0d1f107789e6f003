"""A game as a front end sees it, before `Session` adds what is particular to its own people."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from p2pcats.app.game.live import LiveGame
from p2pcats.app.game.votes import STALLED_AFTER, Votes
from p2pcats.app.lobby.seating import table_words
from p2pcats.app.snapshots import GameSnapshot
from p2pcats.text import listed_seats


def game_snapshot(game: LiveGame, *, networked: bool) -> GameSnapshot:
    terms, votes = game.terms, game.votes()
    progress, over = votes.step.progress, game.report is not None
    states = {seat: state for seat in progress.seats if (state := game.peers.state(seat))}
    phones_away = [
        seat
        for seat, state in states.items()
        if state.away and not state.bot_plays and seat not in votes.absent
    ]
    return GameSnapshot(
        id=terms.id,
        game=terms.game,
        names=terms.names,
        rules=terms.rules,
        words=table_words(terms.players) if networked else "",
        networked=networked,
        hints=game.header.hints,
        here=game.here,
        progress=replace(progress, picked=tuple(sorted(game.picked))),
        away=() if over else tuple(sorted([*votes.away, *phones_away])),
        left=votes.left,
        bot_plays=tuple(seat for seat, state in states.items() if state.bot_plays),
        late=() if over else votes.late,
        alerts=() if over else tuple(_alerts(game, votes, phones_away)),
        ballot=() if over else votes.ballot,
        vote_due=votes.due and not over,
        knocking=() if over else tuple(game.peers.spectators.knocking().items()),
        spectators=len(game.peers.spectators.watching()),
        unfinished=game.has_seats_in_play and not over and not votes.step.outcome,
        report=game.report,
    )


def _alerts(game: LiveGame, votes: Votes, phones_away: list[int]) -> Iterator[str]:
    named = partial(listed_seats, game.terms.names)
    if votes.left:
        yield f"{named(votes.left)} left for good."
    if votes.away:
        yield f"Nothing is heard from {named(votes.away)}."
    if phones_away:
        yield f"Away from their phone: {named(phones_away)}."
    if unheard := [seat for seat in votes.step.unheard if seat in votes.late]:
        yield f"This laptop plays on once it has heard what {named(unheard)} saw."
    cast = votes.step.progress.votes
    for leavers in dict.fromkeys(filter(None, cast.values())):
        voters = [seat for seat in sorted(cast) if cast[seat] == leavers]
        verb = "vote" if voters[1:] else "votes"
        yield f"{named(voters)} {verb} to go on without {named(leavers)}."
    if votes.late and not votes.absent and votes.waited > STALLED_AFTER:
        yield f"The game has waited a long time for {named(votes.late)}."
    yield from game.impostors
