"""Ed25519 signatures over digest("signature", purpose, data)."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from p2pcats.fair.group import IDENTITY, check_point
from p2pcats.fair.hashing import digest


class SigningKey:
    """A player's identity, from a 32-byte seed."""

    def __init__(self, seed: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public: bytes = self._key.public_key().public_bytes_raw()

    def sign(self, purpose: str, data: bytes) -> bytes:
        return self._key.sign(digest("signature", purpose, data))


def check_signing_key(public: bytes) -> None:
    """Refuse the keys that Ed25519 tolerates but that anyone can sign for, or that have twins."""
    check_point(public)


def is_signed(public: bytes, purpose: str, data: bytes, signature: bytes) -> bool:
    """Whether the signature holds. That means little unless the key passed `check_signing_key`."""
    if signature.startswith(IDENTITY):
        # OpenSSL accepts this R and libsodium does not, and all verifiers must read one log.
        return False
    message = digest("signature", purpose, data)
    try:
        Ed25519PublicKey.from_public_bytes(public).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True
