import pytest

from p2pcats.fair import BadProof, SigningKey, check_signing_key, digest, is_signed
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


@pytest.mark.parametrize("name", BAD_POINTS)
def test_a_key_outside_the_group_is_refused(name):
    with pytest.raises(BadProof):
        check_signing_key(BAD_POINTS[name])


def test_a_key_of_the_wrong_length_is_refused_and_signs_nothing():
    for public in wrong_lengths(KEY.public):
        assert not is_signed(public, "move", b"knock", SIGNATURE)
        with pytest.raises(BadProof):
            check_signing_key(public)
