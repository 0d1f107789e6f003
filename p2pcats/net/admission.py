"""How a stranger's key gets admitted: the client knocks until the server has decided.

Neither does any I/O. Every knock holds all that the server needs, so losses need only a retry.
With a code, the knocker proves it first: the server then counts each guess before it gives
anything away. A client runs SPAKE2 only once, so a false table gets a single guess.
"""

import hmac
import logging
import secrets
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from p2pcats.errors import Problem
from p2pcats.net.datagrams import (
    MAX_GREETING,
    MAX_REASON,
    NONCE_SIZE,
    KnockDatagram,
    Reply,
    Verdict,
)
from p2pcats.net.handshake import Exchange, Seal
from p2pcats.net.log import RateLimitedLog, short
from p2pcats.net.rate_limit import TokenBucket
from p2pcats.net.words import is_table_words, tidy_code
from p2pcats.text import clean

KNOCKS_PER_SECOND = 500
GUESSES_PER_ADDRESS = 5
GUESSES = 30
MAX_ATTEMPTS = 64
OPEN_ATTEMPTS_PER_ADDRESS = 4
ATTEMPT_LIFE = 15.0
EXCHANGES_PER_SECOND = 4

OnKnock = Callable[[bytes, bytes], bool | str | None]


class Refused(Problem):
    """The table answered, and did not let us in."""


class WrongCode(Refused):
    """The table's code is not the one that we gave."""


class CodeNeeded(Refused):
    """The table is private, and we gave no code."""


class NoAnswer(Problem):
    """Nothing came back from the table."""


@dataclass
class _Attempt:
    ip: str
    exchange: Exchange
    touched: float
    judged: bool = False
    proof: bytes = b""
    """The table's proof, once the knocker's was right."""


class AdmissionServer:
    def __init__(self, secret: bytes, key: bytes, on_knock: OnKnock) -> None:
        self._secret = secret
        self._key = key
        self._on_knock = on_knock
        self._code: str | None = None
        self._attempts: dict[tuple[bytes, bytes], _Attempt] = {}
        self._wrong: Counter[str] = Counter()
        self._knocks = TokenBucket(KNOCKS_PER_SECOND, KNOCKS_PER_SECOND / 5)
        self._log = RateLimitedLog(logging.getLogger(__name__))
        self._exchanges = TokenBucket(EXCHANGES_PER_SECOND, EXCHANGES_PER_SECOND)

    @property
    def code(self) -> str | None:
        return self._code

    @code.setter
    def code(self, code: str | None) -> None:
        code = None if code is None else tidy_code(code)
        if code != self._code:
            self._code = code
            self._attempts.clear()
            self._wrong.clear()

    def answer(self, knock: KnockDatagram, ip: str) -> Reply | None:
        """Return the reply to send, or None if the knock deserves none."""
        if knock.key == self._key:
            return None
        if not self._knocks.take():
            self._log.info("dropped a knock from %s: too many knocks", ip)
            return None
        try:
            seal = Seal(self._secret, knock.key)
        except ValueError:
            seal = None
        if seal is None or not seal.made(knock):
            self._log.info("dropped a knock from %s: wrong tag", ip)
            return None
        reply = self._decide(knock, ip)
        if reply.verdict not in (Verdict.WAIT, Verdict.SHARE):
            self._log.info("knock by %s from %s: %s", short(knock.key), ip, reply.verdict.name)
        return seal.tagged(reply)

    def _decide(self, knock: KnockDatagram, ip: str) -> Reply:
        if self._code is None:
            return Reply(knock.nonce, Verdict.NO_CODE_HERE) if knock.share else self._ask(knock)
        if not knock.share:
            return Reply(knock.nonce, Verdict.CODE_NEEDED)
        now = time.monotonic()
        self._attempts = {
            name: each for name, each in self._attempts.items() if now - each.touched < ATTEMPT_LIFE
        }
        attempt = self._attempts.get((knock.key, knock.share))
        if not (attempt and attempt.judged) and (reason := self._locked(ip)):
            return _refusal(knock, reason)
        if attempt is None:
            return self._begin(knock, ip, self._code)
        if not knock.proof:
            return Reply(knock.nonce, Verdict.SHARE, detail=attempt.exchange.share)
        if not attempt.judged:
            self._judge(attempt, knock, ip)
        if not attempt.proof:
            return Reply(knock.nonce, Verdict.WRONG_CODE)
        attempt.touched = now
        return replace(self._ask(knock), proof=attempt.proof)

    def _locked(self, ip: str) -> str | None:
        if self._wrong.total() >= GUESSES:
            return "Too many wrong codes were tried at this table. Ask for it to be opened afresh."
        if self._wrong[ip] >= GUESSES_PER_ADDRESS:
            return "Too many wrong codes came from this machine. Ask for a new table."
        return None

    def _begin(self, knock: KnockDatagram, ip: str, code: str) -> Reply:
        if knock.proof:
            return _refusal(knock, "The table lost track of this attempt to join. Try again.")
        unjudged = sum(each.ip == ip and not each.judged for each in self._attempts.values())
        full = unjudged >= OPEN_ATTEMPTS_PER_ADDRESS or len(self._attempts) >= MAX_ATTEMPTS
        if full or not self._exchanges.take():
            return Reply(knock.nonce, Verdict.WAIT)
        exchange = Exchange(code, knock.key, self._key, knocking=False)
        self._attempts[knock.key, knock.share] = _Attempt(ip, exchange, time.monotonic())
        return Reply(knock.nonce, Verdict.SHARE, detail=exchange.share)

    def _judge(self, attempt: _Attempt, knock: KnockDatagram, ip: str) -> None:
        attempt.judged = True
        proofs = attempt.exchange.finish(knock.share)
        if proofs and hmac.compare_digest(proofs[0], knock.proof):
            attempt.proof = proofs[1]
        else:
            self._wrong[ip] += 1

    def _ask(self, knock: KnockDatagram) -> Reply:
        decision = self._on_knock(knock.key, knock.greeting)
        if decision is None:
            return Reply(knock.nonce, Verdict.WAIT)
        if decision is True:
            return Reply(knock.nonce, Verdict.ENTER)
        return _refusal(knock, decision or "")


