"""`p2pcats resume`."""

import contextlib

import click

from p2pcats.app import Client, requests, unfinished
from p2pcats.cli import table_command
from p2pcats.ui.plain.console import Left
from p2pcats.ui.plain.home import choose_unfinished


@click.command()
@click.option("--abandon", is_flag=True, help="Give the game up instead. Its record is kept.")
@table_command.seated("phones")
def resume(command_line: table_command.TableCommand, abandon: bool) -> None:
    """Return to the latest unfinished game, or with --name to that player's."""
    home, names = command_line.options.home, command_line.options.names

    async def choose(client: Client) -> None:
        if command_line.full_screen and not abandon and len(unfinished(home, names)) > 1:
            await command_line.show(client, None)
            return
        with contextlib.closing(client.connect()) as session, contextlib.suppress(Left):
            game = await choose_unfinished(client, session, command_line.console, names)
            if abandon:
                await session.perform(requests.Abandon(game))
                command_line.console.say(f"Abandoned {game}.")
            else:
                await command_line.show(client, requests.Resume(game))

    command_line.run(choose)
