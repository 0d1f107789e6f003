"""How the vectors and samples in protocol/ were made: `python -m tests.protocol.freeze`.

It writes only files that are missing. Those that exist are format 1, and must never change.
"""

import hashlib
import json
import random
from pathlib import Path

from msgspec.structs import replace

from p2pcats import fair
from p2pcats.bots.builtin.greedy import greedy_move
from p2pcats.fair import group, mix_proof
from p2pcats.fair.cards import read_deck, write_deck
from p2pcats.fair.hashing import numbers_below
from p2pcats.fair.mixing import apply_mix, choose_mix
from p2pcats.games import happy
from p2pcats.table import messages
from p2pcats.table.record import sealed, write_record
from p2pcats.table.repair import Sync, status_of
from p2pcats.table.terms import fingerprint
from p2pcats.table.wire import pack
from tests.cheats import dishonest, stacked
from tests.fair import hostile
from tests.protocol.agreement import agreed_verdict
from tests.protocol.freeze_player import player_vectors
from tests.tables import Table

PROTOCOL = Path(__file__).parents[2] / "protocol"
CONTEXT, OTHER, SECRET = (bytes([n]) * 32 for n in (1, 2, 3))
KEY = fair.DeckKey(SECRET)
FACES = [1, 27, 56]


def cases(true, **false):
    """A case that holds, and for each name one that differs in the given fields and does not."""
    return [{"name": "true", **true, "valid": True}] + [
        {"name": name.replace("_", " "), **true, **changes, "valid": False}
        for name, changes in false.items()
    ]


def hashing():
    inputs = [[], [b""], [b"\0\xff", 2**64 - 1, "Zoë"], [b"ab", b"c"], [b"a", b"bc"]]
    kinds = {bytes: "bytes", int: "decimal", str: "text"}
    return {
        "H": [
            {
                "label": "example",
                "parts": [[kinds[type(p)], str(p) if type(p) is int else p] for p in parts],
                "hash": fair.digest("example", *parts),
                "S": group.write_scalars(group.hash_to_scalar("example", *parts)),
            }
            for parts in inputs
        ],
        # The last bounds turn down half of all candidates.
        "below": [
            {
                "seed": CONTEXT,
                "bounds": [*map(str, bounds)],
                "numbers": [*map(str, numbers_below(CONTEXT, bounds))],
            }
            for bounds in ([6], [48, 47, 46, 1], [2**255 + 1] * 4)
        ],
    }


def elements():
    points = {"G": group.multiply_base(1), "7G": group.multiply_base(7), **hostile.BAD_POINTS}
    return {
        "points": [
            {"name": name, "point": point, "valid": name not in hostile.BAD_POINTS}
            for name, point in points.items()
        ],
        "scalars": [
            {"scalar": hostile.encoded(n), "valid": n < group.ORDER}
            for n in (0, group.ORDER - 1, group.ORDER, 2**256 - 1)
        ],
        "P": [
            {"label": label, "n": n, "point": group.hash_to_point(label, n)}
            for label, numbers in (("card", FACES), ("generator", [0, 1, 2, 55]))
            for n in numbers
        ],
    }


def signatures():
    key, seven = fair.SigningKey(SECRET), group.multiply_base(7)
    signature = key.sign("message", b"knock")
    message = fair.digest("signature", "message", b"knock")

    def by_seven(nonce, stray=group.IDENTITY):
        r = group.add(group.multiply_base(nonce), stray)
        k = int.from_bytes(hashlib.sha512(r + seven + message).digest(), "little")
        return {"key": seven, "signature": r + group.write_scalars(nonce + k * 7)}

    return {
        "seed": SECRET,
        "key": key.public,
        "fingerprint": fingerprint(key.public),
        "cases": cases(
            {"key": key.public, "purpose": "message", "data": b"knock", "signature": signature},
            another_purpose={"purpose": "ballot"},
            s_not_reduced={"signature": hostile.scalar_unreduced(signature, 1)},
            R_is_the_identity=by_seven(0),
            holds_only_with_the_cofactor=by_seven(1, hostile.ORDER_8),
        ),
    }


