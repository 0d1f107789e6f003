"""Train the networks of the `search` bot by self-play, and write them into the package.

    python -m scripts.train                 for both games, with two players and with many
    python -m scripts.train happy-two       for one of those

The defaults made the committed weights. Another numpy or processor may round differently, and so
train others. The only other opponent that it meets is `greedy`.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from p2pcats.bots import builtin
from p2pcats.bots.builtin.network import Array, Features, weights_file
from scripts.train import happy, trophy
from scripts.train.policy import PolicyLearner
from scripts.train.trail import Examples, Networks
from scripts.train.values import ValueLearner


class Course(NamedTuple):
    play: Callable[[Networks, int, int, float, np.random.Generator], Examples]
    players: range
    #: Games in a batch, and batches.
    games: int
    batches: int
    #: The units in the first layer of the values, and how often each example is learnt from.
    units: int
    reuse: int


COURSES = {
    "trophy-two": Course(trophy.play, range(2, 3), 1024, 480, 192, 3),
    "trophy-many": Course(trophy.play, range(3, 6), 512, 320, 192, 3),
    "happy-two": Course(happy.play, range(2, 3), 1024, 400, 160, 1),
    "happy-many": Course(happy.play, range(3, 5), 768, 160, 160, 1),
}


class Untrained:
    """Values every move at random, and notes how many features are shared."""

    outputs = 2

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng

    def __call__(self, features: Features) -> Array:
        self.shared = len(features.shared)
        return self._rng.random((len(features.game), self.outputs), np.float32) / 100


def train(course: Course, rng: np.random.Generator, folder: Path) -> None:
    untrained = Untrained(rng)
    networks = {"values": untrained, "policy": untrained}
    examples = course.play(networks, course.players[-1], course.games, 1, rng)
    values = ValueLearner(examples.features, untrained.shared, course.units, rng)
    if examples.picks:
        policy = PolicyLearner(examples.features, untrained.shared, rng)
    for batch in range(course.batches):
        to_go = 1 - batch / course.batches
        rate = 0.00003 + 0.002 * to_go**1.5
        errors = values.learn(examples.features, examples.values, course.reuse, rate)
        networks = {"values": values.network()}
        finished = dict(networks)
        if examples.picks:
            policy.learn(examples.picks, 0.15 + 0.2 * to_go**2)
            networks["policy"], finished["policy"] = policy.network(), policy.average
        if batch % 20 == 0 or batch == course.batches - 1:
            print(
                f"batch {batch}: {values.seen:,} decisions, off by {errors[0]:.2f} points and "
                f"{errors[1]:.3f} of a win, {time.process_time():.0f} s",
                flush=True,
            )
            for kind, network in finished.items():
                np.savez(folder / weights_file(course.players[0], kind), **asdict(network))
        players = course.players[batch % len(course.players)]
        examples = course.play(networks, players, course.games, 0.05 + 0.15 * to_go, rng)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", help=", ".join(COURSES))
    parser.add_argument("--batches", type=int, help="in place of each network's own count")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(builtin.__file__).parent)
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in COURSES]:
        parser.error(f"no network is called {unknown[0]}")
    threadpool_limits(1)
    for name in args.names or COURSES:
        course = COURSES[name]._replace(batches=args.batches or COURSES[name].batches)
        folder = args.out / name.partition("-")[0]
        folder.mkdir(parents=True, exist_ok=True)
        train(course, np.random.default_rng(args.seed), folder)


if __name__ == "__main__":
    main()
