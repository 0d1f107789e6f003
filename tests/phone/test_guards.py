"""What is refused, and that the table is none the worse for it."""

import asyncio
import socket

import aiohttp
import pytest

from p2pcats.app import requests
from p2pcats.errors import Problem
from p2pcats.ui.phone import guards, invitations, listener, messages, server
from p2pcats.ui.phone.invitations import MAX_WRONG_CODES
from p2pcats.ui.phone.messages import CloseCode
from tests.phone.guests import Guest, at_a_table, until


async def raw(table, data=b""):
    reader, writer = await asyncio.open_connection("127.0.0.1", table.phones.port)
    writer.write(data)
    return reader, writer


@at_a_table
async def test_without_a_token_there_is_nothing_to_see(table):
    await table.open()
    await table.guest("Philomena")
    async with table.http.get(table.invitation.link(table.phones.addresses()[0])) as response:
        assert response.status == 200
        assert "Philomena" not in await response.text()
        policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    for path in ("/invitation", "/seat"):
        fields = {"name": "Eve"} if path == "/seat" else {}
        assert (await table.post(path, link="é" * 22, **fields))[0] == 403
    for token in ("", table.invitation.token, table.phones.people[0].token):
        stranger = await table.connect(token)
        assert (stranger.closed, stranger.received) == (CloseCode.NO_SEAT, [])
    rude = Guest(await table.socket(), "")
    await rude.send("chat", text="hello")
    assert (await until(lambda: rude.closed), rude.received) == (CloseCode.BAD_MESSAGE, [])
    assert len(table.phones.people) == 1


@at_a_table
async def test_another_host_or_origin_is_refused(table):
    await table.open()
    seat = {"link": table.invitation.token, "name": "Eve"}
    name = f"rebound.example:{table.phones.port}"
    status, why = await table.post("/seat", {"Host": name, "Origin": f"http://{name}"}, **seat)
    assert (status, table.origin in why) == (421, True)
    for origin in ("http://elsewhere.example", "null", "", "http://127.0.0.1:1"):
        assert (await table.post("/seat", {"Origin": origin}, **seat))[0] == 403
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await table.http.ws_connect(f"{table.origin}/socket", origin=origin or None)
    assert not table.phones.people


@at_a_table
async def test_a_code_is_read_as_typed_and_locks_after_a_few_wrong_ones(table):
    await table.open()
    digits = table.invitation.digits
    arabic = "".join(chr(0x660 + int(digit)) for digit in digits)
    for typed in (digits, f" {digits[:3]}-{digits[3:]}\n", arabic):
        assert (await table.post("/invitation", code=typed))[1]["link"] == table.invitation.token
    wrong = f"{(int(digits) + 1) % 10**6:06}"
    for _ in range(MAX_WRONG_CODES):
        assert "not the code" in (await table.post("/invitation", code=wrong))[1]
    assert "too many wrong codes" in (await table.post("/invitation", code=digits))[1]
    assert (await table.post("/invitation", link=table.invitation.token))[0] == 200

    renewed = await table.phones.invite(renew=True)
    assert (await table.post("/invitation", code=renewed.code))[0] == 200
    assert "out of date" in (await table.post("/invitation", link=table.invitation.token))[1]


@at_a_table
async def test_an_invitation_wears_out(table, monkeypatch):
    monkeypatch.setattr(invitations, "MAX_USES", 2)
    await table.open()
    link = table.invitation.token
    assert [(await table.post("/seat", link=link, name=n))[0] for n in "ABC"] == [200, 200, 403]


