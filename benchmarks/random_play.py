"""Random play in decisions per CPU second, beside its peers: `python benchmarks/random_play.py`.

A decision is listing the legal moves, picking one and applying it. Dealing and chance take time
but are not counted as decisions. The contenders take turns, since clock speeds drift.
Needs `open-spiel` and `rlcard`.
"""

import random
import sys
import time
from collections.abc import Callable
from statistics import median

import pyspiel
from rlcard.games.uno.game import UnoGame

from p2pcats.games import GAMES

ROUNDS = 9
SECONDS = 0.4
TARGET = 5
YARDSTICK = "OpenSpiel gin_rummy"

#: Plays one game, and returns how many decisions it took.
Game = Callable[[], int]
rng = random.Random(0)


def ours(name: str, players: int) -> Game:
    def play() -> int:
        match, decisions = GAMES[name].match(players, rng), 0
        while not match.over:
            match.push(rng.choice(match.legal_moves))
            decisions += 1
        return decisions

    return play


def openspiel(name: str) -> Game:
    game = pyspiel.load_game(name)
    seats = range(game.num_players())

    def play() -> int:
        state, decisions = game.new_initial_state(), 0
        while (player := state.current_player()) != -4:  # terminal
            if player >= 0:
                state.apply_action(rng.choice(state.legal_actions()))
                decisions += 1
            elif player == -1:  # chance, which is uniform in these three games
                state.apply_action(rng.choice(state.legal_actions()))
            else:
                state.apply_actions([rng.choice(state.legal_actions(seat)) for seat in seats])
                decisions += len(seats)
        return decisions

    return play


def uno() -> Game:
    game = UnoGame()  # the bare game, without the environment's observation arrays

    def play() -> int:
        (state, _), decisions = game.init_game(), 0
        while not game.is_over():
            state, _ = game.step(rng.choice(state["legal_actions"]))
            decisions += 1
        return decisions

    return play


def rate(play: Game) -> float:
    decisions, start = 0, time.process_time()
    while (seconds := time.process_time() - start) < SECONDS:
        decisions += play()
    return decisions / seconds


def main() -> int:
    own = {f"{name}, {n} players": ours(name, n) for name, g in GAMES.items() for n in g.players}
    peers = {f"OpenSpiel {n}": openspiel(n) for n in ("gin_rummy", "crazy_eights", "goofspiel")}
    games = own | peers | {"RLCard uno": uno()}
    rounds = [{name: rate(play) for name, play in games.items()} for _ in range(ROUNDS)]
    missed = False
    for name in games:
        ratio = median(rates[name] / rates[YARDSTICK] for rates in rounds)
        short = name in own and ratio < TARGET
        missed |= short
        speed = median(rates[name] for rates in rounds)
        print(f"{name:24}{speed:10,.0f}{ratio:6.1f}x" + f"  below the target of {TARGET}x" * short)
    return missed


if __name__ == "__main__":
    sys.exit(main())
