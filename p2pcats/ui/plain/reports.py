"""Results, verdicts and replays as lines of text, or as data."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from p2pcats.app import Damaged, GameReport, Outcome, Replay, Verified, proved
from p2pcats.games.luck import LuckSection
from p2pcats.text import counted, listed

_KEY_MARKS = {
    "mine": " (on this machine)",
    "known": " (a known key: it has played with this machine)",
    "changed": " (NOT the key that this machine knows by that name)",
    "new": "",
}


def result(report: GameReport) -> Iterator[str]:
    outcome = report.outcome
    if outcome.verdict == "cheated":
        yield f"{outcome.accused} cheated, so the game stops here. {outcome.reason}"
    elif report.forfeit:
        yield f"{report.forfeit} The record says only that the game is not finished."
    elif outcome.verdict == "unfinished":
        yield "The game is not finished." + " `p2pcats resume` returns to it." * report.resumable
    else:
        yield from outcome.standings()
        yield f"Game digest, the same for everyone: {outcome.digest}"
    if report.record:
        yield f"The record is in {report.record}. `p2pcats verify` checks it."


def result_as_json(report: GameReport) -> dict[str, Any]:
    players = report.outcome.players
    faults = [{"seat": seat, "player": players[seat], "fault": f} for seat, f in report.faults]
    more = {"faults": faults, "forfeit": report.forfeit}
    return report.outcome.as_json() | {name: value for name, value in more.items() if value}


def verdict(verified: Verified, outcome: Outcome) -> Iterator[str]:
    """`outcome` is the record's own, or what it proves together with others."""
    yield {
        "fair": f"FAIR. This game of {outcome.title} was played by the rules, from start to end.",
        "cheated": f"CHEATED. {outcome.accused} cheated in this game of {outcome.title}.",
        "unfinished": f"UNFINISHED. No cheat shows in this game of {outcome.title} so far.",
    }[outcome.verdict]
    if outcome.reason:
        yield outcome.reason
    yield from verified.warnings
    if verified.house_rules:
        yield f"House rules: {'; '.join(verified.house_rules)}."
    yield from outcome.departures
    if outcome.verdict != "cheated":
        yield from outcome.standings()
    yield ""
    yield "Checked:"
    yield f"  {counted(verified.signatures, 'signature')}: each made by its player's key."
    yield from (f"  {line}" for line in proved(outcome.tally))
    if verified.one_laptop:
        yield "One laptop held every seat, so this game is only as fair as that laptop was."
    yield ""
    yield "Keys (a name proves nothing, so compare these with the players' own):"
    for seat, signer in enumerate(verified.signers, 1):
        yield f"  Seat {seat}  {signer.fingerprint}  {signer.name}{_KEY_MARKS[signer.status]}"
    yield f"Digest: {outcome.digest}"


def luck(sections: Sequence[LuckSection]) -> Iterator[str]:
    for section in sections:
        yield f"{section.title}:"
        yield from (f"  {line}" for line in section.lines)
    if not sections:
        yield "There is nothing to say about luck until some of it has been shown to everyone."


def damaged(damage: Damaged) -> dict[str, Any]:
    """The usual fields, holding nothing, since a damaged file proves none of them."""
    empty: dict[str, Any] = {
        "game": None,
        "players": [],
        "scores": [],
        "winners": [],
        "dropped": [],
        "digest": None,
    }
    return {**empty, "verdict": "damaged", "reason": str(damage)}


def story(replay: Replay) -> Iterator[str]:
    seen = "a spectator" if replay.seat is None else replay.names[replay.seat]
    yield f"{replay.game.title}: {listed(replay.names)}, as {seen} saw it."
    for number in range(len(replay)):
        moment = replay[number]
        for event in moment.events:
            yield from replay.game.narrate(event, replay.names)
        view = moment.views[replay.seat]
        if view.legal_moves:
            # The last line is the prompt for a move.
            yield from (f"    {line}" for line in replay.game.describe(view, replay.names)[:-1])
    yield replay.outcome.reason or " ".join(replay.outcome.standings())


def story_as_json(replay: Replay) -> str:
    def entry(number: int) -> dict[str, Any]:
        moment = replay[number]
        view = moment.views[replay.seat]
        return {"events": moment.events, "hand": None if view.seat is None else view.hand}

    moments = msgspec.to_builtins([entry(number) for number in range(len(replay))], enc_hook=str)
    return json.dumps(replay.outcome.as_json() | {"seat": replay.seat, "moments": moments})
