"""A saved game in words, move by move, with every hand open."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from p2pcats.bots.arena.saved import SavedGame, positions
from p2pcats.bots.faults import printable
from p2pcats.games import GAMES, Event, Move, View
from p2pcats.games.view_text import secrets_to_text
from p2pcats.text import clean, listed


@dataclass(frozen=True)
class Position:
    """The table before a move, or at the end."""

    #: For every seat, and under None for the public.
    views: dict[int | None, View[Any]]
    #: What happened since the position before.
    events: tuple[Event, ...]
    #: The move that is made here, counting from 1. At the end there is no seat or move.
    number: int
    seat: int | None
    move: Move | None


class Story:
    def __init__(self, saved: SavedGame) -> None:
        self.saved = saved
        self.game = GAMES[saved.game]
        names = [clean(name, 70) for name in saved.players]
        # A seat's number follows its name, unless that would give a name two pairs of brackets.
        if len(set(names)) < len(names) or not any("(" in name for name in names):
            names = [f"{name}({seat})" for seat, name in enumerate(names)]
        self.names = tuple(names)
        self.title = f"{self.game.title}, game {saved.number}: {listed(self.names)}"
        for _ in positions(saved):  # a damaged game is refused before any of it is shown
            pass
        self._by_greedy = set(saved.by_greedy)
        self._faults = {fault.move: fault for fault in saved.faults}

    def positions(self, first: int = 1) -> Iterator[Position]:
        told = 0
        for number, (match, move) in enumerate(positions(self.saved), 1):
            history = match.view(None).events
            if number >= first:
                views = {seat: match.view(seat) for seat in (None, *range(len(self.names)))}
                yield Position(views, history[told:], number, match.turn if move else None, move)
            told = len(history)

    def deed(self, position: Position) -> str:
        """Who makes which move. Not for the end."""
        name = self.names[position.seat or 0]
        if position.number in self._by_greedy:
            return f"For {name}, greedy chooses: {position.move}"
        return f"{name} chooses: {position.move}"

    def fault_at(self, position: Position) -> str | None:
        """Why greedy makes this move, if it does."""
        if position.number not in self._by_greedy:
            return None
        fault = self._faults.get(position.number)
        return (
            f"{self.names[position.seat or 0]} {clean(fault.summary) if fault else 'has forfeited'}"
        )

    def hands(self, position: Position) -> list[str]:
        """By seat, what it alone knows."""
        return [
            f"{name}: {secrets_to_text(position.views[seat])}"
            for seat, name in enumerate(self.names)
        ]

    def result(self) -> str:
        scores = zip(self.saved.scores, self.names, strict=True)
        sentences = [f"Scores: {', '.join(f'{score} for {name}' for score, name in scores)}."]
        places = list(zip(self.names, self.saved.places, strict=True))
        for verb, wanted in (("Forfeited", None), ("Won", 1)):
            if names := [name for name, place in places if place == wanted]:
                sentences.append(f"{verb} by {listed(names)}.")
        return " ".join(sentences)

    def first_faults(self) -> Iterator[str]:
        """For each seat that had a fault, the first, with its traceback."""
        for seat, name in enumerate(self.names):
            if fault := next((each for each in self.saved.faults if each.seat == seat), None):
                told = f"First fault: {name} {clean(fault.summary)}\n{printable(fault.detail)}"
                yield told.rstrip()

    def paragraphs(self) -> Iterator[str]:
        """One for each move: what happened, what the bot saw, the other hands, and what it did."""
        for position in self.positions():
            lines = [line for e in position.events for line in self.game.narrate(e, self.names)]
            if (seat := position.seat) is None:
                yield "\n\n".join(["\n".join(lines), self.result(), *self.first_faults()])
                return
            # A description's last line tells a person what to type.
            seen = self.game.describe(position.views[seat], self.names)[:-1]
            hidden = [line for other, line in enumerate(self.hands(position)) if other != seat]
            lines.append(f"\nMove {position.number}, as {self.names[seat]} sees it:")
            lines += [f"  {line}" for line in seen]
            lines += [f"  Hidden from it, {line}" for line in hidden]
            fault = self.fault_at(position)
            deed = f"{fault}, so greedy chooses: {position.move}" if fault else self.deed(position)
            yield "\n".join([*lines, deed])
