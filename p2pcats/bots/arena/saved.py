"""A game between bots as `--out` keeps it: one line of JSON, from which every position follows.

Format 1 relies on `Match` always dealing the same cards from the same seed.
"""

import os
import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from p2pcats.errors import Problem
from p2pcats.games import GAMES, Match, Move, View
from p2pcats.games.rules import Rules
from p2pcats.text import clean

FORMAT = 1
GAMES_FILE = "games.jsonl"
MAX_LINE = 32_000_000


class SavedFault(Struct, frozen=True):
    seat: int
    #: The move that the bot was asked for, from 1. None before the first and after the last.
    move: int | None
    summary: str
    #: The traceback, for a seat's first fault.
    detail: str = ""


@dataclass(frozen=True)
class Decision:
    """One move of a saved game, and what its player knew."""

    #: From 1.
    number: int
    seat: int
    player: str
    view: View[Any]
    move: Move
    #: Whether `greedy` made the move, in place of a bot that had failed.
    by_greedy: bool


class _Versioned(Struct, frozen=True):
    format: int


class SavedGame(_Versioned, frozen=True):
    #: From 1.
    number: int
    game: str
    #: By seat, like the next three.
    players: list[str]
    #: Each bot as it was typed.
    specs: list[str]
    scores: list[int]
    #: 1 for a winner. Equal scores share a place, and a seat that forfeited has None.
    places: list[int | None]
    faults: list[SavedFault]
    moves: list[str]
    #: The numbers of the moves that `greedy` made for a bot.
    by_greedy: list[int]
    #: Seeds this game's cards and dice.
    deal: str
    rules: dict[str, Any]

    @property
    def wins(self) -> list[float]:
        """By seat, its share of the win."""
        return [1 / self.places.count(1) if place == 1 else 0.0 for place in self.places]

    def decisions(self) -> Iterator[Decision]:
        """Every move in order, with the view that it was chosen from."""
        by_greedy = set(self.by_greedy)
        for number, (match, move) in enumerate(positions(self), 1):
            if move is not None:
                seat = match.turn
                view = match.view(seat)
                yield Decision(number, seat, self.players[seat], view, move, number in by_greedy)

    def decision(self, number: int) -> Decision:
        if not 1 <= number <= len(self.moves):
            raise IndexError(f"game {self.number} has moves 1 to {len(self.moves)}, not {number}")
        return next(islice(self.decisions(), number - 1, None))


def rules_of(saved: SavedGame) -> Rules:
    return GAMES[saved.game].rules.read(saved.rules)


def positions(saved: SavedGame) -> Iterator[tuple[Match, Move | None]]:
    """One match, before each move and then at the end. A game that does not add up is refused."""
    game = GAMES[saved.game]
    match = game.match(len(saved.players), random.Random(saved.deal), rules_of(saved))
    for number, text in enumerate(saved.moves, 1):
        move = game.moves_by_text.get(text)
        if move is None or move not in match.legal_moves:
            why = f"move {number}, '{clean(text, 40)}', is not legal"
            raise Problem(f"Saved game {saved.number} is damaged: {why}.")
        yield match, move
        match.push(move)
    if not match.over or list(match.scores) != saved.scores:
        raise Problem(f"Saved game {saved.number} is damaged: its moves do not give its scores.")
    yield match, None


def places(match: Match, forfeited: Collection[int] = ()) -> list[int | None]:
    """By seat, its place in a finished match, among those that did not forfeit."""
    scores = [score or 0 for score in match.scores]
    best = scores[match.winners[0]]  # the lowest in one game, and the highest in the other
    gaps = {seat: abs(score - best) for seat, score in enumerate(scores) if seat not in forfeited}
    return [
        1 + sum(gap < gaps[seat] for gap in gaps.values()) if seat in gaps else None
        for seat in range(len(scores))
    ]


def read_games(path: str | os.PathLike[str]) -> Iterator[SavedGame]:
    """The games in an `--out` folder or its `games.jsonl`, one at a time.

    A last line that an interruption cut short is left out.
    """
    file = Path(path, GAMES_FILE) if Path(path).is_dir() else Path(path)
    try:
        with file.open(encoding="utf-8-sig") as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
                if line.strip() and (saved := _decoded(line, f"Line {number} of {file}")):
                    yield saved
    except OSError as error:
        raise Problem(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Problem(f"{file} is not UTF-8 text. Save it again as UTF-8.") from None


def _decoded(line: str, where: str) -> SavedGame | None:
    try:
        if msgspec.json.decode(line, type=_Versioned, strict=False).format > FORMAT:
            raise Problem(f"{where} was written by a newer p2pcats. Upgrade to open it.")
        saved = msgspec.json.decode(line, type=SavedGame, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        if "truncated" in str(error) and not line.endswith("\n") and len(line) < MAX_LINE:
            return None
        raise Problem(f"{where} is not a saved game: {clean(str(error))}.") from None
    seats = range(len(saved.players))
    if saved.game not in GAMES:
        raise Problem(f"{where} is of an unknown game, '{clean(saved.game, 40)}'.")
    if not len(seats) == len(saved.specs) == len(saved.scores) == len(saved.places) or any(
        fault.seat not in seats for fault in saved.faults
    ):
        raise Problem(f"{where} is damaged: its players, scores, places and faults do not agree.")
    if 1 not in saved.places and set(saved.places) != {None}:
        raise Problem(f"{where} is damaged: nobody has first place.")
    return saved
