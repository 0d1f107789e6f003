"""How a game ends with no result in its log: it does not start, or it is forfeited."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from p2pcats.app.context import TableContext
from p2pcats.app.game.live import LiveGame
from p2pcats.app.packets import Departure
from p2pcats.app.storage.files import StorageError
from p2pcats.table.referee import may_drop
from p2pcats.text import clean, listed_seats

#: A start is called off once a laptop that has yet to sign is silent this long, or slow this long.
START_SILENCE = 10.0
START_PATIENCE = 90.0


@dataclass(frozen=True)
class Ending:
    #: What the other laptops are told, and what the people here are.
    departure: Departure
    sentence: str
    winners: tuple[int, ...] = ()


def failed_start(context: TableContext, game: LiveGame) -> Ending | None:
    """Why the game will not start, if that is now clear.

    A laptop gives up only while it lacks step 0, and so has signed nothing later. Its word is
    taken for as long as that can be true: until every seat has had a part in a later step.
    """
    step = game.step
    if not (step and step.under_way):
        for link, departure in game.peers.departures():
            if departure.kind == "cancelled":
                who = game.terms.names[game.peers.links.index(link)]
                return _cancelled(game, departure.reason, told_by(who, departure))
    if step and step.outcome and not step.begun:
        # Until step 0 is complete the names are not agreed, so there is no result to give.
        return _cancelled(game, str(step.outcome.reason))
    if game.begun or not game.here:
        return None
    us = game.terms.names[game.here[0]]
    if isinstance(game.failure, StorageError):
        reason = f"{us}'s laptop cannot save the game: {game.failure.cause}."
        return _cancelled(game, reason, f"The game did not start. {game.failure}")
    if game.failure:
        return _cancelled(game, f"A bot at {us}'s laptop cannot play: {game.failure}")
    missing = [seat for seat in step.progress.awaited if seat not in game.here] if step else []
    links, presence = game.peers.links, context.presence
    if left := [seat for seat in missing if presence.has_left(links[seat])]:
        return _cancelled(game, f"{listed_seats(game.terms.names, left)} left just then.")
    if silent := [s for s in missing if presence.silence_anywhere(links[s]) > START_SILENCE]:
        return _cancelled(game, f"Nothing was heard from {listed_seats(game.terms.names, silent)}.")
    if step and game.waited > START_PATIENCE:
        slow = listed_seats(game.terms.names, missing or step.unheard)
        return _cancelled(game, f"{slow} did not sit down in time.")
    return None


def told_by(name: str, departure: Departure) -> str:
    """A reason is another laptop's text, so it is shown as theirs."""
    return f"The game did not start. {name}'s laptop says: {clean(departure.reason)}"


def note_leavers(game: LiveGame) -> None:
    """Find who has left for good. A laptop speaks for others only while they cannot be heard."""
    if not game.step:
        return
    links, seats = game.peers.links, game.step.progress.seats
    for link, departure in game.peers.departures():
        absent = [
            s for s in departure.seats if s in seats and (s in game.left or game.peers.away(s))
        ]
        leavers = tuple(seat for seat in seats if seat in game.left or seat in absent)
        # A laptop that gave up only because others left has not itself forfeited.
        if absent and not _can_go_on(seats, leavers, game.step.signed_drops):
            game.left.update(absent)
        # If it names only known leavers, it gave up over a signed drop that never reached us.
        elif game.left.issuperset(departure.seats) or link in (
            links[s] for s in departure.seats if s < len(links)
        ):
            game.left.update(seat for seat in seats if links[seat] == link)


def forfeit(game: LiveGame) -> Ending | None:
    """Whether some have left for good, and the rest cannot go on without them."""
    step = game.step
    if not step or step.busy or step.outcome or game.report:
        return None
    seats, names = step.progress.seats, game.terms.names
    left = tuple(seat for seat in seats if seat in game.left)
    if not left or _can_go_on(seats, left, step.signed_drops):
        return None
    stayers = tuple(seat for seat in seats if seat not in left)
    winners = stayers if len(stayers) == 1 else ()
    result = f"{names[winners[0]]} wins by forfeit" if winners else "the game cannot go on"
    sentence = f"{listed_seats(names, left)} left for good, so {result}."
    return Ending(Departure(game.terms.id, "left", left, ""), sentence, winners)


def _can_go_on(
    seats: tuple[int, ...], left: tuple[int, ...], signed: Mapping[int, tuple[int, ...]]
) -> bool:
    """Whether any drop is allowed that each stayer has signed, or is still free to sign."""
    drops = (each for size in range(len(seats)) for each in combinations(seats, size))
    return any(
        all(
            signed[seat] == leavers if seat in signed else seat not in left
            for seat in seats
            if seat not in leavers
        )
        for leavers in drops
        if may_drop(seats, leavers)
    )


def _cancelled(game: LiveGame, reason: str, sentence: str | None = None) -> Ending:
    departure = Departure(game.terms.id, "cancelled", (), clean(reason))
    return Ending(departure, sentence or f"The game did not start. {reason}")
