"""The ways out of the lobby. Each imports `ways` only when it is taken, once all is loaded."""

import asyncio
from typing import TYPE_CHECKING

from p2pcats.app.errand import Errand, Tell
from p2pcats.app.home import load_rules
from p2pcats.app.options import Options
from p2pcats.games import Game
from p2pcats.ui.screens.boards import board_for

if TYPE_CHECKING:
    from p2pcats.app.journal import Unfinished
    from p2pcats.app.nearby import Listing
    from p2pcats.app.room import Room
    from p2pcats.app.sitting import Sitting


def play_now(game: Game) -> Errand:
    """A first game is a short one against a gentle bot, and the newcomer starts."""

    async def errand(options: Options, tell: Tell) -> "Sitting":
        from p2pcats.app import ways

        if game.name in options.home.settings().taught:
            return await ways.play(options, game, load_rules(None, game.name), ["search"])
        rules = game.rules.read(board_for(game).first_game)
        return await ways.play(options, game, rules, ["greedy"], starter=0)

    return errand


def set_up_here(game: Game) -> Errand:
    async def errand(options: Options, tell: Tell) -> "Room":
        from p2pcats.app.hosting import HostRoom

        return HostRoom(options, None, game, load_rules(None, game.name), game.players[-1])

    return errand


def open_table(game: Game, private: bool) -> Errand:
    async def errand(options: Options, tell: Tell) -> "Room":
        from p2pcats.app import ways

        return await ways.host(options, game, load_rules(None, game.name), private=private)

    return errand


def call_at(table: "Listing | str", code: str | None, to_play: bool) -> Errand:
    """Go to a table that is listed, or to one at a typed address."""

    async def errand(options: Options, tell: Tell) -> "Room":
        from p2pcats.app import ways

        if isinstance(table, str):
            return await ways.seek(options, table, code, tell, to_play=to_play)
        return await ways.visit(options, [table], code, tell, to_play=to_play)

    return errand


def resume(game: "Unfinished") -> Errand:
    async def errand(options: Options, tell: Tell) -> "Sitting":
        from p2pcats.app import ways

        return await ways.resume(options, game)

    return errand


async def abandon(options: Options, game: "Unfinished") -> None:
    from p2pcats.app import ways

    await asyncio.to_thread(ways.abandon, options, game)
