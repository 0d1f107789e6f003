from collections import Counter
from itertools import permutations

import pytest

from p2pcats.fair import (
    BadProof,
    DeckKey,
    Sealed,
    check_shuffle,
    digest,
    face_of,
    fresh_deck,
    mix_proof,
    shuffle,
)
from p2pcats.fair.cards import write_deck
from p2pcats.fair.group import (
    ORDER,
    SIZE,
    add,
    hash_to_point,
    hash_to_scalar,
    multiply,
    multiply_base,
    subtract,
    total,
    weighted_sum,
    write_scalars,
)
from p2pcats.fair.mix_proof import ShuffleSecret
from p2pcats.fair.mixing import apply_mix, choose_mix
from tests.fair import hostile
from tests.fair.hostile import BAD_POINTS, TORSION, elements, point_moved, replaced, wrong_lengths

CONTEXT, SECRET = digest("context"), digest("secret")
OWNER = DeckKey(digest("owner"))
KEY = OWNER.public
N = 4
FRESH = fresh_deck(range(N))
DECK = check_shuffle(CONTEXT, KEY, FRESH, *shuffle(CONTEXT, KEY, FRESH, digest("first")))
MIX = choose_mix(CONTEXT, KEY, DECK, SECRET)
HONEST = apply_mix(KEY, DECK, MIX)
SHUFFLED, PROOF = shuffle(CONTEXT, KEY, DECK, SECRET)
POINT_PLACES, SCALAR_PLACES = range(2 * N), range(2 * N, 4 * N + 5)


def assert_refused(shuffled, proof, reason="does not hold"):
    with pytest.raises(BadProof, match=reason):
        check_shuffle(CONTEXT, KEY, DECK, shuffled, proof)


def assert_caught(cards, mix=MIX):
    """The cheat runs the honest prover on a dishonest deck."""
    assert_refused(write_deck(cards), mix_proof.prove(CONTEXT, KEY, DECK, cards, mix, SECRET))


def zero_scalars(proof):
    return proof[: 2 * N * SIZE] + bytes(len(SCALAR_PLACES) * SIZE)


@pytest.mark.parametrize("size", [1, 2, 3, 55, 64])
def test_shuffles_keep_every_card_and_seal_each_afresh(size):
    deck = fresh_deck(range(size))
    for seat in range(2):
        shuffled, proof = shuffle(CONTEXT, KEY, deck, digest("seat", seat))
        assert len(shuffled) + len(proof) == (6 * size + 5) * SIZE
        assert not set(elements(shuffled)) & set(elements(write_deck(deck)))
        deck = check_shuffle(CONTEXT, KEY, deck, shuffled, proof)
    assert sorted(face_of(OWNER.unmask(card), range(size)) for card in deck) == list(range(size))


def test_equal_faces_look_different_once_shuffled():
    deck = fresh_deck([7, 7, 7])
    cards = check_shuffle(CONTEXT, KEY, deck, *shuffle(CONTEXT, KEY, deck, SECRET))
    assert len(set(elements(write_deck(cards)))) == 6
    assert [face_of(OWNER.unmask(card), range(9)) for card in cards] == [7, 7, 7]


def test_every_order_is_equally_likely():
    orders = Counter(
        tuple(choose_mix(CONTEXT, KEY, DECK, digest("secret", i)).order) for i in range(4800)
    )
    assert set(orders) == set(permutations(range(N)))
    # Chi-squared with 23 degrees of freedom passes 49.7 once in a thousand.
    assert sum((seen - 200) ** 2 / 200 for seen in orders.values()) < 49.7


def test_a_restarted_seat_sends_the_same_bytes():
    assert shuffle(CONTEXT, KEY, DECK, SECRET) == (SHUFFLED, PROOF)
    assert check_shuffle(CONTEXT, KEY, DECK, SHUFFLED, PROOF) == HONEST


