"""`p2pcats verify`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.records import Damaged, Verified, latest_record
from p2pcats.cli import options
from p2pcats.ui.plain import reports
from p2pcats.ui.plain.progress import ProgressLine


@click.command()
@click.argument("file", type=options.FILE, required=False)
@click.option("--explain", is_flag=True, help="Walk through the game draw by draw.")
@options.as_json
@click.option("--plain", is_flag=True, expose_value=False, hidden=True)
@click.pass_context
def verify(ctx: click.Context, file: Path | None, explain: bool, as_json: bool) -> None:
    """Check a record, or else the latest one. Exits 0 fair, 3 cheated, 4 damaged, 5 unfinished."""
    home = DataFolder.default()
    try:
        with ProgressLine("Checking the record") as progress:
            verified = Verified(home, file or latest_record(home), progress)
    except Damaged as damage:
        click.echo(f"DAMAGED. This file proves nothing, and blames nobody: {damage}.", err=as_json)
        if as_json:
            click.echo(json.dumps(reports.damaged(damage)))
        ctx.exit(options.EXIT_CODES["damaged"])
    if explain:
        for line in (*verified.explanation(), ""):
            click.echo(line, err=as_json)
    click.echo("\n".join(reports.verdict(verified)), err=as_json)
    if as_json:
        keys = [asdict(signer) for signer in verified.signers]
        click.echo(json.dumps(verified.outcome.as_json() | {"keys": keys}))
    ctx.exit(options.EXIT_CODES[verified.outcome.verdict])