def _refusal(knock: KnockDatagram, reason: str) -> Reply:
    return Reply(knock.nonce, Verdict.REFUSED, detail=clean(reason).encode()[:MAX_REASON])


class AdmissionClient:
    """One attempt to get in. Send `knock` again and again, and pass each reply to `hear`."""

    def __init__(
        self, secret: bytes, key: bytes, endpoint: bytes, greeting: bytes, code: str | None
    ) -> None:
        if len(greeting) > MAX_GREETING:
            raise ValueError(f"a greeting is at most {MAX_GREETING} bytes")
        try:
            self._seal = Seal(secret, endpoint)
        except ValueError:
            raise Refused("That table announced a key that cannot be real. Pick another.") from None
        if code and is_table_words(code):
            raise WrongCode(
                "Those are the table words, which everyone may see. Ask the opener for the code."
            )
        self._exchange = None if code is None else Exchange(code, key, endpoint, knocking=True)
        self._expected = b""
        share = self._exchange.share if self._exchange else b""
        nonce = secrets.token_bytes(NONCE_SIZE)
        self.knock = self._seal.tagged(KnockDatagram(key, nonce, share, b"", greeting))

    def owns(self, reply: Reply) -> bool:
        return reply.nonce == self.knock.nonce and self._seal.made(reply)

    def hear(self, reply: Reply) -> bool:
        """Return whether we are in, or raise `Refused`. It may change `knock`."""
        match reply.verdict:
            case Verdict.ENTER:
                proved = self._expected and hmac.compare_digest(reply.proof, self._expected)
                if self._exchange and not proved:
                    raise WrongCode("That table does not know the code, so it is not the one.")
                return True
            case Verdict.SHARE if self._exchange and not self._expected:
                proofs = self._exchange.finish(reply.detail)
                if proofs is None:
                    raise Refused("That table's answer to the code made no sense. Pick another.")
                proof, self._expected = proofs
                self.knock = self._seal.tagged(replace(self.knock, proof=proof))
            case Verdict.REFUSED:
                reason = clean(reply.detail.decode(errors="ignore"))
                raise Refused(reason or "The table did not let you in.")
            case Verdict.CODE_NEEDED:
                raise CodeNeeded("That table is private. Ask for its code, and add --code CODE.")
            case Verdict.NO_CODE_HERE:
                raise WrongCode("That table has no code. If it is the right one, drop --code.")
            case Verdict.WRONG_CODE:
                raise WrongCode("That is not the table's code. Check it and try again.")
        return False
