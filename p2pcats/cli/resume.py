"""`p2pcats resume`."""

from dataclasses import replace

import click

from p2pcats.app import ways
from p2pcats.app.errand import Tell
from p2pcats.app.journal import unfinished
from p2pcats.app.options import Options
from p2pcats.app.sitting import Sitting
from p2pcats.cli import sitting
from p2pcats.ui.plain.lobby import choose_unfinished


@click.command()
@click.option("--abandon", is_flag=True, help="Give the game up instead. Its record is kept.")
@sitting.seated()
def resume(manner: sitting.Manner, abandon: bool) -> None:
    """Return to the latest unfinished game, or with --name to that player's."""
    wanted = manner.options

    async def errand(options: Options, tell: Tell) -> Sitting:
        return await ways.resume(options, await choose_unfinished(wanted, manner.console))

    if abandon:
        game = sitting.run(choose_unfinished(wanted, manner.console))
        ways.abandon(wanted, game)
        manner.console.say(f"Abandoned {game}.")
    elif manner.full_screen and len(unfinished(wanted.home, wanted.names)) > 1:
        manner.sit(None)
    else:
        # The game knows who played it, so there is no need to ask.
        manner.options = replace(wanted, names=wanted.names or (ways.usual_name(wanted),))
        manner.sit(errand)
