import hashlib

import pytest

from p2pcats.fair import BadProof, SigningKey, check_signing_key, digest, is_signed
from p2pcats.fair.group import IDENTITY, multiply_base, write_scalars
from tests.fair.hostile import BAD_POINTS, replaced, scalar_unreduced, wrong_lengths

KEY = SigningKey(digest("seed"))
SIGNATURE = KEY.sign("move", b"knock")


def test_a_signature_holds_only_for_its_key_purpose_and_data():
    check_signing_key(KEY.public)
    assert is_signed(KEY.public, "move", b"knock", SIGNATURE)
    assert not is_signed(SigningKey(digest("other")).public, "move", b"knock", SIGNATURE)
    assert not is_signed(KEY.public, "terms", b"knock", SIGNATURE)
    assert not is_signed(KEY.public, "move", b"pass", SIGNATURE)
    assert not is_signed(KEY.public, "movek", b"nock", SIGNATURE)


def test_a_malformed_signature_is_no_signature():
    forged = [
        scalar_unreduced(SIGNATURE, 1),
        *wrong_lengths(SIGNATURE),
        *(replaced(SIGNATURE, 0, point) for point in BAD_POINTS.values()),
    ]
    assert not any(is_signed(KEY.public, "move", b"knock", signature) for signature in forged)


def test_a_signature_that_libraries_disagree_on_is_refused():
    public, message = multiply_base(7), digest("signature", "move", b"knock")

    def signed_with(nonce):
        r = multiply_base(nonce)
        k = int.from_bytes(hashlib.sha512(r + public + message).digest(), "little")
        return r + write_scalars(nonce + k * 7)

    assert is_signed(public, "move", b"knock", signed_with(1))
    assert signed_with(0).startswith(IDENTITY)
    assert not is_signed(public, "move", b"knock", signed_with(0))


@pytest.mark.parametrize("name", BAD_POINTS)
def test_a_key_outside_the_group_is_refused(name):
    with pytest.raises(BadProof):
        check_signing_key(BAD_POINTS[name])


def test_a_key_of_the_wrong_length_is_refused_and_signs_nothing():
    for public in wrong_lengths(KEY.public):
        assert not is_signed(public, "move", b"knock", SIGNATURE)
        with pytest.raises(BadProof):
            check_signing_key(public)
