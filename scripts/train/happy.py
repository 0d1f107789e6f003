"""Self-play at Happy Cats."""

from dataclasses import replace

import numpy as np

from p2pcats.bots.builtin.happy.features import NO_MOVE, HappyTurn
from p2pcats.bots.builtin.happy.model import (
    DISCARD,
    FIRST_TILE,
    NOBODY,
    PICK,
    SIZES,
    START,
    Games,
    any_card,
    bits,
    highest,
)
from p2pcats.bots.builtin.network import Array, sampled, softmax, utility
from p2pcats.games.happy import COLOURS
from p2pcats.games.happy.box import BAG, COLOUR_CARDS, HAND, NUMBERS, TILES
from p2pcats.games.happy.rules import HappyRules
from scripts.train.policy import Picks
from scripts.train.trail import Examples, Networks, Step, as_rows, examples, exploring

#: The share of games in which some seats play as `greedy` does.
_WITH_GREEDY = 0.06
_GREEDY_TILES = np.array([TILES.index(kind) for kind in ("key", "ball", "card")])


def deal(rules: HappyRules, players: int, games: int, rng: np.random.Generator) -> Games:
    def zeros(*shape: int) -> Array:
        return np.zeros((*shape, games), np.int64)

    everything, hands = zeros() + bits(NUMBERS), zeros(players)
    for hand in [*hands] * HAND:
        hand |= any_card(everything ^ hands.sum(axis=0), rng.random(games))
    colours = rng.permuted(zeros(1) + np.arange(len(COLOUR_CARDS))[:, None] // 2, axis=0)
    return Games(
        rules,
        roller=0,
        hands=hands,
        colours=colours[:players],
        balls=zeros(players, len(COLOURS)),
        odds=np.ones((players, len(COLOURS), games), np.float32),
        spent=zeros(players, len(SIZES)),
        rejected=zeros(players, len(SIZES)),
        saved=zeros(players),
        last_pick=zeros(players),
        last_discard=zeros(players),
        bag=zeros(len(COLOURS)) + len(BAG) // len(COLOURS),
        table=zeros(len(COLOURS)),
        pile=everything ^ hands.sum(axis=0),
        discards=zeros(),
        shuffled=everything,
        mouse=zeros() + NOBODY,
        last_table=zeros(),
        die=zeros(),
        tiles=zeros(len(TILES)),
        played=zeros(players),
        cats=zeros(players) > 0,
        drawn=zeros(),
    )


def some_rules(rng: np.random.Generator) -> HappyRules:
    """Now and then house rules, so that no card's number stands in for its balls."""
    if rng.random() < 0.92:
        return HappyRules()
    bands = rng.integers(1, 6, size=5).repeat(len(NUMBERS) // 5)
    return replace(HappyRules(), balls=(0, *bands.tolist()))


def play(
    networks: Networks, players: int, count: int, temperature: float, rng: np.random.Generator
) -> Examples:
    """The examples from some games."""
    games, live = deal(some_rules(rng), players, count, rng), np.arange(count)
    greedy = (rng.random(count) < _WITH_GREEDY) & (
        np.arange(players)[:, None] != rng.integers(players, size=count)
    )
    steps, outcomes = [], np.zeros((players, count, 2), np.float32)

    def choose(games: Games, question: int, seat: int, asked: Array) -> Array:
        moves = _greedy(games, question, seat)[asked]
        if len(own := (~greedy[seat, live[asked]]).nonzero()[0]):
            turn = HappyTurn(games[asked[own]], question, seat)
            moves[own], step = _explore(turn, live[asked[own]], networks, temperature, rng)
            steps.append(step)
        return moves

    def luck() -> Array:
        return rng.random(len(live))

    while len(live):
        for seat in range(players):  # only some, as there is little to learn from each
            choose(games, START, seat, (luck() < 0.5).nonzero()[0])
        games.roll(luck)
        games.play_round(choose, luck)
        if len(ended := games.over.nonzero()[0]):
            outcomes[:, live[ended]] = games[ended].outcome()
            going = (~games.over).nonzero()[0]
            games, live = games[going], live[going]
    return examples(steps, outcomes)


def _explore(
    turn: HappyTurn, games: Array, networks: Networks, temperature: float, rng: np.random.Generator
) -> tuple[Array, Step]:
    """A move to try in each of the games, and what to remember of it."""
    choices, each = turn.every_move(), np.arange(len(games))
    legal = choices != NO_MOVE
    features = turn.features(choices[legal], legal.nonzero()[1])
    values = np.zeros((*legal.shape, 2), np.float32)
    values[legal] = networks["values"](features)
    liking = np.where(legal, utility(values), -np.inf)
    if turn.question == PICK:
        liking[legal] = networks["policy"](features)[:, 0]
        shares = tried = softmax(liking, 1)
    else:
        shares, tried = softmax(liking, 0.001), softmax(liking, temperature)
    tried = exploring(tried, legal)
    rows = sampled(tried, rng.random(len(games)))

    inputs, places = as_rows(features), legal.cumsum().reshape(legal.shape)[rows, each] - 1
    best = (shares[..., None] * values).sum(axis=0)
    step = Step(turn.seat, games, inputs[places], turn.lead, values[rows, each], best)
    if turn.question == PICK:
        weights = (np.arange(len(choices))[:, None] == rows) / tried[rows, each]
        step = step._replace(picks=Picks(inputs, legal, utility(values)), weights=weights)
    return choices[rows, each], step


def _greedy(games: Games, question: int, seat: int) -> Array:
    if question == PICK:
        return highest(games.hands[seat])
    if question == DISCARD:
        return highest(games.drawn & -games.drawn)
    return FIRST_TILE + _GREEDY_TILES[(games.tiles[_GREEDY_TILES] > 0).argmax(axis=0)]
