"""Proofs are pure functions, so tests that replay one deal many times need do each only once."""

from contextlib import contextmanager
from functools import lru_cache
from unittest import mock

import pytest
from nacl import bindings as sodium

from p2pcats import fair
from p2pcats.table import messages


def _remembering(function):
    cached = lru_cache(maxsize=512)(function)

    def request(context, key, cards, *rest):
        result = cached(context, key, tuple(cards), *rest)
        return type(result)(result)  # a copy, where the caller could change it

    return request


_PROOFS = {
    name: _remembering(getattr(fair, name)) for name in ("shuffle", "check_shuffle", "check_shares")
}
_ARITHMETIC = {
    name: lru_cache(maxsize=20_000)(getattr(sodium, name))
    for name in (
        "crypto_core_ed25519_add",
        "crypto_core_ed25519_is_valid_point",
        "crypto_core_ed25519_sub",
        "crypto_scalarmult_ed25519_base_noclamp",
        "crypto_scalarmult_ed25519_noclamp",
    )
}
_IS_SIGNED = lru_cache(maxsize=4096)(fair.is_signed)


@contextmanager
def remembered_proofs():
    with (
        mock.patch.multiple(fair, **_PROOFS),
        mock.patch.multiple(sodium, **_ARITHMETIC),
        mock.patch.object(messages, "is_signed", _IS_SIGNED),
    ):
        yield


@pytest.fixture(autouse=True)
def each_proof_once():
    with remembered_proofs():
        yield