def commitments():
    values, bounds = [SECRET, OTHER], [48, 47, 6]
    return {
        "commit": [
            {"context": CONTEXT, "value": v, "salt": s, "commitment": fair.commit(CONTEXT, v, s)}
            for v, s in [(SECRET, b""), (b"play 37", OTHER)]
        ],
        "pick": {
            "context": CONTEXT,
            "values": values,
            "bounds": bounds,
            "numbers": fair.pick(CONTEXT, values, bounds),
        },
    }


def proofs():
    fresh, key, proof = fair.fresh_deck(FACES), KEY.public, KEY.prove(CONTEXT)
    deck = read_deck(fair.shuffle(OTHER, key, fresh, SECRET)[0], len(FACES))
    shares, share_proof = KEY.shares(CONTEXT, deck)
    false = hostile.point_moved(shares, 1)
    mix = choose_mix(CONTEXT, key, deck, SECRET)
    cards = apply_mix(key, deck, mix)

    def shuffle(cards):
        proof = mix_proof.prove(CONTEXT, key, deck, cards, mix, SECRET)
        return {"shuffled": write_deck(cards), "proof": proof}

    true = shuffle(cards)
    common = {"context": CONTEXT, "key": key}
    return {
        "cards": {
            "faces": FACES,
            "fresh": write_deck(fresh),
            "x": group.write_scalars(KEY._x),
            "key": key,
            "shuffled": write_deck(deck),
            "shares": shares,
            "shown": [fair.face_of(KEY.unmask(card), FACES) for card in deck],
        },
        "key proof": cases(
            {**common, "proof": proof},
            another_context={"context": OTHER},
            s_not_reduced={"proof": hostile.scalar_unreduced(proof, 1)},
        ),
        "share proof": cases(
            {**common, "deck": write_deck(deck), "shares": shares, "proof": share_proof},
            another_context={"context": OTHER},
            a_false_share={"shares": false, "proof": KEY._prove_shares(CONTEXT, deck, false)},
            a_small_order_part={"shares": hostile.point_moved(shares, 1, hostile.ORDER_2)},
        ),
        "shuffle proof": cases(
            {**common, "deck": write_deck(deck), **true},
            another_context={"context": OTHER},
            a_duplicated_card=shuffle([cards[1], *cards[1:]]),
            s1_not_reduced={"proof": hostile.scalar_unreduced(true["proof"], 2 * len(FACES) + 1)},
        ),
    }


def log():
    table = dishonest.paused("trophy", messages.Chance)
    referee, poll = table.referee, table.nodes[0].poll
    ballot = poll.cast(dishonest.seat_of(table, 0), (2,))
    step = referee.steps[0].messages
    sync = Sync(status_of(referee, poll.ballots()), (step[0].signed.raw,), (ballot,))
    return {
        "terms": referee.terms.raw,
        "step 0": [message.signed.raw for message in step],
        "ids": [message.id for message in step],
        "heads": referee.heads,
        "contexts of step 1": [referee.context(seat) for seat in range(3)],
        "ballot of seat 0 against seat 2": ballot,
        "sync with the first message and that ballot": pack(sync),
    }


def vectors():
    sections = {
        "hashing": hashing(),
        "group": elements(),
        "signatures": signatures(),
        "commitments": commitments(),
        **proofs(),
        "log": log(),
    }
    return json.dumps(sections, indent=1, default=bytes.hex).encode() + b"\n"


def happy_game_with_everything():
    for seed in range(100):
        rng = random.Random(seed)

        def mostly_cats_at_first(view, rng=rng):
            reshuffled = any(isinstance(event, happy.Reshuffled) for event in view.history)
            moves = view.legal_moves
            return greedy_move(view) if reshuffled else rng.choice([moves[0], *[moves[-1]] * 5])

        table = Table.together("happy", 3, seed, mostly_cats_at_first).run()
        history = table.referee.dealer.state.history
        seen = {type(event) for event in history} | {
            getattr(event, field, None) for event in history for field in ("face", "kind")
        }
        if seen >= {happy.Reshuffled, happy.Discarded, "basket", "ball", "card", "key"}:
            return table
    raise LookupError("no seed gave such a game")


