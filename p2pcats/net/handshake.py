"""Admission's cryptography, with no I/O: tags made from the link keys, and SPAKE2 for the code."""

import hashlib
import hmac
from dataclasses import replace
from typing import TypeVar

from nacl.bindings import crypto_scalarmult
from nacl.exceptions import CryptoError
from spake2 import SPAKE2_A, SPAKE2_B

from p2pcats.net.datagrams import SHARE_SIZE, KnockDatagram, Reply
from p2pcats.net.words import code_password

_Tagged = TypeVar("_Tagged", KnockDatagram, Reply)


class Seal:
    """Tags that only the holders of two link keys can make, so that a bystander can neither
    knock in another's name nor answer for the table."""

    def __init__(self, secret: bytes, other: bytes) -> None:
        try:
            shared = crypto_scalarmult(secret, other)
        except CryptoError:
            raise ValueError("not a usable key") from None
        self._key = _mac(shared, b"p2pcats door tag")

    def tagged(self, datagram: _Tagged) -> _Tagged:
        return replace(datagram, tag=_mac(self._key, bytes(replace(datagram, tag=b""))))

    def made(self, datagram: _Tagged) -> bool:
        return hmac.compare_digest(self.tagged(datagram).tag, datagram.tag)


class Exchange:
    """One side of one SPAKE2 run, which is worth one guess at the code to the other side."""

    def __init__(self, code: str, knocker: bytes, endpoint: bytes, *, knocking: bool) -> None:
        side = SPAKE2_A if knocking else SPAKE2_B
        self._spake = side(
            code_password(code).encode(),
            idA=b"p2pcats knocker" + knocker,
            idB=b"p2pcats station" + endpoint,
        )
        self.share: bytes = self._spake.start()

    def finish(self, share: bytes) -> tuple[bytes, bytes] | None:
        """Return the knocker's proof and the table's, or None if `share` is not a share."""
        if len(share) != SHARE_SIZE:
            return None
        try:
            key = self._spake.finish(share)
        except Exception:
            # The library's errors for a bad point have no narrower base in common.
            return None
        return _mac(key, b"p2pcats knocker proof"), _mac(key, b"p2pcats station proof")


def _mac(key: bytes, message: bytes) -> bytes:
    return hmac.digest(key, message, hashlib.sha256)
