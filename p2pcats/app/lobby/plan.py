"""What a waiting room shows: the game to come, and who will play it."""

import contextlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from p2pcats.app.packets import PlayerState, Room, Seating, SeatState
from p2pcats.errors import Problem
from p2pcats.games import GAMES, Game
from p2pcats.games.rules import Rules
from p2pcats.table.terms import Player, Terms, shown_names
from p2pcats.text import MAX_NAME, clean, listed

#: A change is news for this long. An opener waits a second more, so that nobody need be asked.
SETTLE = 2.0


@dataclass(frozen=True)
class RoomPlan:
    #: The first opener's link.
    id: bytes
    opener: str
    game: Game
    rules: Rules
    seats: int
    players: tuple[Player, ...] = ()
    #: The signing key of whoever starts.
    starter: bytes | None = None
    hints: bool | None = None
    handovers: int = 0
    starting: bool = False
    states: tuple[SeatState, ...] = ()
    spectators: tuple[str, ...] = ()

    @classmethod
    def from_seating(cls, seating: Seating, id: bytes, opener: str) -> Self:
        """Raise a `Problem` if it is for a game or rules that cannot be played here."""
        if seating.game not in GAMES:
            raise Problem(f"That table plays '{clean(seating.game, 20)}'. Upgrade to join it.")
        game = GAMES[seating.game]
        states = tuple(
            SeatState(PlayerState(p.key, "bot", False, False), True, False)
            for p in seating.players
            if p.key in seating.bots
        )
        rules = _without_defaults(game, seating.rules, seating.seats)
        players, starter = seating.players, seating.starter
        return cls(id, opener, game, rules, seating.seats, players, starter, states=states)

    @classmethod
    def from_room(cls, room: Room) -> Self:
        plan = cls.from_seating(room.seating, room.id, clean(room.opener, MAX_NAME))
        return replace(
            plan,
            rules=plan.game.rules.read(room.rules),
            hints=room.hints,
            handovers=room.handovers,
            starting=room.starting,
            states=room.states,
            spectators=tuple(clean(name, MAX_NAME) for name in room.spectators),
        )

    @classmethod
    def from_terms(cls, terms: Terms, id: bytes, opener: str) -> Self:
        count = len(terms.players)
        rules = _without_defaults(terms.game, terms.rules.spelled(count), count)
        starter = None if terms.starter is None else terms.players[terms.starter].key
        return cls(id, opener, terms.game, rules, count, terms.players, starter)

    def as_listed(self, game: Game) -> Self:
        """What someone expects who has seen only the table's notice."""
        return replace(self, game=game, rules=game.rules.read({}), starter=None)

    def seating(self) -> Seating:
        bots = tuple(p.key for p in self.players if self.state(p).player.kind == "bot")
        rules = self.rules.spelled(self.seats)
        return Seating(self.game.name, rules, self.seats, self.players, bots, self.starter)

    @property
    def names(self) -> tuple[str, ...]:
        return _names(self.players)

    @property
    def starting_seat(self) -> int | None:
        return next((seat for seat, p in enumerate(self.players) if p.key == self.starter), None)

    @property
    def house_rules(self) -> tuple[str, ...]:
        return tuple(self.rules.changes(max(len(self.players), self.game.players[0])))

    @property
    def hints_allowed(self) -> bool:
        people = sum(self.state(player).player.kind != "bot" for player in self.players)
        return people <= 1 if self.hints is None else self.hints

    @property
    def majority(self) -> bytes | None:
        """The laptop whose own votes could drop everyone else, if there is one."""
        seats = Counter(player.link for player in self.players)
        big = (link for link, count in seats.items() if 2 * count > len(self.players) > count)
        return next(big, None)

    def state(self, player: Player) -> SeatState:
        for state in self.states:
            if state.player.key == player.key:
                return state
        return SeatState(PlayerState(player.key, "person", False, False), True, False)

    def names_at(self, link: bytes) -> str:
        return listed([n for n, p in zip(self.names, self.players, strict=True) if p.link == link])


def most_seats(game: Game, rules: Rules) -> int:
    seats = game.players[0]
    with contextlib.suppress(Problem):
        for count in game.players:
            game.check(count, rules)
            seats = count
    return seats


def changes(before: RoomPlan, after: RoomPlan) -> list[str]:
    """What a person should get to see before their laptop signs. A newcomer is plain enough."""
    found = []
    if after.game is not before.game:
        found.append(f"The game is now {after.game.title}, not {before.game.title}.")
    if after.rules != before.rules and (after.game is before.game or after.house_rules):
        found.append(rules_change(after))
    if _starter(after) != _starter(before):
        seat = after.starting_seat
        found.append(f"{'Lots now decide who' if seat is None else after.names[seat]} goes first.")
    now = {(p.key, p.link): p for p in after.players}
    shown = dict(zip(after.players, after.names, strict=True))
    for name, player in zip(before.names, before.players, strict=True):
        if (same := now.get((player.key, player.link))) is None:
            found.append(f"{name} {'was replaced' if name in after.names else 'has no seat now'}.")
        elif same.name != player.name:
            found.append(f"{name} is now called {shown[same]}.")
    if after.majority and after.majority != before.majority and len(before.players) > 1:
        found.append(f"One laptop now holds most seats: {after.names_at(after.majority)}.")
    return found


def rules_change(plan: RoomPlan) -> str:
    return f"The house rules are now: {'; '.join(plan.house_rules) or 'none'}."


@lru_cache(maxsize=8)
def _names(players: tuple[Player, ...]) -> tuple[str, ...]:
    return shown_names(players)


def _starter(plan: RoomPlan) -> bytes | None:
    return None if plan.starting_seat is None else plan.starter


def _without_defaults(game: Game, spelled: dict[str, Any], players: int) -> Rules:
    """Rounds that were one for each player stay so, however many sit down."""
    standard = game.rules.read({}).spelled(players)
    return game.rules.read({k: v for k, v in spelled.items() if standard.get(k) != v})
