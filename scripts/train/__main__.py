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
from scripts.train.examples import SelfPlay
from scripts.train.policy import PolicyLearner
from scripts.train.values import ValueLearner


class Course(NamedTuple):
    self_play: Callable[[int, int, np.random.Generator], SelfPlay]
    players: range
    #: Games in a batch, and batches.
    games: int
    batches: int
    #: How often each example is learnt from.
    passes: int = 1
    #: The batches that are played before it begins to learn.
    warm_up: int = 1


COURSES = {
    "trophy-two": Course(trophy.SelfPlay, range(2, 3), 1024, 700, passes=2),
    "trophy-many": Course(trophy.SelfPlay, range(3, 6), 1024, 900, passes=2),
    "happy-two": Course(happy.SelfPlay, range(2, 3), 2048, 12000, warm_up=happy.STAGGER),
    "happy-many": Course(happy.SelfPlay, range(3, 5), 2048, 2400, warm_up=happy.STAGGER),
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
    tables = [course.self_play(players, course.games, rng) for players in course.players]
    for table in tables * course.warm_up:
        examples = table.play(networks, 1)
    values = ValueLearner(examples.features, untrained.shared, rng)
    if examples.picks:
        policy = PolicyLearner(examples.features, untrained.shared, rng)
    for batch in range(1, course.batches + 1):
        to_go = 1 - batch / course.batches
        examples = tables[batch % len(tables)].play(networks, 0.05 + 0.15 * to_go)
        errors = values.learn(examples.features, examples.values, course.passes, to_go)
        networks = {"values": values.network()}
        finished = dict(networks)
        if examples.picks:
            policy.learn(examples.picks, 0.035 + 0.15 * to_go**6, to_go)
            networks["policy"], finished["policy"] = policy.network(), policy.average
        if batch * 20 % course.batches < 20:  # twenty times, the last at the end
            print(
                f"batch {batch}: {values.seen:,} examples, off by {errors[0]:.2f} points and "
                f"{errors[1]:.3f} of a win, {time.process_time():.0f} s",
                flush=True,
            )
            for kind, network in finished.items():
                np.savez(folder / weights_file(course.players[0], kind), **asdict(network))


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
