"""The smallest front end. It knows nothing of p2pcats but the face of `app`."""

import asyncio
import contextlib
import random

from p2pcats.app import Client, GameReport, Moment, RoomSnapshot, Snapshot, requests
from p2pcats.errors import Problem


class FrontEnd:
    """Plays any legal move. If it runs the room, it starts once `players` are seated."""

    def __init__(self, client: Client, players: int) -> None:
        self.session = client.connect()
        self.players = players
        self.rng = random.Random(0)
        #: What it has shown: each game's result, and a sentence for all that happened.
        self.results: list[GameReport] = []
        self.told: list[str] = []
        self._moment: Moment | None = None

    async def play(self, first: requests.TableRequest, games: int) -> None:
        await self.session.perform(first)
        while len(self.results) < games:
            if self.session.snapshot.phase == "looking":
                raise Problem(str(self.session.snapshot.problem))
            self.act()
            await self.wait()
        await self.session.perform(requests.Leave())

    async def wait(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(1):
                await self.session.changed()

    def act(self) -> None:
        while moment := self.session.next_moment():
            self._moment = moment
            game = self.session.snapshot.game
            assert game
            for event in moment.events:
                self.told += game.game.narrate(event, game.names)
        snapshot = self.session.snapshot
        if snapshot.game and snapshot.game.report:
            self.results.append(snapshot.game.report)
            self.session.send(requests.BackToRoom())
        elif snapshot.game:
            self.at_the_table(snapshot)
        elif snapshot.room:
            self.in_the_room(snapshot.room)

    def in_the_room(self, room: RoomSnapshot) -> None:
        if room.changes:
            self.session.send(requests.AcceptTerms())
        elif room.awaits_start and len(room.members) >= self.players:
            self.session.send(requests.StartGame())

    def at_the_table(self, snapshot: Snapshot) -> None:
        game = snapshot.game
        assert game
        for key, _ in game.knocking:
            self.session.send(requests.AnswerSpectator(key, welcome=True))
        if game.passing_to is not None:
            self.session.send(requests.ShowHand())
        elif game.my_turn and self._moment:
            move = self.rng.choice(self._moment.views[game.holder].legal_moves)
            self.session.send(requests.MakeMove(game.turn, move))