@at_a_table
async def test_bad_requests_are_refused_and_the_game_goes_on(table, caplog):
    ann, bo = await table.start()
    assert (await table.post("/seat", link="x", name="x" * messages.MAX_BYTES))[0] == 413
    assert (await table.post("/seat", link=5))[0] == 400
    assert (await table.post("/seat", link="\ud800", name="x"))[0] == 400
    assert (await table.post("/seat", link=table.invitation.token, name="Late"))[0] == 409
    host = f"Host: {table.phones.addresses()[0]}\r\nOrigin: {table.origin}\r\n".encode()
    for request, status in [
        (b"\x16\x03\x01 not HTTP\r\n\r\n", b" 400 "),
        (b"GET /../server.py HTTP/1.1\r\n" + host + b"\r\n", b" 404 "),
        (b"GET /.. HTTP/1.1\r\n" + host + b"\r\n", b" 404 "),
        (b"GET /" + b"a" * 10_000 + b" HTTP/1.1\r\n\r\n", b" 400 "),
        (b"POST /seat HTTP/1.1\r\nContent-Length: 2\r\n" + host + b"\r\n\xff\xfe", b" 400 "),
    ]:
        reader, writer = await raw(table, request)
        assert status in await reader.readline()
        writer.close()

    turn = ann.state["turn"]
    assert "not one that the page sends" in await ann.refusal("start")
    assert "not one that the page sends" in await ann.refusal("bot", wanted=True, person="Bo")
    assert "not a move" in await ann.refusal("move", turn=turn, move="win")
    assert "Purrfect" in await ann.refusal("move", turn=turn, move="declare")
    assert "not your turn" in await bo.refusal("move", turn=turn, move="knock")
    assert await ann.refusal("hint")
    assert await ann.refusal("stand")
    await bo.socket.send_str('{"x":' + "[" * 2000)
    await until(lambda: "not one that the page sends" in bo.refusals[-1])
    await bo.send("chat", text="x" * messages.MAX_BYTES)
    assert await until(lambda: bo.closed) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG

    assert ann.state["turn"] == turn
    await ann.move()
    bo = await table.connect(bo.token)
    await until(lambda: bo.state["turn"])
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


@at_a_table
async def test_rates_are_limited(table, monkeypatch):
    monkeypatch.setattr(server, "MESSAGES_PER_SECOND", 0)
    monkeypatch.setattr(guards, "REQUESTS_PER_SECOND", 0)
    monkeypatch.setattr(guards, "REQUEST_BURST", 5)
    await table.open()
    ann = await table.guest("Ann")
    for _ in range(server.MESSAGE_BURST + 1):
        await ann.send("ping")
    assert await until(lambda: ann.closed) == CloseCode.BAD_MESSAGE
    assert ann.received.count({"type": "pong"}) == server.MESSAGE_BURST
    statuses = [(await table.post("/invitation", link="x"))[0] for _ in range(4)]
    assert statuses == [403, 403, 403, 429]


@pytest.mark.parametrize("limit", ["MAX_CONNECTIONS", "MAX_CONNECTIONS_PER_ADDRESS"])
@at_a_table
async def test_idle_connections_are_limited_and_ended(table, monkeypatch, limit):
    await table.open()
    monkeypatch.setattr(listener, "ANONYMOUS_SECONDS", 1.0)
    ann = await table.guest("Ann")
    monkeypatch.setattr(listener, limit, 4)
    connections = await asyncio.gather(*(raw(table) for _ in range(8)))
    answers = await asyncio.gather(*(reader.read() for reader, _ in connections))
    assert {answer[:12] for answer in answers} == {b"", b"HTTP/1.1 503"}
    assert answers.count(b"") <= 3
    for _, writer in connections:
        writer.close()
    await ann.send("ping")
    await until(lambda: {"type": "pong"} in ann.received)
    assert (await table.post("/invitation", link=table.invitation.token))[0] == 200


@at_a_table
async def test_it_listens_only_where_and_while_it_should(table):
    assert table.phones.port is None
    await table.open()
    port = table.phones.port
    with socket.socket() as other:
        other.bind(("127.0.0.2", port))  # which a listener on every address would prevent
    ann = await table.guest("Ann")
    await table.session.perform(requests.Leave())
    assert await until(lambda: ann.closed) == CloseCode.TABLE_CLOSED
    assert table.phones.port is None


def test_a_taken_port_is_passed_over_and_a_wrong_address_is_named():
    async def main():
        first, second = listener.Listener(asyncio.Protocol), listener.Listener(asyncio.Protocol)
        await first.open("127.0.0.1", [0])
        with pytest.raises(Problem, match="all taken"):
            await second.open("127.0.0.1", [first.port])
        with pytest.raises(Problem, match=r"on 192\.0\.2\.1"):
            await second.open("192.0.2.1", [0])
        await second.open("127.0.0.1", [first.port, 0])
        assert second.port not in (0, first.port)
        first.close()
        second.close()

    asyncio.run(main())
