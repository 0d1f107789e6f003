import os
from dataclasses import replace
from types import SimpleNamespace

import pytest
from nacl.bindings import crypto_scalarmult_base

from p2pcats.net import admission, rate_limit
from p2pcats.net.admission import AdmissionClient, AdmissionServer, CodeNeeded, Refused, WrongCode
from p2pcats.net.datagrams import MIN_REQUEST, Reply, Verdict, parse
from p2pcats.net.handshake import Seal

CODE = "otter-banjo-comet"
IP = "10.0.0.1"
BAD_SHARES = [
    b"A",
    b"S" + bytes(32),
    *(side + point for side in (b"A", b"B") for point in (bytes(32), b"\1" + bytes(31))),
    *(side + b"\2" + bytes(31) for side in (b"A", b"B")),
]


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(admission, "time", clock)
    monkeypatch.setattr(rate_limit, "time", clock)
    return clock


class Table:
    def __init__(self, clock, code=None):
        self.clock = clock
        self.secret = os.urandom(32)
        self.key = crypto_scalarmult_base(self.secret)
        self.asked = []
        self.decision = True
        self.server = AdmissionServer(
            self.secret, self.key, lambda *k: self.asked.append(k) or self.decision
        )
        self.server.code = code

    def visit(self, code=None):
        secret = os.urandom(32)
        return AdmissionClient(secret, crypto_scalarmult_base(secret), self.key, b"Bo", code)

    def seal(self, visit):
        return Seal(self.secret, visit.knock.key)

    def step(self, visit, ip=IP):
        self.clock.now += 0.25
        reply = parse(bytes(self.server.answer(parse(bytes(visit.knock)), ip)))
        assert visit.owns(reply)
        return visit.hear(reply)

    def enter(self, code=None, ip=IP):
        visit = self.visit(code)
        return self.step(visit, ip) or self.step(visit, ip)


@pytest.fixture
def public(clock):
    return Table(clock)


@pytest.fixture
def private(clock):
    return Table(clock, CODE)


def test_nobody_is_asked_about_a_knocker_without_the_code(private):
    with pytest.raises(CodeNeeded):
        private.enter()
    with pytest.raises(WrongCode):
        private.enter("otter-banjo")
    assert private.asked == []
    assert private.enter(CODE)


def test_a_knocker_with_a_code_does_not_enter_a_table_without_one(public):
    with pytest.raises(WrongCode, match="no code"):
        public.enter(CODE)
    assert public.asked == []


@pytest.mark.parametrize("steps", [0, 1])
@pytest.mark.parametrize("proof", [b"", bytes(32), None])
def test_an_endpoint_must_prove_the_code_too(private, steps, proof):
    visit = private.visit(CODE)
    for _ in range(steps):
        private.step(visit)
    reflected = visit.knock.proof
    with pytest.raises(WrongCode, match="does not know the code"):
        visit.hear(Reply(visit.knock.nonce, Verdict.ENTER, reflected if proof is None else proof))


def test_a_false_table_gets_one_guess(private):
    visit = private.visit(CODE)
    private.step(visit)
    first = visit.knock
    visit.hear(private.server.answer(private.visit(CODE).knock, IP))
    assert visit.knock == first


def test_a_go_between_cannot_pass_the_code_on_under_its_own_key(private):
    middle = Table(private.clock)
    victim, seal = middle.visit(CODE), Seal(middle.secret, private.key)

    def relay():
        return private.server.answer(seal.tagged(replace(victim.knock, key=middle.key)), IP)

    victim.hear(relay())
    assert relay().verdict is Verdict.WRONG_CODE


def test_a_bystander_can_neither_knock_for_a_key_nor_answer_for_the_table(public):
    visit = public.visit()
    assert public.server.answer(replace(visit.knock, greeting=b"Cy"), IP) is None
    assert public.server.answer(replace(visit.knock, key=bytes(32)), IP) is None
    reply = public.server.answer(visit.knock, IP)
    assert not visit.owns(replace(reply, verdict=Verdict.REFUSED))


def test_guesses_are_limited_for_each_address_and_retries_are_not_guesses(private):
    for _ in range(admission.GUESSES_PER_ADDRESS):
        visit = private.visit("wrong")
        private.step(visit)
        for _ in range(2):
            with pytest.raises(WrongCode):
                private.step(visit)
    with pytest.raises(Refused, match="from this machine"):
        private.enter(CODE)
    assert private.enter(CODE, "10.0.0.2")


def test_the_total_of_guesses_holds_even_for_exchanges_already_begun(private, monkeypatch):
    monkeypatch.setattr(admission, "GUESSES", 2)
    early = private.visit(CODE)
    private.step(early)
    for ip in ("10.0.0.2", "10.0.0.3"):
        with pytest.raises(WrongCode):
            private.enter("wrong", ip)
    with pytest.raises(Refused, match="at this table"):
        private.step(early)
    private.server.code = "fresh"
    assert private.enter("fresh")


def test_waiting_for_a_person_outlasts_the_life_of_an_attempt(private):
    private.decision = None
    visit = private.visit(CODE)
    while private.clock.now < 2 * admission.ATTEMPT_LIFE:
        assert not private.step(visit)
    private.decision = True
    assert private.step(visit)


def test_exchanges_are_rationed_and_abandoned_ones_expire(private):
    def verdict(ip):
        return private.server.answer(private.visit(CODE).knock, ip).verdict

    assert [verdict(IP) for _ in range(5)] == [Verdict.SHARE] * 4 + [Verdict.WAIT]
    assert verdict("10.0.0.2") is Verdict.WAIT
    private.clock.now += 1
    assert (verdict(IP), verdict("10.0.0.2")) == (Verdict.WAIT, Verdict.SHARE)
    private.clock.now += admission.ATTEMPT_LIFE
    assert verdict(IP) is Verdict.SHARE


@pytest.mark.parametrize("share", BAD_SHARES, ids=lambda share: share[:2].hex())
def test_hostile_spake2_bytes_only_cause_a_refusal(private, share):
    visit = private.visit(CODE)
    seal, knock = private.seal(visit), replace(visit.knock, share=share)
    private.server.answer(seal.tagged(knock), IP)
    reply = private.server.answer(seal.tagged(replace(knock, proof=bytes(32))), IP)
    assert (reply.verdict, reply.proof) == (Verdict.WRONG_CODE, b"")
    with pytest.raises(Refused):
        visit.hear(Reply(knock.nonce, Verdict.SHARE, detail=share))


def test_a_reason_is_cleaned_and_too_small_to_amplify(public):
    public.decision = "猫" * 1000
    visit = public.visit()
    assert len(bytes(public.server.answer(visit.knock, IP))) < 3 * MIN_REQUEST
    with pytest.raises(Refused) as refusal:
        visit.hear(Reply(visit.knock.nonce, Verdict.REFUSED, detail=b"\x1bno\xff\nway\x07"))
    assert str(refusal.value) == "no way"


def test_a_beacon_with_an_impossible_key_cannot_be_knocked_at():
    with pytest.raises(Refused, match="cannot be real"):
        AdmissionClient(os.urandom(32), bytes(32), bytes(32), b"", None)
