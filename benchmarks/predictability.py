"""How well an opponent does at two-player Happy Cats if it knows the code of `search`.

    python benchmarks/predictability.py              it guesses the victim's hand, 8 times a pick
    python benchmarks/predictability.py --hands 0    it is shown the victim's hand and colour

For each hand it runs the victim's own code, with other random numbers, and then makes the best
answer to the picks that come out. The victims are today's `search` and the first release's.
"""

import argparse
from collections.abc import Callable
from functools import partial
from statistics import mean

import numpy as np
from contest import contest, on_cpu_time
from first_release import first_search

from p2pcats import Bot
from p2pcats.bots.builtin.happy.guess import Guesser, move_number
from p2pcats.bots.builtin.happy.model import bits
from p2pcats.bots.builtin.happy.playout import try_picks
from p2pcats.bots.builtin.lookahead import on_one_thread
from p2pcats.bots.builtin.network import trained, utility, weights_file
from p2pcats.bots.builtin.search import Search, suggest
from p2pcats.games import Match, Move
from p2pcats.games.happy import COLOURS, Cat, HappyView, Revealed

#: Rounds played out for each answer.
SAMPLES = 64


class Informed(Bot):
    """One of these plays every game against a victim."""

    def __init__(self, victim: Callable[[], Bot], hands: int) -> None:
        self._victim = victim()
        self._hands = hands
        #: For each game, the match, and by round the victim's seat and its likeliest pick.
        self._games: list[tuple[Match, list[tuple[int, Move]]]] = []

    def on_deal(self, match: Match) -> None:
        self._games.append((match, []))

    @on_one_thread
    def choose(self, view: HappyView) -> Move:
        if Cat() not in view.legal_moves:
            return suggest(view, 0)
        match, guesses = self._games[-1]
        rival = 1 - view.seat
        # The victim's view as it was before it picked, if it has.
        real = type(view)(match._state, rival)
        views = [view.sample(self.rng).view(rival) for _ in range(self._hands)] or [real]
        picks = [self._victim.choose(each) for each in views]
        guesses.append((rival, max(picks, key=picks.count)))

        luck = partial(np.random.default_rng(self.rng.getrandbits(64)).random, SAMPLES)
        games = Guesser(view).games(SAMPLES, luck)
        games.hands[1] = np.resize([bits(each.hand) for each in views], SAMPLES)
        games.colours[1] = np.resize([COLOURS.index(each.colour) for each in views], SAMPLES)
        games.pile = bits(view.unseen) ^ games.hands[1]
        mine, theirs = (np.array([*map(move_number, each)]) for each in (view.legal_moves, picks))
        network = trained("p2pcats.bots.builtin.happy", weights_file(2))
        values = try_picks(games, mine, np.resize(theirs, (1, SAMPLES)), network, luck)
        return view.legal_moves[utility(values).argmax()]

    def guessed_right(self) -> float:
        right = []
        for match, guesses in self._games:
            rounds = [event for event in match.view(None).events if isinstance(event, Revealed)]
            for each, (seat, pick) in zip(rounds, guesses, strict=True):
                right.append(each.picks[seat] == pick)
        return mean(right)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--hands", type=int, default=8, help="guesses for each pick")
    parser.add_argument("--time", type=float, default=0.1, help="the victim's CPU seconds a move")
    parser.add_argument("--games", type=int, default=100)
    args = parser.parse_args()
    for name, kind in {"today's": Search, "the first release's": first_search()}.items():
        victim = partial(lambda kind: on_cpu_time(kind(args.time)), kind)
        informed = Informed(victim, args.hands)
        same = partial(lambda bot: bot, informed)
        result = contest("happy", 2, same, victim, args.games, "informed", informed.on_deal)
        print(f"against {name} search: {result}")
        print(f"  {result.details}; foresaw {informed.guessed_right():.0%} of picks", flush=True)


if __name__ == "__main__":
    main()
