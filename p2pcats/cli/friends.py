"""`p2pcats friends`."""

import json

import click

from p2pcats.app import DataFolder, forget_friends, list_keys
from p2pcats.cli import options


@click.command()
@click.option("--forget", metavar="NAME", multiple=True, help="Let this name have a new key.")
@options.as_json
@click.option("--plain", is_flag=True, expose_value=False, hidden=True)
def friends(forget: tuple[str, ...], as_json: bool) -> None:
    """List your keys and those of the people you have played with, to compare aloud."""
    home = DataFolder.default()
    for friend in forget_friends(home, forget):
        click.echo(f"Forgot {friend.name}, whose key was {friend.fingerprint}.", err=as_json)
    mine, known, problems = list_keys(home)
    for problem in problems:
        click.echo(problem, err=True)
    if as_json:
        fields = {
            field: [{"name": each.name, "fingerprint": each.fingerprint} for each in keys]
            for field, keys in (("mine", mine), ("friends", known))
        }
        click.echo(json.dumps(fields))
    elif not forget:
        for title, keys in (("This laptop's keys", mine), ("Friends' keys", known)):
            click.echo(f"{title}:" if keys else f"{title}: none yet.")
            for each in keys:
                click.echo(f"  {each.fingerprint}  {each.name}")
