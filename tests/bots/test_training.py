from dataclasses import asdict

import numpy as np
import pytest

from p2pcats.bots.builtin.network import Features, Network, softmax, trained, weights_file
from scripts.train.__main__ import COURSES, train
from scripts.train.policy import Picks, PolicyLearner
from scripts.train.values import ValueLearner


def test_the_learner_fits_a_curve_and_its_network_takes_raw_features():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 10, (2, 1000)).astype(np.float32)
    inputs = np.stack([np.ones_like(x), x, y], axis=1)
    values = np.stack([abs(x - y), x / 20], axis=1)
    learner = ValueLearner(inputs, 2, 32, rng)
    learner.learn(inputs, values, 200, 0.01)
    found = learner.network()(Features(inputs.T[:2], inputs.T[2:], np.arange(1000)))
    assert (abs(found - values).mean(axis=0) < [0.2, 0.02]).all()


def test_a_policy_that_plays_itself_settles_on_the_equilibrium():
    """Rock, paper, scissors, with twice the stake between rock and scissors."""
    payoffs = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]], np.float32)
    inputs = np.insert(np.eye(3, dtype=np.float32), 0, 1, axis=1)
    learner = PolicyLearner(inputs, 1, np.random.default_rng(0))
    features = Features(inputs.T[:1], inputs.T[1:], np.arange(3))
    for _ in range(1500):
        utilities = payoffs @ softmax(learner.network()(features), 1)
        learner.learn([Picks(inputs.repeat(16, axis=0), np.ones((3, 16), bool), utilities)], 0.4)
    shares = softmax(learner.average(features), 1)
    # These solve shares = softmax(payoffs @ shares, 0.4).
    assert shares[:, 0] == pytest.approx([0.325, 0.459, 0.216], abs=0.03)


@pytest.mark.parametrize(
    ("name", "kinds"), [("trophy-two", ["values"]), ("happy-many", ["values", "policy"])]
)
def test_training_writes_networks_like_those_that_are_shipped(name, kinds, tmp_path):
    course = COURSES[name]._replace(games=4, batches=1)
    train(course, np.random.default_rng(0), tmp_path)
    files = {weights_file(course.players[0], kind) for kind in kinds}
    assert {path.name for path in tmp_path.iterdir()} == files
    for file in files:
        with np.load(tmp_path / file) as arrays:
            new = Network(**arrays)
        shipped = trained(f"p2pcats.bots.builtin.{name.partition('-')[0]}", file)
        for key, array in asdict(new).items():
            assert np.isfinite(array).all() and array.shape == getattr(shipped, key).shape
