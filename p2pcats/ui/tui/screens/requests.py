"""The ways out of the lobby. Each imports `ways` only when it is taken, once all is loaded."""

import asyncio
from typing import TYPE_CHECKING

from p2pcats.app.old.requests import ShowStatus, TableRequest
from p2pcats.app.options import Options
from p2pcats.app.storage.folder import load_rules
from p2pcats.games import Game

if TYPE_CHECKING:
    from p2pcats.app.lobby.browser import TableInfo
    from p2pcats.app.old.live import LiveGame
    from p2pcats.app.old.room import Room
    from p2pcats.app.storage.journal import Unfinished


def play_now(game: Game) -> TableRequest:
    """A first game is a short one against a gentle bot, and the newcomer starts."""

    async def errand(options: Options, tell: ShowStatus) -> "LiveGame":
        from p2pcats.app.old import actions

        if game.name in options.home.settings().taught:
            return await actions.play(options, game, load_rules(None, game.name), ["search"])
        rules = game.rules.read(dict(game.first_game))
        return await actions.play(options, game, rules, ["greedy"], starter=0)

    return errand


def set_up_here(game: Game) -> TableRequest:
    async def errand(options: Options, tell: ShowStatus) -> "Room":
        from p2pcats.app.old.host_room import HostRoom

        return HostRoom(options, None, game, load_rules(None, game.name), game.players[-1])

    return errand


def open_table(game: Game, private: bool) -> TableRequest:
    async def errand(options: Options, tell: ShowStatus) -> "Room":
        from p2pcats.app.old import actions

        return await actions.host(options, game, load_rules(None, game.name), private=private)

    return errand


def call_at(table: "TableInfo | str", code: str | None, to_play: bool) -> TableRequest:
    """Go to a table that is listed, or to one at a typed address."""

    async def errand(options: Options, tell: ShowStatus) -> "Room":
        from p2pcats.app.old import actions

        if isinstance(table, str):
            return await actions.seek(options, table, code, tell, to_play=to_play)
        return await actions.visit(options, [table], code, tell, to_play=to_play)

    return errand


def resume(game: "Unfinished") -> TableRequest:
    async def errand(options: Options, tell: ShowStatus) -> "LiveGame":
        from p2pcats.app.old import actions

        return await actions.resume(options, game)

    return errand


async def abandon(options: Options, game: "Unfinished") -> None:
    from p2pcats.app.old import actions

    await asyncio.to_thread(actions.abandon, options, game)
