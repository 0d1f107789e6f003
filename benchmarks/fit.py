"""Fit the networks of the `search` bot by self-play, with TD(lambda). Needs numpy.

    OPENBLAS_NUM_THREADS=1 python benchmarks/fit.py trophy-two

writes p2pcats/bots/search/weights/trophy-two.json, in a few minutes. The defaults made the
committed weights. Another Python, numpy or processor may round differently, and so fit others.
The only other opponent met is `greedy`.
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

from p2pcats.bots.builtin import search
from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.bots.builtin.search.judge import Judge, Option
from p2pcats.bots.builtin.search.lookahead import JUDGES
from p2pcats.bots.builtin.search.network import SCALE, Network
from p2pcats.games import GAMES, Match
from p2pcats.games.happy import HappyRules
from p2pcats.games.trophy import TrophyRules

Array = NDArray[np.float32]
Example = tuple[tuple[int, ...], float]

WEIGHTS = Path(search.__file__).parent / "weights"
BATCHES = {"trophy-two": 160, "trophy-many": 120, "happy-two": 200, "happy-many": 200}
UNITS = 48
#: The fixed output layer: half of the units add this many points for each 1, and half subtract.
UNIT_WORTH = 0.4
LAMBDA = 0.6
#: Examples in a batch of new games, and batches remembered.
BATCH = 2000
MEMORY = 60


def deal(game: str, many: bool, rng: random.Random) -> Match:
    players = rng.choice(GAMES[game].players[1:]) if many else 2
    if game == "trophy":
        return GAMES[game].match(players, rng, TrophyRules(rounds=1))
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
    # A table of good players, a mixed one, or one of beginners. Their moves tell them apart.
    share = rng.choices((0, 0.5, 1), (1, 1, 1) if game == "trophy" else (6, 1, 1))[0]
    greedy = [seat for seat in seats[1:] if rng.random() < share]
    trails: dict[int, list[tuple[float, Option, Option]]] = {s: [] for s in seats}

    def judge_for(seat: int) -> Judge[Any]:
        return JUDGES[game](match.view(seat), network or Network([[0, 0]]))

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
            examples.append((sum(chosen.features, ()), outcome - lead))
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
        self.rows = rows.astype("f")
        self.output = np.repeat([UNIT_WORTH, -UNIT_WORTH], UNITS // 2).astype("f")
        self.drift, self.size = np.zeros_like(self.rows), np.full_like(self.rows, 0.01)

    def learn(self, features: Array, gains: Array, rate: float) -> float:
        """Take some steps downhill, and return the root mean square error on the way."""
        errors = []
        for chosen in self.rng.integers(len(gains), size=(100, 256)):
            inputs = (features[chosen] - self.mean) / self.spread
            units = np.maximum(inputs @ self.rows, 0)
            error = units @ self.output - gains[chosen]
            errors.append(np.mean(error**2))
            slope = inputs.T @ (np.outer(error, self.output) * (units > 0)) / len(error)
            self.drift += 0.1 * (slope - self.drift)
            self.size += 0.01 * (slope**2 - self.size)
            self.rows -= rate * (self.drift / (np.sqrt(self.size) + 1e-6) + 0.02 * self.rows)
        return float(np.sqrt(np.mean(errors)))

    def whole(self) -> list[list[int]]:
        """The rows as `Network` takes them, for raw features."""
        rows = np.rint(self.rows * UNIT_WORTH * SCALE / self.spread[:, None])
        rows[0] -= self.mean @ rows
        return [[round(weight) for weight in row] for row in rows.tolist()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=BATCHES)
    parser.add_argument("--batches", type=int)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    batches = args.batches or BATCHES[args.name]
    rng = random.Random(f"fit {args.seed}")
    network = learner = None
    memory: list[tuple[Array, Array]] = []
    for batch in range(batches):
        to_go = 1 - batch / batches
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
        network = Network(whole)
        if batch % 10 == 0:
            print(f"batch {batch}: error {error:.2f}, {time.process_time():.0f} s", flush=True)
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in whole)
    (WEIGHTS / f"{args.name}.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
