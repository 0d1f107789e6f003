import pytest

from p2pcats.fair import (
    BadProof,
    DeckKey,
    Sealed,
    check_deck_key,
    check_shares,
    check_shuffle,
    digest,
    face_of,
    fresh_deck,
    joint_key,
    shuffle,
    unmasked,
)
from p2pcats.fair.group import (
    ORDER,
    add,
    hash_to_scalar,
    hash_to_scalars,
    multiply,
    multiply_base,
    read_scalars,
    subtract,
    write_scalars,
)
from tests.fair import hostile
from tests.fair.hostile import BAD_POINTS, TORSION, point_moved, replaced, wrong_lengths

CONTEXT, ELSEWHERE = digest("context"), digest("elsewhere")
ME, *OTHERS = SEATS = [DeckKey(digest("seat", i)) for i in range(3)]
KEY = joint_key(seat.public for seat in SEATS)
FACES = range(4)
FRESH = fresh_deck(FACES)
CARDS = check_shuffle(CONTEXT, KEY, FRESH, *shuffle(CONTEXT, KEY, FRESH, digest("mix")))
SHARES, PROOF = ME.shares(CONTEXT, CARDS)


def without_shares(seats, cards):
    for seat in seats:
        shares = check_shares(CONTEXT, seat.public, cards, *seat.shares(CONTEXT, cards))
        cards = [unmasked(card, share) for card, share in zip(cards, shares, strict=True)]
    return cards


def nonce_point(proof):
    e, s = read_scalars(proof)
    return subtract(multiply_base(s), multiply(e, ME.public))


def test_the_holder_sees_in_private_what_everyone_sees_when_it_is_shown():
    dealt = without_shares(OTHERS, CARDS)
    seen = [face_of(ME.unmask(card), FACES) for card in dealt]
    assert sorted(seen) == list(FACES)
    assert [face_of(card, FACES) for card in without_shares([ME], dealt)] == seen


def test_a_card_shows_no_face_while_one_share_is_missing():
    for card in without_shares(OTHERS, CARDS):
        with pytest.raises(BadProof, match="not one of this deck"):
            face_of(card, FACES)


def test_shares_do_not_depend_on_which_others_have_come_off():
    dealt = without_shares(OTHERS, CARDS)
    assert ME.shares(CONTEXT, dealt) == (SHARES, PROOF)
    assert check_shares(CONTEXT, ME.public, dealt, SHARES, PROOF) == hostile.elements(SHARES)


def test_a_batch_may_be_empty():
    assert check_shares(CONTEXT, ME.public, [], *ME.shares(CONTEXT, [])) == []


def test_a_restarted_seat_sends_the_same_bytes():
    again = DeckKey(digest("seat", 0))
    assert again.prove(CONTEXT) == ME.prove(CONTEXT)
    assert again.shares(CONTEXT, CARDS) == (SHARES, PROOF)


def test_no_two_statements_share_a_nonce():
    proofs = [
        ME.prove(CONTEXT),
        ME.prove(ELSEWHERE),
        PROOF,
        ME.shares(ELSEWHERE, CARDS)[1],
        ME.shares(CONTEXT, CARDS[::-1])[1],
    ]
    assert len({nonce_point(proof) for proof in proofs}) == len(proofs)


def test_a_short_secret_is_the_callers_mistake():
    with pytest.raises(ValueError, match="32 bytes"):
        DeckKey(b"")


def test_a_keys_proof_holds_only_for_its_key_and_context():
    proof = ME.prove(CONTEXT)
    check_deck_key(CONTEXT, ME.public, proof)
    rogue = subtract(ME.public, joint_key(seat.public for seat in OTHERS))
    for context, public in [(ELSEWHERE, ME.public), (CONTEXT, rogue)]:
        with pytest.raises(BadProof, match="does not hold"):
            check_deck_key(context, public, proof)


def test_keys_that_cancel_out_make_no_joint_key():
    with pytest.raises(BadProof, match="cancel"):
        joint_key([ME.public, multiply(-1, ME.public)])


