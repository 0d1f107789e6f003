"""`p2pcats verify`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from p2pcats.app import Damaged, DataFolder, Verified, latest_record
from p2pcats.cli import options
from p2pcats.ui.plain import reports
from p2pcats.ui.plain.progress import ProgressLine


@click.command()
@click.argument("files", type=options.FILE, nargs=-1, metavar="[FILE]...")
@click.option("--explain", is_flag=True, help="Walk through the game draw by draw.")
@click.option("--luck", is_flag=True, help="Show how the dice and cards fell, beside chance.")
@options.as_json
@click.option("--plain", is_flag=True, expose_value=False, hidden=True)
@click.pass_context
def verify(
    ctx: click.Context, files: tuple[Path, ...], explain: bool, luck: bool, as_json: bool
) -> None:
    """Check a record, or else the latest one. Exits 0 fair, 3 cheated, 4 damaged, 5 unfinished.

    Several records of one game are also checked against each other, which exposes a player who
    told different laptops different things.
    """
    home = DataFolder.default()
    records: dict[str, Verified] = {}
    for path in files or [latest_record(home)]:
        try:
            with ProgressLine("Checking the record") as progress:
                records[str(path)] = Verified(home, path, progress)
        except Damaged as damage:
            which = path if files[1:] else "This file"
            click.echo(
                f"DAMAGED. {which} proves nothing, and blames nobody: {damage}.", err=as_json
            )
            if as_json:
                click.echo(json.dumps(reports.damaged(damage) | {"record": str(path)}))
            ctx.exit(options.EXIT_CODES["damaged"])

    together = Verified.compare(records)
    verified, outcome = records[together.fullest], together.outcome
    lines = [*verified.explanation(), ""] if explain else []
    fields = outcome.as_json() | {"keys": [asdict(signer) for signer in verified.signers]}
    if files[1:]:
        lines += [f"{name}, alone: {each.outcome.verdict}." for name, each in records.items()]
        lines += [*together.sentences, ""]
        alone = [{"record": name, **each.outcome.as_json()} for name, each in records.items()]
        fields |= {"comparison": together.relation, "records": alone}
    lines += reports.verdict(verified, outcome)
    if luck:
        lines += ["", *reports.luck(verified.luck())]
    elif outcome.tally.moves:
        lines.append("Add --luck to see how luck fell, beside what chance predicts.")
    click.echo("\n".join(lines), err=as_json)
    if as_json:
        click.echo(json.dumps(fields))
    ctx.exit(options.EXIT_CODES[outcome.verdict])
