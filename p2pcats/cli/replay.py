"""`p2pcats replay`."""

from pathlib import Path

import click

from p2pcats.app import Damaged, DataFolder, Replay, latest_record
from p2pcats.bots.arena import lookup, read_games
from p2pcats.bots.arena.story import Story
from p2pcats.cli import options, table_command
from p2pcats.errors import Problem
from p2pcats.ui.plain import reports, saved_games
from p2pcats.ui.plain.progress import ProgressLine


@click.command()
@click.argument("file", metavar="[FILE | DIR]", type=click.Path(path_type=Path), required=False)
@click.option("--name", metavar="NAME", help="Whose hand to show, or in DIR whose games to list.")
@click.option("--game", "number", type=click.IntRange(1), metavar="N", help="Show game N of DIR.")
@click.option("--worst", is_flag=True, help="Show the worst loss in DIR of the bot --name.")
@options.plain
@options.as_json
def replay(
    file: Path | None, name: str | None, number: int | None, worst: bool, plain: bool, as_json: bool
) -> None:
    """Step through a record, or else the latest one, with your hand as you saw it.

    DIR is the --out folder of an arena or a tournament. Its games are listed, or one is shown with
    all hands open.
    """
    if worst and (number or not name):
        raise click.UsageError("--worst goes with --name, and not with --game.")
    on_screen = not plain and table_command.has_screen()
    if file and lookup.holds_saved_games(file):
        _saved_games(file, name, number, worst, on_screen, as_json)
    elif number or worst:
        fault = f"There is no folder {file}. " if file and not file.exists() else ""
        raise click.UsageError(f"{fault}--game and --worst need an arena's or tournament's --out.")
    else:
        _record(file, name, on_screen, as_json)


def _record(file: Path | None, name: str | None, on_screen: bool, as_json: bool) -> None:
    home = DataFolder.default()
    path = file or latest_record(home)
    try:
        with ProgressLine("Checking the record") as progress:
            game = Replay(home, path, name, progress)
    except Damaged as damage:
        raise Problem(f"{path} is damaged: {damage}.") from None
    if game.trouble:
        click.echo(game.trouble, err=True)
    if as_json:
        click.echo(reports.story_as_json(game))
    elif on_screen:
        from p2pcats.ui import tui

        table_command.run(tui.replay(game))
    else:
        for line in reports.story(game):
            click.echo(line)


def _saved_games(
    path: Path, name: str | None, number: int | None, worst: bool, on_screen: bool, as_json: bool
) -> None:
    player = lookup.player_named(read_games(path), name) if name else None
    if number:
        saved = lookup.game_numbered(path, number)
    elif worst and player:
        saved = lookup.worst_loss(path, player)
    else:
        if as_json:
            click.echo(saved_games.listing_as_json(path, player))
        else:
            click.echo("\n".join(saved_games.listing(path, player)))
        return
    story = Story(saved)
    if player and player not in saved.players:
        raise Problem(f"{name} did not play in game {saved.number}.")
    seat = saved.players.index(player) if player else None
    if as_json:
        click.echo(saved_games.story_as_json(story, seat))
    elif on_screen:
        from p2pcats.ui import tui

        table_command.run(tui.saved_game(story, seat))
    else:
        click.echo(f"{story.title}.")
        saved_games.step_through(story)
