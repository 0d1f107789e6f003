"""`p2pcats doctor`."""

import json
from collections.abc import Iterator
from dataclasses import asdict

import click

from p2pcats.app import Diagnosis, InterfaceCheck, diagnose
from p2pcats.cli import options, table_command
from p2pcats.text import clean, counted


@click.command()
@click.option("--interface", metavar="ADDRESS", help="Use only the interface with this address.")
@options.as_json
def doctor(interface: str | None, as_json: bool) -> None:
    """Explain why tables are not showing."""
    click.echo("Listening for a few seconds...", err=True)
    diagnosis = table_command.run(diagnose(interface))
    click.echo(json.dumps(asdict(diagnosis)) if as_json else "\n".join(_lines(diagnosis)))


def _lines(found: Diagnosis) -> Iterator[str]:
    yield "Interfaces"
    names = [clean(each.name, 24) for each in found.interfaces]
    width = max(map(len, names), default=0)
    for name, each in zip(names, found.interfaces, strict=True):
        yield f"  {name:{width}}  {each.address:15}  {each.network:18}  {_state(each)}"
    if not names:
        yield "  none"
    yield "Ports"
    if found.discovery_port:
        yield f"  Listening for broadcasts on UDP {found.discovery_port}."
    yield f"  {counted(len(found.free_ports), 'port')} free for tables."
    yield f"  {found.ports}"
    yield "Heard"
    yield f"  Other machines: {', '.join(found.other_machines) or 'none'}"
    yield f"  Tables and their players: {', '.join(found.tables) or 'none'}"
    yield "Log"
    yield f"  {found.log}"
    if not found.healthy:
        yield "What to try"
    elif found.advice:
        yield "Nothing looks wrong on this machine."
    else:
        yield "Nothing looks wrong here. If a table is missing, run this on its machine too."
    yield from (f"  - {sentence}" for sentence in found.advice)


def _state(check: InterfaceCheck) -> str:
    if check.address.startswith("127."):
        return "this machine only"
    if check.secondary and not check.broadcasts_in:
        return "not needed for finding tables"
    if check.error:
        return f"cannot send: {check.error}"
    if not check.broadcasts_out:
        return "point-to-point, no broadcasts"
    return "beacons go out " + ("and come in" if check.broadcasts_in else "but do not come in")
