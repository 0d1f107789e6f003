"""Fit the networks of the `search` bot by self-play, with TD(lambda). Needs numpy.

    python benchmarks/fit.py trophy-two --batches 400

writes p2pcats/bots/search/weights/trophy-two.json. The only other opponent met is `greedy`.
"""

import argparse
import json
import random
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from p2pcats.bots import search
from p2pcats.bots.greedy import greedy_move
from p2pcats.bots.search.judge import Judge, Option
from p2pcats.bots.search.lookahead import JUDGES
from p2pcats.bots.search.network import SCALE, Network
from p2pcats.games import GAMES, Match
from p2pcats.games.happy import HappyRules
from p2pcats.games.trophy import TrophyRules

Array = NDArray[np.float32]
Example = tuple[tuple[int, ...], float]

WEIGHTS = Path(search.__file__).parent / "weights"
UNITS = 48
LAMBDA = 0.6
#: Examples in a batch of new games, and batches remembered.
BATCH = 2000
MEMORY = 30


def deal(game: str, many: bool, rng: random.Random) -> Match:
    players = rng.choice(GAMES[game].players[1:]) if many else 2
    if game == "trophy":
        return GAMES[game].match(players, rng, TrophyRules(rounds=1, turn_limit=20 * players))
    rules = HappyRules()
    if rng.random() < 0.1:  # some house rules, so that no card's number stands in for its balls
        bands = [rng.randint(1, 5) for _ in range(5)]
        rules = replace(rules, balls=(0, *(balls for balls in bands for _ in range(8))))
    return GAMES[game].match(players, rng, rules)


def explore(options: list[Option], heat: float, rng: random.Random) -> Option:
    if rng.random() < 0.03:
        return rng.choice(options)
    return rng.choices(options, [2 ** ((o.gain - options[0].gain) / heat) for o in options])[0]


def play(name: str, network: Network | None, heat: float, rng: random.Random) -> list[Example]:
    """One game's moves, each with what it turned out to gain."""
    game, size = name.split("-")
    match = deal(game, size == "many", rng)
    seats = match.view(None).seats
    greedy = [seat for seat in seats[1:] if rng.random() < 0.15] if rng.random() < 0.8 else []
    greedy = list(seats[1:]) if rng.random() < 0.05 else greedy
    trails: dict[int, list[tuple[float, Option, Option]]] = {s: [] for s in seats}

    def judge_for(seat: int) -> Judge[Any]:
        return JUDGES[game](match.view(seat), network or Network([], [0]))

    while not match.over:
        judge = judge_for(match.turn)
        move = greedy_move(judge.view) if match.turn in greedy else judge.obvious()
        if move is None:
            options = judge.options()
            chosen = explore(options, heat, rng)
            trails[match.turn].append((judge.lead(), chosen, options[0]))
            move = chosen.move
        match.push(move)

    examples = []
    for seat, trail in trails.items():
        outcome = judge_for(seat).lead()
        for lead, chosen, best in reversed(trail):
            examples.append((chosen.features, outcome - lead))
            # Only the surprise is passed back, so exploring does not count against earlier moves.
            outcome = lead + best.gain + LAMBDA * (outcome - lead - chosen.gain)
    return examples


class Learner:
    """The network in floating point, on standardised features, with Adam."""

    def __init__(self, features: Array, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.mean, self.spread = features.mean(0), np.maximum(features.std(0), 0.5)
        self.mean[0], self.spread[0] = 0, 1
        rows = self.rng.normal(0, 0.5 / np.sqrt(len(self.mean)), (len(self.mean), UNITS))
        self.weights = [rows.astype("f"), self.rng.normal(0, 0.2, UNITS).astype("f")]
        self.drifts = [np.zeros_like(weights) for weights in self.weights]
        self.sizes = [np.ones_like(weights) for weights in self.weights]

    def learn(self, features: Array, gains: Array, rate: float) -> float:
        """Take some steps downhill, and return the root mean square error on the way."""
        errors = []
        for chosen in self.rng.integers(len(gains), size=(80, 256)):
            inputs = (features[chosen] - self.mean) / self.spread
            rows, output = self.weights
            units = np.maximum(inputs @ rows, 0)
            error = units @ output - gains[chosen]
            errors.append(np.mean(error**2))
            error /= len(error)
            slopes = inputs.T @ (np.outer(error, output) * (units > 0)), error @ units
            for weights, slope, drift, size in zip(
                self.weights, slopes, self.drifts, self.sizes, strict=True
            ):
                drift += 0.1 * (slope - drift)
                size += 0.01 * (slope**2 - size)
                weights -= rate * (drift / (np.sqrt(size) + 1e-6) + 0.01 * weights)
        return float(np.sqrt(np.mean(errors)))

    def whole(self) -> list[list[int]]:
        """The rows and then the output weights, for raw features."""
        rows = self.weights[0] / self.spread[:, None]
        rows[0] -= self.mean @ rows
        return [[round(w * SCALE) for w in row.tolist()] for row in (*rows, self.weights[1])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[f"{g}-{size}" for g in GAMES for size in ("two", "many")])
    parser.add_argument("--batches", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = random.Random(f"fit {args.seed}")
    network = learner = None
    memory: list[tuple[Array, Array]] = []
    for batch in range(args.batches):
        to_go = 1 - batch / args.batches
        examples: list[Example] = []
        while len(examples) < BATCH:
            examples += play(args.name, network, 0.08 + 0.2 * to_go, rng)
        inputs, gains = zip(*examples, strict=True)
        memory.append((np.array(inputs, "f"), np.array(gains, "f")))
        del memory[: -min(MEMORY, 1 + batch // 3)]
        learner = learner or Learner(memory[0][0], args.seed)
        features, targets = (np.concatenate(part) for part in zip(*memory, strict=True))
        error = learner.learn(features, targets, 0.0001 + 0.004 * to_go**2)
        whole = learner.whole()
        network = Network(whole[:-1], whole[-1])
        if batch % 20 == 0:
            print(f"batch {batch}: error {error:.2f}, {time.process_time():.0f} s", flush=True)
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in whole)
    (WEIGHTS / f"{args.name}.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
