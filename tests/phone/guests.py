"""A real client and its phone server on loopback, and guests that speak to it as the page does."""

import asyncio
import contextlib
import functools
import inspect

import aiohttp

from p2pcats.app import Client, DataFolder, Options, requests
from p2pcats.games import GAMES
from p2pcats.ui.phone import Phones

SHORT = {"trophy": {"rounds": 1, "turn_limit": 8}, "happy": {"balls": {"1-40": 12}}}


async def until(condition):
    async with asyncio.timeout(120):
        while not (result := condition()):
            await asyncio.sleep(0.005)
    return result


class Guest:
    def __init__(self, socket, token):
        self.socket, self.token = socket, token
        self.received, self.moments, self.refusals, self.state = [], [], [], {}
        self.record = self.closed = None
        self.reader = asyncio.create_task(self._read())

    async def _read(self):
        while (message := await self.socket.receive()).type in (
            aiohttp.WSMsgType.TEXT,
            aiohttp.WSMsgType.BINARY,
        ):
            if isinstance(message.data, bytes):
                self.record = message.data
                continue
            self.received.append(data := message.json())
            self.state |= data.get("state", {})
            self.moments += data.get("moments", [])
            self.refusals += [data["reason"]] if data["type"] == "refused" else []
        self.closed = self.socket.close_code

    @property
    def board(self):
        return self.moments[-1]["board"]

    def moves(self):
        choices = self.board["choosing"]["choices"].values()
        return [choice["move"] for choice in choices if choice["move"]]

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, **fields})

    async def refusal(self, kind, **fields):
        before = len(self.refusals)
        await self.send(kind, **fields)
        return (await until(lambda: self.refusals[before:]))[0]

    async def move(self, place=-1):
        turn = self.state["turn"]
        await self.send("move", turn=turn, move=self.moves()[place])
        await until(lambda: self.state["turn"] != turn)


class Table:
    def __init__(self, client, session, phones, http):
        self.client, self.session, self.phones, self.http = client, session, phones, http

    @property
    def origin(self):
        return f"http://127.0.0.1:{self.phones.port}"

    async def open(self, game="trophy", **how):
        rules = GAMES[game].rules.read(SHORT[game])
        await self.session.perform(requests.OpenRoom(game, networked=False, rules=rules, **how))
        self.invitation = await self.phones.invite()

    async def post(self, path, headers=(), **body):
        headers = {"Origin": self.origin} | dict(headers)
        async with self.http.post(self.origin + path, json=body, headers=headers) as response:
            return response.status, await (response.json() if response.ok else response.text())

    async def socket(self):
        return await self.http.ws_connect(f"{self.origin}/socket", origin=self.origin)

    async def connect(self, token):
        guest = Guest(await self.socket(), token)
        await guest.send("hello", token=token)
        await until(lambda: guest.state or guest.closed)
        return guest

    async def guest(self, name, invitation=None):
        _, answer = await self.post("/seat", link=(invitation or self.invitation).token, name=name)
        return await self.connect(answer["token"])

    async def start(self, game="trophy", **how):
        """A game between Ann and Bo, which Ann starts."""
        await self.open(game, **how)
        guests = await self.guest("Ann"), await self.guest("Bo")
        self.session.send(requests.SetStarter(self.phones.people[0].id))
        self.session.send(requests.StartGame())
        await until(lambda: guests[0].state["turn"])
        return guests


@contextlib.asynccontextmanager
async def table_in(folder):
    options = Options(DataFolder(folder), interface="127.0.0.1", phones=2)
    async with Client(options) as client, aiohttp.ClientSession() as http:
        session = client.connect()
        phones = Phones(client, session, lambda: None)
        async with phones.running():
            yield Table(client, session, phones, http)


def at_a_table(test):
    """Run a coroutine as a test. Its first argument is a `Table`, and the rest are pytest's."""

    @functools.wraps(test)
    def run(tmp_path, **arguments):
        async def main():
            async with table_in(tmp_path) as table:
                await test(table, **arguments)

        asyncio.run(main())

    first, *rest = inspect.signature(test).parameters.values()
    run.__signature__ = inspect.Signature([first.replace(name="tmp_path"), *rest])
    return run


async def play_out(*guests):
    while not all(guest.state["result"] for guest in guests):
        await until(
            lambda: all(g.state["result"] for g in guests) or any(g.state["turn"] for g in guests)
        )
        for guest in guests:
            await guest.send("ping")
            if guest.state["turn"]:
                await guest.move(-1 if guest.board["drawing"] == "trophy" else 0)