def test_no_two_shuffles_share_a_factor_or_a_blinding():
    calls = [
        (CONTEXT, KEY, DECK, SECRET),
        (digest("elsewhere"), KEY, DECK, SECRET),
        (CONTEXT, multiply_base(2), DECK, SECRET),
        (CONTEXT, KEY, DECK[::-1], SECRET),
        (CONTEXT, KEY, DECK, digest("another secret")),
    ]
    factors = {factor for call in calls for factor in choose_mix(*call).factors}
    assert len(factors) == N * len(calls)

    # Even with the mix held fixed, the proof's own randomness changes.
    blinded = {
        element
        for context, key, deck, secret in calls
        for element in elements(mix_proof.prove(context, key, deck, HONEST, MIX, secret))
    }
    assert len(blinded) == (4 * N + 5) * len(calls)


def test_a_short_secret_is_the_callers_mistake():
    with pytest.raises(ValueError, match="32 bytes"):
        shuffle(CONTEXT, KEY, DECK, b"")


def test_a_proof_holds_only_for_its_context_key_and_deck():
    for context, key, deck in [
        (digest("elsewhere"), KEY, DECK),
        (CONTEXT, multiply_base(2), DECK),
        (CONTEXT, KEY, DECK[::-1]),
    ]:
        with pytest.raises(BadProof, match="does not hold"):
            check_shuffle(context, key, deck, SHUFFLED, PROOF)


def test_a_duplicated_card_is_caught():
    assert_caught([HONEST[1], *HONEST[1:]])


def test_a_duplicated_card_is_caught_when_the_commitment_admits_to_it():
    mix = ShuffleSecret([0, 0, 2, 3], MIX.factors)
    assert_caught(apply_mix(KEY, DECK, mix), mix)


@pytest.mark.parametrize("place", range(N))
def test_a_replaced_card_is_caught(place):
    deck = list(DECK)
    deck[place] = fresh_deck([99])[0]
    assert_caught(apply_mix(KEY, deck, MIX))


@pytest.mark.parametrize("half", ["a", "b"])
def test_a_marked_card_is_caught(half):
    mark = multiply_base(1)
    first, second, *rest = HONEST
    marked = first._replace(**{half: add(getattr(first, half), mark)})
    balanced = second._replace(**{half: subtract(getattr(second, half), mark)})
    assert_caught([marked, second, *rest])
    assert_caught([marked, balanced, *rest])


def test_a_deck_in_another_order_than_the_committed_one_is_caught():
    assert_caught(HONEST[::-1])


def proof_for_matrix(matrix):
    """A deck and its proof from a prover that accepts any 2 by 2 matrix for a permutation.

    Output i is row i of the inverse's transpose applied to the deck, which satisfies t3 and t4.
    Every blinding and nonce is 1, since this prover has nothing to hide.
    """
    (p, q), (r, s) = matrix
    scale = pow(p * s - q * r, -1, ORDER)
    deck = DECK[:2]
    cards = [
        Sealed(*(weighted_sum(row, half) for half in zip(*deck, strict=True)))
        for row in [(s * scale, -r * scale), (-q * scale, p * scale)]
    ]
    g = multiply_base(1)
    h, *hs = (hash_to_point("generator", number) for number in range(3))
    c = [add(g, weighted_sum(column, hs)) for column in [(p, r), (q, s)]]
    statement = digest("shuffle/statement", CONTEXT, KEY, write_deck(deck), write_deck(cards))
    committed = digest("shuffle/committed", statement, b"".join(c))
    u = [hash_to_scalar("shuffle/weight", committed, i) for i in range(2)]
    moved = [x * u[0] + y * u[1] for x, y in matrix]
    first = add(g, multiply(moved[0], h))
    chain = first + add(g, multiply(moved[1], first))
    a, b = (total(half) for half in zip(*cards, strict=True))
    t = [g, g, total([g, *hs]), subtract(a, g), subtract(b, KEY), add(g, h), add(g, first)]
    e = hash_to_scalar("shuffle/challenge", committed, chain, b"".join(t))
    hidden = [2, 1 + moved[1], sum(u), 0, 1, 1, *moved]
    return write_deck(cards), b"".join(c) + chain + write_scalars(e, *(1 + e * x for x in hidden))


