from dataclasses import asdict

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from p2pcats.bots.builtin.network import Features, Network, softmax, trained, weights_file
from scripts.train.__main__ import COURSES, train
from scripts.train.examples import Picks
from scripts.train.happy import STAGGER, SelfPlay
from scripts.train.policy import PolicyLearner
from scripts.train.values import ValueLearner


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


def test_the_learner_fits_a_curve_and_its_network_takes_raw_features():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 10, (2, 1000)).astype(np.float32)
    inputs = np.stack([np.ones_like(x), x, y], axis=1)
    values = np.stack([abs(x - y), x / 20], axis=1)
    learner = ValueLearner(inputs, 2, rng)
    learner.learn(inputs, values, 200, 1)
    found = learner.network()(Features(inputs.T[:2], inputs.T[2:], np.arange(1000)))
    assert (abs(found - values).mean(axis=0) < [0.2, 0.02]).all()


def test_a_policy_that_plays_itself_settles_on_the_equilibrium():
    """Rock, paper, scissors, with twice the stake between rock and scissors."""
    payoffs = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]], np.float32)
    inputs = np.insert(np.eye(3, dtype=np.float32), 0, 1, axis=1)
    learner = PolicyLearner(inputs, 1, np.random.default_rng(0))
    features = Features(inputs.T[:1], inputs.T[1:], np.arange(3))
    games = np.arange(6) // 3
    for _ in range(1000):
        utilities = payoffs @ softmax(learner.network()(features), 1)
        learner.learn(Picks(np.tile(inputs, (2, 1)), games, np.tile(utilities.flat, 2)), 0.4, 0)
    shares = softmax(learner.average(features), 1)
    # These solve shares = softmax(payoffs @ shares, 0.4).
    assert shares[:, 0] == pytest.approx([0.325, 0.459, 0.216], abs=0.03)


def test_self_play_judges_every_pick_in_games_at_every_stage():
    package = "p2pcats.bots.builtin.happy"
    networks = {kind: trained(package, weights_file(2, kind)) for kind in ("values", "policy")}
    table = SelfPlay(2, 200, np.random.default_rng(0))
    for _ in range(STAGGER + 10):
        examples = table.play(networks, 0.05)
    left = table._games.bag.sum(axis=0)
    assert left.min() in range(1, 5) and left.max() == 48
    assert {*examples.picks.game} == {*range(200)} and len(examples.picks.game) > 600
    # The shipped network was fitted to such examples, so it foresees them.
    columns, shared = examples.features.T, len(networks["values"].shared)
    features = Features(columns[:shared], columns[shared:], np.arange(columns.shape[1]))
    errors = networks["values"](features) - examples.values
    assert (errors.std(axis=0) < examples.values.std(axis=0) / 2).all()
    assert (abs(errors.mean(axis=0)) < [0.2, 0.02]).all()


@pytest.mark.parametrize(
    ("name", "kinds"), [("trophy-two", ["values"]), ("happy-many", ["values", "policy"])]
)
def test_training_writes_networks_like_those_that_are_shipped(name, kinds, tmp_path):
    course = COURSES[name]._replace(games=16, batches=1, warm_up=1)
    train(course, np.random.default_rng(0), tmp_path)
    files = {weights_file(course.players[0], kind) for kind in kinds}
    assert {path.name for path in tmp_path.iterdir()} == files
    for file in files:
        with np.load(tmp_path / file) as arrays:
            new = Network(**arrays)
        shipped = trained(f"p2pcats.bots.builtin.{name.partition('-')[0]}", file)
        for key, array in asdict(new).items():
            assert np.isfinite(array).all() and array.shape == getattr(shipped, key).shape
