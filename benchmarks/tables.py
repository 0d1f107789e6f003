"""Real games for the benchmarks, with every seat in one process."""

import os
from collections.abc import Callable
from typing import Any

from p2pcats.app.storage.journal import LocalSeat
from p2pcats.fair import SigningKey
from p2pcats.games import GAMES, Move, View
from p2pcats.table.node import Node
from p2pcats.table.seat import Seat
from p2pcats.table.terms import Player, Terms


def new_table(game: str, seats: int, rules: dict[str, object]) -> tuple[Terms, list[LocalSeat]]:
    places = [LocalSeat(seat, os.urandom(32), os.urandom(32), None) for seat in range(seats)]
    players = [
        Player(f"Cat {p.seat}", SigningKey(p.identity).public, os.urandom(32), bytes([p.seat]) * 32)
        for p in places
    ]
    return Terms.draw_up(GAMES[game], GAMES[game].rules.read(rules), players, 0), places


def play(game: str, seats: int, rules: Any, choose: Callable[[View[Any]], Move]) -> Node:
    terms, places = new_table(game, seats, rules)
    players = [Seat(p.seat, SigningKey(p.identity), p.secret) for p in places]
    node = Node(terms, players, save=lambda entries: None)
    while not node.referee.over:
        if not node.advance():
            seat = node.choosing()[0]
            node.choose(seat.number, choose(seat.view(node.referee)))
    return node


def never_knock(view: View[Any]) -> Move:
    move: Move = view.legal_moves[-1]
    return move
