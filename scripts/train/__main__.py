"""Train the networks of the `search` bot by self-play, and write them into the package.

    python -m scripts.train                 all four
    python -m scripts.train happy-two       one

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
from p2pcats.bots.builtin.network import Array, Features, Network, weights_file
from scripts.train import happy, trophy
from scripts.train.learner import Learner


class Course(NamedTuple):
    play: Callable[[Network, int, int, float, np.random.Generator], tuple[Array, Array]]
    players: range
    #: Games in a batch, and batches.
    games: int
    batches: int
    units: int = 128


COURSES = {
    "trophy-two": Course(trophy.play, range(2, 3), 1024, 120),
    "trophy-many": Course(trophy.play, range(3, 6), 512, 80),
    "happy-two": Course(happy.play, range(2, 3), 768, 70),
    "happy-many": Course(happy.play, range(3, 5), 256, 80),
}
#: Examples remembered, and how often each is learnt from.
MEMORY = 300_000
REUSE = 3


class Untrained:
    """Values every move at random, and notes how many features are shared."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng

    def __call__(self, features: Features) -> Array:
        self.shared = len(features.shared)
        return self._rng.random((len(features.game), 2), np.float32) / 100


def train(course: Course, rng: np.random.Generator, file: Path) -> None:
    untrained = Untrained(rng)
    inputs, targets = course.play(untrained, course.players[-1], course.games, 1, rng)
    learner = Learner(inputs, untrained.shared, course.units, rng)
    features = np.empty((MEMORY, inputs.shape[1]), np.float32)
    values, seen = np.empty((MEMORY, 2), np.float32), 0
    for batch in range(course.batches):
        to_go = 1 - batch / course.batches
        places = np.arange(seen, seen + len(inputs)) % MEMORY
        features[places], values[places] = inputs, targets
        seen += len(inputs)
        # At first it looks back only a little, as early examples are soon out of date.
        recent = min(MEMORY, max(len(inputs), seen // 4))
        chosen = (seen - 1 - rng.integers(recent, size=REUSE * len(inputs))) % MEMORY
        rate = 0.00003 + 0.002 * to_go**1.5
        errors = learner.learn(features, values, chosen, rate)
        network = learner.network()
        if batch % 20 == 0 or batch == course.batches - 1:
            print(
                f"batch {batch}: {seen:,} decisions, off by {errors[0]:.2f} points and "
                f"{errors[1]:.3f} of a win, {time.process_time():.0f} s",
                flush=True,
            )
            np.savez(file, **asdict(network))
        players = course.players[batch % len(course.players)]
        inputs, targets = course.play(network, players, course.games, 0.05 + 0.15 * to_go, rng)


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
        file = args.out / name.partition("-")[0] / weights_file(course.players[0])
        file.parent.mkdir(parents=True, exist_ok=True)
        train(course, np.random.default_rng(args.seed), file)


if __name__ == "__main__":
    main()
