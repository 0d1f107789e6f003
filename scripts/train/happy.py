"""Self-play at Happy Cats."""

from dataclasses import replace

import numpy as np

from p2pcats.bots.builtin.happy.features import PICK_TEMPERATURE, HappyTurn
from p2pcats.bots.builtin.happy.model import (
    DISCARD,
    FIRST_TILE,
    NOBODY,
    PICK,
    START,
    Games,
    any_card,
    bits,
    highest,
)
from p2pcats.bots.builtin.network import Array, Network, softmax, utility
from p2pcats.games.happy import COLOURS
from p2pcats.games.happy.box import BAG, COLOUR_CARDS, HAND, NUMBERS, TILES
from p2pcats.games.happy.rules import HappyRules
from scripts.train.trail import Trail, explore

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
        spent=zeros(players),
        saved=zeros(players),
        last_pick=zeros(players),
        last_discard=zeros(players),
        bag=zeros(len(COLOURS)) + len(BAG) // len(COLOURS),
        table=zeros(len(COLOURS)),
        pile=everything ^ hands.sum(axis=0),
        discards=zeros(),
        shuffled=everything,
        mouse=zeros() + NOBODY,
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
    network: Network, players: int, count: int, temperature: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The examples from some games."""
    games, live = deal(some_rules(rng), players, count, rng), np.arange(count)
    greedy = (rng.random(count) < _WITH_GREEDY) & (
        np.arange(players)[:, None] != rng.integers(players, size=count)
    )
    trail, outcomes = Trail(), np.zeros((players, count, 2), np.float32)

    def choose(games: Games, question: int, seat: int, asked: Array) -> Array:
        moves = _greedy(games, question, seat)[asked]
        if not len(own := (~greedy[seat, live[asked]]).nonzero()[0]):
            return moves
        turn, each = HappyTurn(games[asked[own]], question, seat), np.arange(len(own))
        choices, values = turn.choices(network)
        mixing = PICK_TEMPERATURE * (question == PICK) + 0.001
        rows = explore(values, max(temperature, mixing), rng)
        moves[own] = choices[rows, each]
        best = (softmax(utility(values), mixing)[..., None] * values.clip(min=-99)).sum(axis=0)
        features = turn.features(moves[own], each)
        trail.add(seat, live[asked[own]], features, turn.lead, values[rows, each], best)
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
    return trail.examples(outcomes)


def _greedy(games: Games, question: int, seat: int) -> Array:
    if question == PICK:
        return highest(games.hands[seat])
    if question == DISCARD:
        return highest(games.drawn & -games.drawn)
    return FIRST_TILE + _GREEDY_TILES[(games.tiles[_GREEDY_TILES] > 0).argmax(axis=0)]