def samples():
    """Yield (name, the table whose first node writes the record)."""
    yield "trophy-fair", Table.together("trophy", 2, choose=greedy_move, rules={}).run()

    nearly = stacked.stacked(stacked.NEARLY)
    yield "trophy-declared", Table.together("trophy", 3, choose=greedy_move, **nearly).run()

    yield "happy-fair", happy_game_with_everything()

    table = dishonest.paused("happy", messages.Reveal, choose=greedy_move)
    table.absent = {2}
    for node in table.run().nodes[:2]:
        node.vote([2])
    yield "happy-dropped", table.run()

    table = Table.apart("happy", 2)
    table.run(until=lambda: len(table.referee.steps) == 8)
    table.absent = {1}
    yield "happy-unfinished", table.run()

    def duplicate(seat, referee, body):
        return dishonest.shuffled(seat, referee, lambda cards: [cards[1], *cards[1:]])

    yield "cheated-shuffle", dishonest.play("happy", dishonest.forger(messages.Mix, duplicate))

    table = dishonest.paused("happy", messages.Chance)
    cheat = dishonest.seat_of(table, dishonest.CHEAT)
    first = cheat.speak(table.referee)
    second = replace(first.body(messages.Chance), commitment=OTHER)
    dishonest.tell(table, 0, first, cheat.sign(table.referee, second))
    yield "cheated-twice", table

    table = stacked.at_my_turn(stacked.PURRFECT)
    yield "cheated-withheld", stacked.show_hand(stacked.move(stacked.move(table, "knock"), "knock"))


def more_samples():
    """Yield (name, referee) for those that `expected-more.json` lists."""
    yield "happy-four", Table.together("happy", 4, choose=greedy_move).run().referee

    table = Table.apart("trophy", 5, choose=greedy_move)
    table.run(until=lambda: table.referee.dealer.tally.moves == 3)
    table.absent = {1, 4}
    for number in (0, 2, 3):
        table.run().nodes[number].vote([1, 4])
    yield "trophy-five-dropped", table.run().referee

    table = dishonest.paused("trophy", messages.Result, choose=greedy_move)
    table.absent = {2}
    for node in table.run().nodes[:2]:
        node.vote([2])
    yield "trophy-closed", table.run().referee

    table = dishonest.paused("trophy", messages.PlayedMove, 2, starter=dishonest.CHEAT)
    cheat = dishonest.seat_of(table, dishonest.CHEAT)
    dishonest.tell(table, 0, cheat.sign(table.referee, messages.PlayedMove("declare", None)))
    yield "cheated-move", table.referee

    table = dishonest.paused("happy", messages.Chance)
    dishonest.tell(table, 0, dishonest.seat_of(table, dishonest.CHEAT).drop(table.referee, (0, 2)))
    yield "cheated-drop", table.referee

    table = dishonest.two_games()
    yield "stories-ann", table.nodes[0].referee
    yield "stories-bo", table.nodes[1].referee


def with_verdicts(records, listing):
    files = {f"{name}.p2pcats": record for name, record in records.items()}
    expected = {name: agreed_verdict(record) for name, record in files.items()}
    files[listing] = json.dumps(expected, indent=1).encode() + b"\n"
    return {f"samples/{name}": data for name, data in files.items()}


def main():
    records = {name: write_record(table.referee) for name, table in samples()}
    honest = write_record(dishonest.paused("happy", messages.Chance).referee)
    records["damaged"] = sealed(honest[:-33] + bytes([honest[-33] ^ 1]))
    more = {name: write_record(referee) for name, referee in more_samples()}
    files = {
        "vectors.json": vectors(),
        "player-vectors.json": player_vectors(),
        **with_verdicts(records, "expected.json"),
        **with_verdicts(more, "expected-more.json"),
    }
    for name, data in files.items():
        if not (path := PROTOCOL / name).exists():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(data)


if __name__ == "__main__":
    main()
