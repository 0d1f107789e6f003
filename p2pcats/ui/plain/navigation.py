"""The plain mode's one loop: follow the client's phase, print what is new, and read lines."""

from collections.abc import Callable

from p2pcats.app import Client, GameReport, Session, requests
from p2pcats.errors import Problem
from p2pcats.text import typed_words
from p2pcats.ui.phone import Phones
from p2pcats.ui.plain.console import Console, InputWaiter, Left
from p2pcats.ui.plain.home import PlainHome
from p2pcats.ui.plain.part import Part, split_command
from p2pcats.ui.plain.phones import PlainPhones
from p2pcats.ui.plain.table import PlainTable
from p2pcats.ui.plain.waiting_room import PlainRoom


class PlainMode:
    """`report` is called with each game's result, as soon as all of the game has been told."""

    def __init__(
        self,
        client: Client,
        session: Session,
        console: Console,
        report: Callable[[GameReport], None],
    ) -> None:
        self._client = client
        self._session = session
        self._console = console
        self._report = report
        self._input = InputWaiter(console)
        self._phones = Phones(client, session, self._input.alert)
        self._phone_commands = PlainPhones(self._phones, session, console)
        self._part: Part | None = None
        self._status = ""
        self._lines = 0

    async def run(self, first: requests.TableRequest | None) -> None:
        """Go to a table, or with no request to the lobby. Return once the player has left."""
        try:
            with self._session.listening(self._changed):
                if not isinstance(first, requests.Resume):
                    await self._ask_name()
                if first:
                    await self._session.perform(first)
                async with self._phones.running():
                    try:
                        await self._follow(from_lobby=first is None)
                    except Left:
                        await self._session.perform(requests.Leave())
                        raise
        except Left:
            if not self._client.reports:
                self._console.say("Goodbye.")
        finally:
            await self._input.close()

    def _changed(self) -> None:
        # At once, since the loop is not running while it waits for a slow request.
        if (status := self._session.snapshot.status) and status != self._status:
            self._console.say(status)
        self._status = status
        self._input.alert()

    async def _ask_name(self) -> None:
        client = self._client
        if not (self._session.snapshot.names or client.options.phones) and self._console.live:
            self._console.say(f"What is your name? Enter keeps '{client.profile.usual_name}'.")
            if typed_words(name := await self._console.read()) == ["quit"]:
                raise Left
            self._session.send(requests.SetName(name))

    async def _follow(self, *, from_lobby: bool) -> None:
        session = self._session
        while True:
            part = await self._current_part(from_lobby)
            self._print_log()
            asking = part.show()
            self._phone_commands.show()
            if (game := session.snapshot.game) and game.report and not session.backlog:
                self._report(game.report)
                if game.report.trouble and not self._client.options.script:
                    self._console.say(game.report.trouble)
                if self._client.options.script:
                    raise Left
                session.send(requests.BackToRoom())
                continue
            line = await self._input.wait(asking=asking)
            # A line that was typed for one part must not act in another.
            if line is not None and part is await self._current_part(from_lobby):
                part.show()
                verb, rest = split_command(line)
                try:
                    await (self._phone_commands.obey(rest) if verb == "phones" else part.obey(line))
                except Problem as problem:
                    self._console.say(str(problem))

    async def _current_part(self, from_lobby: bool) -> Part:
        snapshot, part = self._session.snapshot, self._part
        parts = self._client, self._session, self._console
        if snapshot.game:
            if not (isinstance(part, PlainTable) and part.id == snapshot.game.id):
                part = PlainTable(*parts, snapshot.game)
        elif snapshot.phase != "looking":
            part = part if isinstance(part, PlainRoom) else PlainRoom(*parts)
        elif not isinstance(part, PlainHome):
            self._print_log()
            if snapshot.problem and not (from_lobby and self._console.live):
                raise Problem(snapshot.problem)
            self._console.say(*filter(None, [snapshot.problem]))
            part = PlainHome(*parts)
            await part.look()
        self._part, self._console.choices = part, part.choices
        return part

    def _print_log(self) -> None:
        for line in self._session.snapshot.log:
            if line.number > self._lines:
                self._lines = line.number
                self._console.say(
                    f"{line.speaker} says: {line.text}" if line.speaker else line.text
                )
