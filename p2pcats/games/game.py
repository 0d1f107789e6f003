"""Everything that the rest of the program needs to know about one title."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from p2pcats.errors import Problem
from p2pcats.games.dealer import Match
from p2pcats.games.encoding import hand_and_seats
from p2pcats.games.luck import LuckSection
from p2pcats.games.replay import ReplayRules
from p2pcats.games.rules import Rules
from p2pcats.games.state import Event, Move, State
from p2pcats.games.view import View


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """One title's rules, moves and words."""

    name: str
    title: str
    players: range
    #: Every move there is, in a fixed order.
    moves: tuple[Move, ...]
    rules: type[Rules]
    view: type[View[Any]]
    #: (players, rules, the seat that starts or None to draw lots)
    start: Callable[[int, Any, int | None], State]
    #: (typed words, view) to a legal move, or `IllegalMove` with the reason.
    read_move: Callable[[str, Any], Move]
    #: A view's legal moves as a person would type them, in the same order.
    phrases: Callable[[Any], list[str]]
    #: (event, names) to sentences.
    narrate: Callable[[Event, Sequence[str]], list[str]]
    #: (view, names) to the table in words, ending with what to type if it is my turn.
    describe: Callable[[Any, Sequence[str]], list[str]]
    #: Rules to paragraphs that teach the game.
    rulebook: Callable[[Any], list[str]]
    #: A face to its name.
    card_name: Callable[[int], str]
    #: The game in a few words, for a list of games.
    pitch: str
    #: How to win, in one sentence.
    goal: str
    #: (view, what has just happened) to what a newcomer should know now. It names no keys.
    lesson: Callable[[Any, Sequence[Event]], str]
    #: (view, names) to how luck has fallen so far. It uses only what a spectator knows.
    luck: Callable[[Any, Sequence[str]], list[LuckSection]] = lambda view, names: []
    #: Like `describe`, but with my hand on the first line and without the long lists.
    summary: Callable[[Any, Sequence[str]], list[str]] | None = None
    #: House rules, as `Rules.read` takes them, that keep a newcomer's first game short.
    first_game: Mapping[str, object] = field(default_factory=dict, hash=False)
    #: (event, seat) to the move by that seat that the event tells of, if any. Review needs it.
    move_in: Callable[[Event, int], Move | None] = lambda event, seat: None
    #: How a saved view is read back.
    replay: ReplayRules | None = None
    #: (view, the seats from the viewer's on, None for each empty chair) to numbers from 0 to 1.
    encode: Callable[[Any, Sequence[int | None]], list[float]] = hand_and_seats

    def __reduce__(self) -> tuple[Callable[[str], "Game"], tuple[str]]:
        """Pickle by name, since some fields are lambdas."""
        from p2pcats.games import game_named

        return game_named, (self.name,)

    @cached_property
    def moves_by_text(self) -> dict[str, Move]:
        return {str(move): move for move in self.moves}

    def brief(self, view: View[Any], names: Sequence[str]) -> list[str]:
        return (self.summary or self.describe)(view, names)

    def check(self, players: int, rules: Rules) -> None:
        """Raise a `Problem` unless this many can play by these rules."""
        if players not in self.players:
            least, most = self.players[0], self.players[-1]
            raise Problem(f"{self.title} is for {least} to {most} players, not {players}")
        rules.check(players)

    def match(
        self,
        players: int,
        rng: random.Random,
        rules: Rules | dict[str, Any] | None = None,
        starter: int | None = None,
    ) -> Match:
        """Start a game in memory, with all its chance drawn from `rng`.

        `rules` is a view's, or the game's section of a house rules file.
        """
        if not isinstance(rules, self.rules):
            rules = self.rules.read({} if rules is None else rules)
        self.check(players, rules)
        return Match(self.start(players, rules, starter), self.view, rng)
