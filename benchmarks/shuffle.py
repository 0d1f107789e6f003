"""What shuffling and dealing cost, in units: `python benchmarks/shuffle.py`.

For one core, put `taskset -c 0` before that.
"""

import os
from collections.abc import Callable

from units import Meter, conditions, spread

from p2pcats import fair

CARDS = 55
SEATS = 5
SHARES = 41


def cost(work: Callable[[], object]) -> str:
    meter, costs = Meter(), []
    for _ in range(51):
        work()
        costs.append(meter.lap())
    return spread(costs)


def main() -> None:
    context, secret = os.urandom(32), os.urandom(32)
    seats = [fair.DeckKey(os.urandom(32)) for _ in range(SEATS)]
    key = fair.joint_key(seat.public for seat in seats)

    # A fresh deck is cheaper to check, so time the second shuffle.
    fresh = fair.fresh_deck(range(CARDS))
    deck = fair.check_shuffle(context, key, fresh, *fair.shuffle(context, key, fresh, secret))
    shuffled, proof = fair.shuffle(context, key, deck, secret)
    seat, cards = seats[0], deck[:SHARES]
    shares = seat.shares(context, cards)

    prove = cost(lambda: fair.shuffle(context, key, deck, secret))
    check = cost(lambda: fair.check_shuffle(context, key, deck, shuffled, proof))
    give = cost(lambda: seat.shares(context, cards))
    take = cost(lambda: fair.check_shares(context, seat.public, cards, *shares))

    print(conditions())
    print(f"deck and proof for {CARDS} cards: {len(shuffled) + len(proof):,} bytes")
    for name, units in {
        f"shuffle and prove {CARDS} cards": prove,
        "check that shuffle": check,
        f"make and prove {SHARES} shares": give,
        "check those shares": take,
    }.items():
        print(f"{name:<32}{units}")


if __name__ == "__main__":
    main()