def test_a_key_outside_the_group_is_refused():
    for public in [*BAD_POINTS.values(), *wrong_lengths(ME.public)]:
        with pytest.raises(BadProof, match="not in the group"):
            check_deck_key(CONTEXT, public, ME.prove(CONTEXT))
        with pytest.raises(BadProof, match="not in the group"):
            check_shares(CONTEXT, public, CARDS, SHARES, PROOF)


@pytest.mark.parametrize(
    ("proof", "check"),
    [
        (ME.prove(CONTEXT), lambda proof: check_deck_key(CONTEXT, ME.public, proof)),
        (PROOF, lambda proof: check_shares(CONTEXT, ME.public, CARDS, SHARES, proof)),
    ],
    ids=["key", "shares"],
)
def test_any_change_to_a_proof_is_refused(proof, check):
    forgeries = [
        *wrong_lengths(proof),
        *(hostile.scalar_moved(proof, place) for place in range(2)),
        *(hostile.scalar_unreduced(proof, place) for place in range(2)),
        *(replaced(proof, place, bytes(32)) for place in range(2)),
        bytes(64),
        # With s = e * x, the verifier's sums come to the identity.
        write_scalars(1, ME._x),
    ]
    for forgery in forgeries:
        with pytest.raises(BadProof):
            check(forgery)


def test_shares_hold_only_for_their_context_seat_and_cards():
    for context, public, cards in [
        (ELSEWHERE, ME.public, CARDS),
        (CONTEXT, OTHERS[0].public, CARDS),
        (CONTEXT, ME.public, CARDS[::-1]),
    ]:
        with pytest.raises(BadProof, match="does not hold"):
            check_shares(context, public, cards, SHARES, PROOF)


def assert_caught(shares, reason):
    """The cheat knows the key, and runs the honest prover on false shares."""
    with pytest.raises(BadProof, match=reason):
        check_shares(CONTEXT, ME.public, CARDS, shares, ME._prove_shares(CONTEXT, CARDS, shares))


@pytest.mark.parametrize("place", range(len(CARDS)))
def test_one_false_share_spoils_the_batch(place):
    assert_caught(point_moved(SHARES, place), "does not hold")


def test_errors_that_cancel_in_a_plain_sum_are_caught():
    shares = point_moved(point_moved(SHARES, 0, multiply_base(9)), 1, multiply_base(-9))
    assert_caught(shares, "does not hold")


def test_errors_that_cancel_under_the_true_shares_weights_are_caught():
    statement = digest(
        "shares/statement", CONTEXT, ME.public, b"".join(card.a for card in CARDS), SHARES
    )
    first, second = hash_to_scalars("shares/weight", statement, 2)
    shares = point_moved(point_moved(SHARES, 0, multiply_base(second)), 1, multiply_base(-first))
    assert_caught(shares, "does not hold")


def test_shares_made_with_another_key_are_caught():
    cheat = DeckKey(digest("another key"))
    cheat.public = ME.public
    with pytest.raises(BadProof, match="does not hold"):
        check_shares(CONTEXT, ME.public, CARDS, *cheat.shares(CONTEXT, CARDS))


@pytest.mark.parametrize("name", BAD_POINTS)
def test_a_share_outside_the_group_is_refused(name):
    for place in range(len(CARDS)):
        assert_caught(replaced(SHARES, place, BAD_POINTS[name]), "a point is")


@pytest.mark.parametrize("name", TORSION)
def test_a_true_share_with_a_small_order_part_is_refused(name):
    assert_caught(point_moved(SHARES, 0, TORSION[name]), "not in the group")


def test_shares_of_the_wrong_length_are_refused():
    for shares in wrong_lengths(SHARES):
        assert_caught(shares, "should have 128 bytes")


def test_a_proof_can_be_checked_from_its_description():
    card = Sealed(multiply_base(11), multiply_base(12))
    share, proof = ME.shares(CONTEXT, [card])
    e, s = read_scalars(proof)
    statement = digest("shares/statement", CONTEXT, ME.public, card.a, share)
    weight = hash_to_scalar("shares/weight", statement, 0)
    t = add(multiply(s * weight, card.a), multiply((ORDER - e) * weight, share))
    assert share == multiply(11, ME.public)
    assert e == hash_to_scalar("shares/challenge", statement, nonce_point(proof), t)
