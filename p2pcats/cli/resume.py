"""`p2pcats resume`."""

from dataclasses import replace

import click

from p2pcats.app.old import actions
from p2pcats.app.old.live import LiveGame
from p2pcats.app.old.requests import ShowStatus
from p2pcats.app.options import Options
from p2pcats.app.storage.journal import unfinished
from p2pcats.cli import table_command
from p2pcats.ui.plain.home import choose_unfinished


@click.command()
@click.option("--abandon", is_flag=True, help="Give the game up instead. Its record is kept.")
@table_command.seated()
def resume(command_line: table_command.TableCommand, abandon: bool) -> None:
    """Return to the latest unfinished game, or with --name to that player's."""
    wanted = command_line.options

    async def errand(options: Options, tell: ShowStatus) -> LiveGame:
        return await actions.resume(options, await choose_unfinished(wanted, command_line.console))

    if abandon:
        game = table_command.run(choose_unfinished(wanted, command_line.console))
        actions.abandon(wanted, game)
        command_line.console.say(f"Abandoned {game}.")
    elif command_line.full_screen and len(unfinished(wanted.home, wanted.names)) > 1:
        command_line.sit(None)
    else:
        # The game knows who played it, so there is no need to ask.
        command_line.options = replace(wanted, names=wanted.names or (actions.usual_name(wanted),))
        command_line.sit(errand)
