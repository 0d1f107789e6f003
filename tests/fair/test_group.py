import runpy
from itertools import count

import pytest
from nacl import bindings

from p2pcats.fair import BadProof, digest, group
from p2pcats.fair.group import IDENTITY, ORDER, add, multiply, multiply_base
from tests.fair.hostile import BAD_POINTS, FIELD, OUTSIDE_THE_GROUP, SIGN, TORSION, encoded

D = -121665 * pow(121666, -1, FIELD)


def decoded(point):
    """RFC 8032 in plain integers, as a check on libsodium. None if it is off the curve."""
    sign, y = divmod(int.from_bytes(point, "little"), SIGN)
    square = (y * y - 1) * pow(D * y * y + 1, -1, FIELD) % FIELD
    root = pow(square, (FIELD + 3) // 8, FIELD)
    for x in (root, root * pow(2, (FIELD - 1) // 4, FIELD) % FIELD):
        if x * x % FIELD == square:
            return (x if x % 2 == sign else FIELD - x), y
    return None


def doubled(x, y):
    cross = D * x * x * y * y
    return (
        2 * x * y * pow(1 + cross, -1, FIELD) % FIELD,
        (x * x + y * y) * pow(1 - cross, -1, FIELD) % FIELD,
    )


@pytest.mark.parametrize("number", range(8))
def test_hash_to_point_can_be_reproduced_from_its_description(number):
    x, y = next(filter(None, (decoded(digest("card", number, i)) for i in count())))
    x, y = doubled(*doubled(*doubled(x, y)))
    point = group.hash_to_point("card", number)
    group.check_point(point)
    assert point == encoded(y + x % 2 * SIGN)


def test_the_hostile_points_have_the_orders_they_claim():
    for name, point in TORSION.items():
        order = 1
        while point != IDENTITY and order <= 8:
            point, order = add(point, point), 2 * order
        assert name == f"order {order}"


@pytest.mark.parametrize("name", BAD_POINTS)
def test_only_points_of_prime_order_pass_the_check(name):
    with pytest.raises(BadProof, match="not in the group"):
        group.check_point(BAD_POINTS[name])


@pytest.mark.parametrize("scalar", [0, 1, 8, -1, ORDER])
@pytest.mark.parametrize("name", OUTSIDE_THE_GROUP)
def test_no_scalar_carries_a_bad_point_through_a_multiplication(name, scalar):
    with pytest.raises(BadProof, match="not in the group"):
        multiply(scalar, OUTSIDE_THE_GROUP[name])


@pytest.mark.parametrize("operation", [add, group.subtract])
def test_a_point_off_the_curve_cannot_be_added_or_subtracted(operation):
    with pytest.raises(BadProof, match="not in the group"):
        operation(multiply_base(1), BAD_POINTS["off the curve"])


def test_zero_and_the_identity_follow_the_group_laws():
    point = multiply_base(5)
    assert multiply(0, point) == multiply(ORDER, point) == multiply(3, IDENTITY) == IDENTITY
    assert multiply_base(0) == multiply_base(ORDER) == group.subtract(point, point) == IDENTITY
    assert group.total([]) == group.weighted_sum([2, -2], [point, point]) == IDENTITY
    assert group.weighted_sum([2, -2, 0, 3], [point] * 4) == multiply_base(15)


def test_a_scalar_has_one_encoding():
    assert group.read_scalars(group.write_scalars(0, -1, ORDER + 2)) == [0, ORDER - 1, 2]
    with pytest.raises(BadProof, match="not below the order"):
        group.read_scalars(encoded(ORDER))


def test_a_libsodium_that_accepts_mixed_order_points_is_refused(monkeypatch):
    mixed = add(multiply_base(1), TORSION["order 2"])
    monkeypatch.setattr(bindings, "crypto_core_ed25519_is_valid_point", lambda p: p == mixed)
    with pytest.raises(ImportError, match="accepts points outside the group"):
        runpy.run_path(group.__file__)
