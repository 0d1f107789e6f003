from dataclasses import asdict

import numpy as np
import pytest

from p2pcats.bots.builtin.network import Features, Network, trained, weights_file
from scripts.train.__main__ import COURSES, train
from scripts.train.learner import Learner


def test_the_learner_fits_a_curve_and_its_network_takes_raw_features():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 10, (2, 1000)).astype(np.float32)
    inputs = np.stack([np.ones_like(x), x, y], axis=1)
    values = np.stack([abs(x - y), x / 20], axis=1)
    learner = Learner(inputs, 2, 32, rng)
    learner.learn(inputs, values, rng.integers(1000, size=200_000), 0.01)
    found = learner.network()(Features(inputs.T[:2], inputs.T[2:], np.arange(1000)))
    assert (abs(found - values).mean(axis=0) < [0.2, 0.02]).all()


@pytest.mark.parametrize("name", ["trophy-two", "happy-many"])
def test_training_writes_a_network_like_the_one_that_is_shipped(name, tmp_path):
    course = COURSES[name]._replace(games=4, batches=1)
    train(course, np.random.default_rng(0), tmp_path / "new.npz")
    with np.load(tmp_path / "new.npz") as arrays:
        new = Network(**arrays)
    package = f"p2pcats.bots.builtin.{name.partition('-')[0]}"
    shipped = trained(package, weights_file(course.players[0]))
    for key, array in asdict(new).items():
        assert np.isfinite(array).all() and array.shape == getattr(shipped, key).shape
