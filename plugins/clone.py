"""Learns to copy a bot from its saved games, with numpy alone, and measures the copy.

    p2pcats arena happy search:samples=0 greedy --games 1000 --out games
    python plugins/clone.py games clone.npz
    p2pcats play happy --bots plugins/clone.py:weights=clone.npz

A network with one hidden layer scores each word that a move can have, such as "r3" in second
place, and a move scores the sum of its words. So what it learns of one swap carries over to others.
Even so, Cat Ass Trophy needs far more games than Happy Cats.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np

from p2pcats import Bot, hookimpl
from p2pcats.bots.adapters.arrays import ACTIONS, MOVES, observe
from p2pcats.bots.arena import play, read_games

HIDDEN = 128
BATCH = 128
RATE = 0.003
#: One game in this many is kept out of training, to measure with.
HELD_OUT = 10


class Clone(Bot):
    """Plays the move that it expects its teacher would."""

    def __init__(self, weights: Path):
        self.layers = load(weights)

    def choose(self, view):
        if view.game != self.layers["game"]:
            raise ValueError(f"these weights are for {self.layers['game']}")
        _, words = forward(self.layers, observe(view))
        return view.legal_moves[np.argmax(spelling(view.game)[legal_ids(view)] @ words)]


@cache
def load(path):
    """A bot is made for every game, so the file is read once per process instead."""
    with np.load(path) as file:
        return dict(file)


@cache
def spelling(game):
    """By action id, 1 for each (place, word) of its move."""
    moves = [list(enumerate(str(move).split())) for move in MOVES[game]]
    columns = {word: n for n, word in enumerate(sorted({word for move in moves for word in move}))}
    table = np.zeros((len(moves), len(columns)), np.float32)
    for row, move in zip(table, moves, strict=True):
        row[[columns[word] for word in move]] = 1
    return table


def legal_ids(view):
    return [ACTIONS[view.game][move] for move in view.legal_moves]


def forward(layers, seen):
    hidden = np.maximum(seen @ layers["first"] + layers["bias"], 0)
    return hidden, hidden @ layers["second"]


def examples(games, teacher):
    """The teacher's choices: what it saw, its legal moves padded with -1, and which it made."""
    seen, legal, chosen = [], [], []
    for game in games:
        for decision in game.decisions():
            view = decision.view
            if decision.player == teacher and not decision.by_greedy and view.legal_moves[1:]:
                seen.append(observe(view))
                legal.append(legal_ids(view))
                chosen.append(view.legal_moves.index(decision.move))
    if not seen:
        raise SystemExit(f"These games hold too few choices by {teacher}.")
    widest = max(map(len, legal))
    padded = [ids + [-1] * (widest - len(ids)) for ids in legal]
    return np.array(seen), np.array(padded), np.array(chosen)


def predict(layers, game, seen, legal):
    """The hidden layer, the legal moves' words, and the probability of each move."""
    hidden, words = forward(layers, seen)
    spelt = spelling(game)[legal]
    logits = np.where(legal < 0, -np.inf, np.einsum("bmw,bw->bm", spelt, words))
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return hidden, spelt, odds / odds.sum(1, keepdims=True)


def train(game, seen, legal, chosen, epochs, rng):
    """Minimise the cross-entropy with RMSprop, at a rate that falls to 0."""
    features, words = seen.shape[1], spelling(game).shape[1]
    layers = {
        "first": rng.normal(0, features**-0.5, (features, HIDDEN)).astype(np.float32),
        "bias": np.zeros(HIDDEN, np.float32),
        "second": np.zeros((HIDDEN, words), np.float32),
    }
    scales = dict.fromkeys(layers, 1.0)
    for epoch in range(epochs):
        for rows in np.array_split(rng.permutation(len(seen)), len(seen) // BATCH + 1):
            hidden, spelt, error = predict(layers, game, seen[rows], legal[rows])
            error[np.arange(len(rows)), chosen[rows]] -= 1
            by_word = np.einsum("bmw,bm->bw", spelt, error)
            by_unit = (by_word @ layers["second"].T) * (hidden > 0)
            slopes = seen[rows].T @ by_unit, by_unit.sum(0), hidden.T @ by_word
            for name, slope in zip(layers, slopes, strict=True):
                scales[name] = 0.99 * scales[name] + 0.01 * slope**2
                layers[name] -= RATE * (1 - epoch / epochs) * slope / (np.sqrt(scales[name]) + 0.1)
    return layers


def report_agreement(layers, game, seen, legal, chosen):
    batches = np.array_split(np.arange(len(seen)), len(seen) // BATCH + 1)
    picks = [predict(layers, game, seen[rows], legal[rows])[2].argmax(1) for rows in batches]
    agreed, guessed = np.mean(np.concatenate(picks) == chosen), np.mean(1 / (legal >= 0).sum(1))
    print(f"It agrees on {agreed:.0%} of {len(seen)} unseen choices. Guessing gets {guessed:.0%}.")


def report_strength(game, players, weights, rival, count):
    bots = [Clone(weights)] + [rival] * (players - 1)
    matches = (play(game, bots, seed) for seed in range(count))
    wins = [(0 in match.winners) / len(match.winners) for match in matches]
    margin = 1.96 * np.std(wins) / count**0.5
    print(f"It wins {np.mean(wins):.0%} (give or take {margin:.0%}) of {count} games with {rival}.")


def main():
    parser = argparse.ArgumentParser(description="Copy a bot from the games that --out saved.")
    parser.add_argument("games", type=Path, help="the folder given to --out")
    parser.add_argument("weights", type=Path, help="the .npz file to write")
    parser.add_argument("--teacher", help="a name in those games; by default the one for search")
    parser.add_argument("--against", nargs="+", default=["random", "greedy", "search:samples=0"])
    parser.add_argument("--trials", type=int, default=400, help="games against each of those")
    parser.add_argument("--epochs", type=int, default=10)
    arguments = parser.parse_args()

    games = list(read_games(arguments.games))
    names = sorted({name for game in games for name in game.players})
    teacher = arguments.teacher or next((n for n in names if n.startswith("search")), None)
    if teacher not in names:
        raise SystemExit(f"Choose a --teacher from these games' players: {', '.join(names)}")
    game, players = games[0].game, len(games[0].players)
    # The arena plays a deal more than once, so whole deals are held out: the last ones.
    cut = (len(games) - len(games) // HELD_OUT) // players * players
    training, unseen = examples(games[:cut], teacher), examples(games[cut:], teacher)
    layers = train(game, *training, arguments.epochs, np.random.default_rng(0))
    with arguments.weights.open("wb") as file:
        np.savez(file, game=game, **layers)
    report_agreement(layers, game, *unseen)
    for rival in arguments.against:
        report_strength(game, players, arguments.weights, rival, arguments.trials)


@hookimpl
def p2pcats_bots():
    return {"clone": Clone}


if __name__ == "__main__":
    main()
