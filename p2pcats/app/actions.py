"""Carries out what a front end asks at a table, or says why it cannot be done."""

import asyncio
import contextlib
from collections.abc import Sequence

from p2pcats.app import requests
from p2pcats.app.display import table_snapshot
from p2pcats.app.evening import Evening
from p2pcats.app.game.bots import BotPool, absolute_spec
from p2pcats.app.game.live import LiveGame
from p2pcats.app.idle import IdleTicks
from p2pcats.app.lobby.guest_room import GuestRoom
from p2pcats.app.lobby.host_room import HostRoom
from p2pcats.app.lobby.plan import RoomPlan
from p2pcats.app.lobby.seating import LocalPlayer
from p2pcats.app.options import Options
from p2pcats.app.packets import MAX_SEATS
from p2pcats.app.profile import Profile
from p2pcats.app.snapshots import Snapshot
from p2pcats.bots.process.table_bot import bot_names
from p2pcats.errors import Problem
from p2pcats.games import game_named
from p2pcats.text import MAX_NAME, clean


class TableActions:
    def __init__(self, evening: Evening, profile: Profile, bot_pool: type[BotPool]) -> None:
        self.evening = evening
        self.idle = IdleTicks(evening)
        self._context = evening.context
        self._players = evening.context.players
        self._profile = profile
        self._bot_pool = bot_pool

    def handle(self, request: requests.Request, asker: bytes | None) -> None:
        """`asker` is the person who asks, or None for the first at the keyboard."""
        evening, remembers = self.evening, not self._context.options.script
        match request:
            case requests.Say(text):
                evening.chat.say(self._players.person(asker), text)
            case requests.BackToRoom():
                evening.back_to_room()
            case requests.LetBotPlay(wanted):
                self._players.person(asker).bot_plays = wanted
                self._people_changed()
            case requests.SetAway(away) if asker is not None:
                self._players.person(asker).away = away
            case requests.SetToken(person, token):
                if self._players.person(person).token is None:
                    raise Problem("That person is not on a phone.")
                self._players.person(person).token = token
                self._people_changed()
            case requests.Vote(turn, leavers):
                self._game().vote(turn, tuple(sorted(set(leavers))))
            case requests.AnswerSpectator(key, welcome):
                self._game().peers.spectators.answer(key, welcome=welcome)
            case requests.AddPerson(name):
                player = self.seat(name)
                if remembers:
                    self._profile.add_house_guest(player.offer.name)
            case requests.SitDown():
                if not self._players:
                    self.seat(evening.name)
            case requests.RemovePlayer(member):
                self._remove(member)
            case requests.AcceptTerms(accept):
                room = self._room()
                if isinstance(room, GuestRoom):
                    room.answer(accept)
                elif not accept:
                    room.call_off()
            case requests.SetGame(name):
                game = game_named(name)
                rules = self._profile.rules(game) if remembers else game.rules.read({})
                self._host().set_game(game, rules)
                evening.later_rules = None
            case requests.MovePlayer(member) | requests.SetStarter(bytes() as member):
                self._host().handle(request, self._key_of(member))
            case requests.SetRules(rules):
                host = self._host()
                if not isinstance(rules, host.plan.game.rules):
                    raise Problem("Those house rules are for another game.")
                host.handle(request, None)
                if remembers:
                    self._profile.set_rules(host.plan.game, rules)
            case requests.SetStarter() | requests.SetHints() | requests.StartGame():
                self._host().handle(request, None)

    def seat(self, name: str, *, bot: str | None = None, token: str | None = None) -> LocalPlayer:
        if not (name := clean(name, MAX_NAME)):
            raise Problem("A name needs at least one visible character.")
        reserved = token is not None and self._players.phones_expected > 0
        self._check_seats(0 if reserved else 1)
        plan = self._room().plan
        # A guest's name is numbered by the opener, so that it keeps its own key.
        taken = plan.names if plan and isinstance(self._room(), HostRoom) else ()
        player = self._players.add(name, taken, bot=bot, token=token)
        self.evening.update()
        return player

    async def add_bots(self, bots: Sequence[str]) -> None:
        plan = self._host().plan
        self._check_seats(len(bots))
        names = await check_bots(self._bot_pool, self._context.options, plan, bots)
        self.seat_bots(names, bots)

    def seat_bots(self, names: Sequence[str], bots: Sequence[str]) -> None:
        self._check_seats(len(bots))
        for name, bot in zip(names, bots, strict=True):
            self.seat(name, bot=absolute_spec(bot))

    async def bot_names(self) -> list[str]:
        plugins = self._context.options.home.plugins
        return await asyncio.to_thread(bot_names, self._host().plan.game.name, plugins)

    def snapshot(self, base: Snapshot) -> Snapshot:
        return table_snapshot(self.evening, base)

    def _check_seats(self, more: int) -> None:
        room, players = self._room(), self._players
        if isinstance(room, GuestRoom) and room.plan and not room.lasting and players and more:
            raise Problem("The opener runs the first release, which takes nobody more from here.")
        if plan := room.plan:
            others = sum(player.link != self._context.presence.key for player in plan.players)
            wanted = others + len(players) + players.phones_expected + more
            if more and wanted > plan.seats:
                raise Problem(
                    f"This table has {plan.seats} seats, and that makes {wanted} players."
                )
        if len(players) + more > MAX_SEATS - isinstance(room, GuestRoom):
            raise Problem("This laptop can hold no more seats.")

    def _remove(self, member: bytes) -> None:
        room = self._room()
        if ours := next((player for player in self._players if player.id == member), None):
            hosting = isinstance(room, HostRoom)
            if hosting and self._players.people == [ours] and ours.token is None:
                raise Problem("The opener cannot be removed. Leave the table instead.")
            if isinstance(room, GuestRoom) and not room.lasting:
                raise Problem("The opener runs the first release, which cannot free one seat.")
            self._players.remove(ours)
        else:
            host = self._host()
            for link in [player.link for player in host.plan.players if player.key == member]:
                host.remove_laptop(link)

    def _key_of(self, member: bytes) -> bytes:
        return next((player.offer.key for player in self._players if player.id == member), member)

    def _people_changed(self) -> None:
        if self.evening.game:
            self.evening.game.people_changed()

    def _game(self) -> LiveGame:
        if self.evening.game is None or self.evening.phase != "playing":
            raise Problem("No game is being played.")
        return self.evening.game

    def _room(self) -> HostRoom | GuestRoom:
        if self.evening.room is None:
            raise Problem("That must wait until the game is over.")
        return self.evening.room

    def _host(self) -> HostRoom:
        room = self._room()
        if isinstance(room, GuestRoom):
            raise Problem(f"Only {room.opener}, who runs the table, can do that.")
        return room


async def check_bots(
    bot_pool: type[BotPool], options: Options, plan: RoomPlan, bots: Sequence[str]
) -> list[str]:
    """Return these bots' names, or raise a `Problem` before anyone is kept waiting for one."""
    pool = bot_pool(options, plan.game.name, plan.seats, dict(enumerate(bots)))
    with contextlib.closing(pool):
        return await pool.start()