def test_a_proof_written_from_the_description_holds():
    swap = proof_for_matrix([(0, 1), (1, 0)])
    assert check_shuffle(CONTEXT, KEY, DECK[:2], *swap) == [DECK[1], DECK[0]]


@pytest.mark.parametrize(
    "matrix",
    [[(2, -1), (-1, 2)], [(-1, 0), (0, -1)]],
    ids=["rows sum to one", "product is kept"],
)
def test_a_matrix_that_is_only_half_like_a_permutation_is_caught(matrix):
    with pytest.raises(BadProof, match="does not hold"):
        check_shuffle(CONTEXT, KEY, DECK[:2], *proof_for_matrix(matrix))


def test_every_element_matters():
    for place in POINT_PLACES:
        assert_refused(point_moved(SHUFFLED, place), PROOF)
        assert_refused(SHUFFLED, point_moved(PROOF, place))
    for place in SCALAR_PLACES:
        assert_refused(SHUFFLED, hostile.scalar_moved(PROOF, place))
        assert_refused(SHUFFLED, replaced(PROOF, place, bytes(SIZE)))
        assert_refused(SHUFFLED, hostile.scalar_unreduced(PROOF, place), "not below the order")


@pytest.mark.parametrize("proof", [PROOF, zero_scalars(PROOF)], ids=["honest", "zeros"])
@pytest.mark.parametrize("name", BAD_POINTS)
def test_a_point_outside_the_group_is_refused_wherever_it_stands(name, proof):
    for place in POINT_PLACES:
        assert_refused(replaced(SHUFFLED, place, BAD_POINTS[name]), proof, "a point is")
        assert_refused(SHUFFLED, replaced(proof, place, BAD_POINTS[name]), "a point is")


@pytest.mark.parametrize("name", TORSION)
def test_a_small_order_mark_is_refused_wherever_it_stands(name):
    for place in POINT_PLACES:
        assert_refused(point_moved(SHUFFLED, place, TORSION[name]), PROOF, "not in the group")
        assert_refused(SHUFFLED, point_moved(PROOF, place, TORSION[name]), "not in the group")


def test_small_order_parts_that_cancel_in_a_sum_are_refused():
    proof = point_moved(point_moved(PROOF, 0, hostile.ORDER_2), 1, hostile.ORDER_2)
    assert_refused(SHUFFLED, proof, "not in the group")


@pytest.mark.parametrize("name", BAD_POINTS)
def test_nothing_is_shuffled_or_checked_under_a_key_outside_the_group(name):
    with pytest.raises(BadProof, match="not in the group"):
        shuffle(CONTEXT, BAD_POINTS[name], DECK, SECRET)
    with pytest.raises(BadProof, match="not in the group"):
        check_shuffle(CONTEXT, BAD_POINTS[name], DECK, SHUFFLED, PROOF)


def test_a_proof_that_reaches_zero_or_the_identity_midway_simply_fails():
    h, *hs = (hash_to_point("generator", number) for number in range(N + 1))
    # c sums to the generators' sum, and with every scalar equal each link cancels the last.
    unblinded = b"".join(hs) + h * N
    for scalar in (0, 1):
        assert_refused(SHUFFLED, unblinded + hostile.encoded(scalar) * len(SCALAR_PLACES))
    assert_refused(SHUFFLED, zero_scalars(PROOF))


def test_a_true_shuffle_that_hides_nothing_still_holds():
    mix = ShuffleSecret(range(N), [0] * N)
    proof = mix_proof.prove(CONTEXT, KEY, DECK, DECK, mix, SECRET)
    assert check_shuffle(CONTEXT, KEY, DECK, write_deck(DECK), proof) == DECK


def test_a_deck_or_proof_of_the_wrong_length_is_refused():
    for shuffled in [*wrong_lengths(SHUFFLED), SHUFFLED[: -2 * SIZE]]:
        assert_refused(shuffled, PROOF, "the shuffled deck should have")
    for proof in wrong_lengths(PROOF):
        assert_refused(SHUFFLED, proof, "the shuffle's proof should have")
